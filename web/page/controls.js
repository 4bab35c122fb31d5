// The buttons and readings around the picture.

import { CAMERA_MODES } from "./address.js";
import { element, onPress, setText, textElement } from "./dom.js";
import { shortened, showToast } from "./messages.js";
import { Timeline } from "./timeline.js";

/** @import { Control, Status, Summary } from "./replies.js" */
/** @import { Connection } from "./stream.js" */
/** @import { Viewer } from "./viewer.js" */

/** @type {Record<string, Control>} By their buttons' ids. */
const CONTROLS = {
  play: "toggle",
  "step-back": "stepBack",
  "step-forward": "stepForward",
  "previous-event": "previousEvent",
  "next-event": "nextEvent",
  reverse: { scaleSpeed: -1 },
};
const MOST_METADATA = 200;

const grouped = new Intl.NumberFormat("en");

/** @param {number} time In seconds. */
function clockTime(time) {
  const hundredths = Math.round(Math.abs(time) * 100);
  const seconds = ((hundredths % 6000) / 100).toFixed(2).padStart(5, "0");
  return `${time < 0 ? "−" : ""}${Math.floor(hundredths / 6000)}:${seconds}`;
}

export class Controls {
  #viewer;
  #timeline;
  #speed = /** @type {HTMLSelectElement} */ (element("speed"));
  /** @type {Connection} */
  #connection = "connecting";

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.#viewer = viewer;
    this.#timeline = new Timeline(viewer);
    for (const [id, control] of Object.entries(CONTROLS)) onPress(element(id), () => viewer.control(control));
    for (const mode of CAMERA_MODES) onPress(element(mode), () => viewer.steer({ switch: mode }));
    this.#speed.addEventListener("change", () => {
      viewer.control({ scaleSpeed: Number(this.#speed.value) / Math.abs(viewer.status?.speed ?? 1) });
      this.#speed.blur();
    });

    const help = /** @type {HTMLDialogElement} */ (element("help"));
    onPress(element("show-help"), () => help.showModal());
    help.addEventListener("click", (event) => event.target === help && help.close());
    onPress(element("share"), () => this.#share());
    element("fullscreen").hidden = !document.fullscreenEnabled;
    onPress(element("fullscreen"), () => {
      void (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen());
    });
  }

  /** @param {Summary} summary */
  openRecording(summary) {
    this.#open("recording", summary.name, summary.metadata);
    this.#timeline.open(summary);
    setText("end", `/ ${clockTime(summary.span[1])}`);
    for (const id of ["previous-event", "next-event"]) element(id).hidden = summary.marks.length === 0;
  }

  /** @param {Record<string, string>} metadata */
  openStream(metadata) {
    this.#open("stream", location.host, metadata);
  }

  /** @param {Connection} connection */
  showConnection(connection) {
    this.#connection = connection;
    if (this.#viewer.status) this.show(this.#viewer.status);
  }

  /** @param {Status} status */
  show(status) {
    const { frame, time, speed, isRunning, event, live, characters, camera } = status;
    setText("facts", `${grouped.format(characters)} character${characters === 1 ? "" : "s"} · ${camera.description}`);
    setText("time", clockTime(time));
    const subject = event?.character ? ` · character ${event.character}` : "";
    setText("event-name", event?.name ?? "");
    setText("event-detail", event ? `${subject} · ${clockTime(event.time)}` : "");
    element("play").ariaLabel = isRunning ? "Pause" : "Play";
    element("recorded").hidden = !camera.isRecorded;
    const mode = camera.mode === "recorded" && !camera.isRecorded ? "fit" : camera.mode;
    for (const each of CAMERA_MODES) element(each).ariaPressed = String(each === mode);

    if (live) {
      const state = isRunning || this.#connection === "ended" ? this.#connection : "paused";
      element("connection").dataset.state = state;
      setText("connection", state);
      setText("buffer", `${Math.round(1000 * live.buffered)} ms buffered · ${grouped.format(live.dropped)} dropped`);
    } else {
      setText("frame", frame === null ? "damaged" : `frame ${frame}`);
      element("reverse").ariaPressed = String(speed < 0);
      // Setting it would move the choice in an open list.
      if (Number(this.#speed.value) !== Math.abs(speed)) this.#speed.value = String(Math.abs(speed));
      this.#timeline.show(status);
    }
  }

  /**
   * @param {"recording" | "stream"} kind
   * @param {string} name
   * @param {Record<string, string>} metadata
   */
  #open(kind, name, metadata) {
    document.body.dataset.kind = kind;
    document.title = `${shortened(name)} · throng`;
    setText("name", shortened(name));
    const entries = Object.entries(metadata).slice(0, MOST_METADATA);
    const rows = entries.flatMap(([key, value]) => [textElement("dt", shortened(key)), textElement("dd", shortened(value))]);
    element("metadata").replaceChildren(...rows);
    element("about").hidden = rows.length === 0;
  }

  async #share() {
    history.replaceState(null, "", this.#viewer.link(true));
    try {
      await navigator.clipboard.writeText(location.href);
      showToast("Copied a link to this view");
    } catch {
      // Plain HTTP has no clipboard.
      showToast("The address bar now links to this view");
    }
  }
}
