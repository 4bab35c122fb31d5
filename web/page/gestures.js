// Steers the camera by mouse, pen and touch.

import { element } from "./dom.js";

/** @import { Pair } from "./replies.js" */
/** @import { Viewer } from "./viewer.js" */

/** A press that moves further than this many points is a drag, not a click. */
const CLICK_SLACK = 6;
/** Of the distance that is left after one notch; see `viewer/src/camera.rs`. */
const ZOOM_STEP = 0.85;
/** How much a wheel's notch scrolls, by `deltaMode`: in pixels, lines and pages. */
const NOTCH = [100, 3, 1];
/** A touchpad's pinch comes as a wheel with Ctrl held, in much smaller steps. */
const PINCH_GAIN = 6;

/** @type {(a: Pair, b: Pair) => number} */
const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
/** @type {(a: Pair, b: Pair) => Pair} */
const middle = (a, b) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
/** @type {(event: MouseEvent) => Pair} */
const place = (event) => [event.clientX, event.clientY];

/** @param {Viewer} viewer */
export function listenForGestures(viewer) {
  const stage = element("stage");
  /** @type {Map<number, Pair>} */
  const pointers = new Map();
  let isClick = false;

  /** @type {(from: Pair, to: Pair) => void} */
  const pan = (from, to) => viewer.steer({ pan: [viewer.screen.toPixel(from), viewer.screen.toPixel(to)] });
  /** @type {(notches: number, at: Pair) => void} */
  const zoom = (notches, at) => viewer.steer({ zoom: { notches, at: viewer.screen.toPixel(at) } });

  /** @type {(from: Pair, to: Pair, other: Pair) => void} */
  const pinch = (from, to, other) => {
    // Fingers never keep their middle still, and a pan would let go of whoever is followed.
    if (viewer.status?.camera.mode !== "follow") pan(middle(from, other), middle(to, other));
    const shrinking = (distance(from, other) + 1) / (distance(to, other) + 1);
    zoom(Math.log(shrinking) / Math.log(ZOOM_STEP), middle(to, other));
  };

  stage.addEventListener("pointerdown", (event) => {
    stage.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, place(event));
    isClick = pointers.size === 1 && event.button === 0;
  });
  stage.addEventListener("pointermove", (event) => {
    const [from, to] = [pointers.get(event.pointerId), place(event)];
    if (!from || (isClick && distance(from, to) <= CLICK_SLACK)) return;
    isClick = false;
    pointers.set(event.pointerId, to);
    const other = [...pointers.values()].find((point) => point !== to);
    if (other) pinch(from, to, other);
    else if (event.buttons > 1 || event.shiftKey) pan(from, to);
    else viewer.steer({ turn: [to[0] - from[0], to[1] - from[1]] });
  });
  stage.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && isClick) viewer.steer({ pick: viewer.screen.toPixel(place(event)) });
  });
  stage.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  stage.addEventListener("contextmenu", (event) => event.preventDefault());
  stage.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      zoom((-event.deltaY / NOTCH[event.deltaMode]) * (event.ctrlKey ? PINCH_GAIN : 1), place(event));
    },
    { passive: false },
  );
}
