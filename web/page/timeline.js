// The bar that shows a recording's time, events and damage, and scrubs it.

import { element } from "./dom.js";

/** @import { Pair, Status, Summary } from "./replies.js" */
/** @import { Viewer } from "./viewer.js" */

/** The width of its `viewBox`. There is at most one mark to a column, however many events. */
const COLUMNS = 1000;

export class Timeline {
  #bar = element("timeline");
  /** @type {Pair} */
  #span = [0, 0];

  /** @param {Viewer} viewer */
  constructor(viewer) {
    const bar = this.#bar;
    /** @param {PointerEvent} event */
    const scrub = (event) => {
      const [{ left, width }, [start, end]] = [bar.getBoundingClientRect(), this.#span];
      viewer.control({ scrub: start + ((event.clientX - left) / width) * (end - start) });
    };
    bar.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      bar.setPointerCapture(event.pointerId);
      scrub(event);
    });
    bar.addEventListener("pointermove", (event) => bar.hasPointerCapture(event.pointerId) && scrub(event));
    bar.addEventListener("pointerup", () => viewer.control("release"));
    bar.addEventListener("pointercancel", () => viewer.control("release"));
  }

  /** @param {Summary} summary */
  open({ frames, span, marks, damage }) {
    this.#span = span;
    [this.#bar.ariaValueMin, this.#bar.ariaValueMax] = frames.map(String);
    /** @param {number} time */
    const column = (time) => Math.round(COLUMNS * this.#fraction(time));
    const lines = Array.from(new Set(marks.map(column)), (x) => `M${x} 0v1`);
    const boxes = damage.map(([from, to]) => `M${column(from)} 0H${column(to) + 1}v1H${column(from)}z`);
    element("marks").setAttribute("d", lines.join(""));
    element("damage").setAttribute("d", boxes.join(""));
  }

  /** @param {Status} status */
  show({ time, frame }) {
    this.#bar.style.setProperty("--played", `${100 * this.#fraction(time)}%`);
    if (frame !== null) this.#bar.ariaValueNow = String(frame);
  }

  /** @param {number} time */
  #fraction(time) {
    const [start, end] = this.#span;
    return end > start ? Math.min(Math.max((time - start) / (end - start), 0), 1) : 0;
  }
}
