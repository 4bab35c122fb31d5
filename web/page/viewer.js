// Passes commands to the module, and draws whenever there is something new to see.

import { formatAddress, parseAddress } from "./address.js";
import { clearNotices, describeError, hideBlocker, showBlocker, showNotice } from "./messages.js";
import { Screen } from "./screen.js";

/** @import { Core } from "./core.js" */
/** @import { CameraAction, Control, Status } from "./replies.js" */

/** Browsers limit how often an address may change. */
const SETTLE_MS = 250;

const now = () => performance.now() / 1000;

export class Viewer {
  /** @type {Status | null} As of the last picture. */
  status = null;
  /** @type {(status: Status) => void} */
  onStatus = () => {};
  #core;
  #isStale = false;
  #isScheduled = false;
  #playsOnceDrawn = false;
  /** @type {number | undefined} */
  #addressTimer;
  #hasMoved = false;

  /** @param {Core} core */
  constructor(core) {
    this.#core = core;
    this.screen = new Screen(core, () => this.redraw());
  }

  /** Whether the controls are hidden. */
  get isBare() {
    return document.body.classList.contains("bare");
  }

  set isBare(isBare) {
    document.body.classList.toggle("bare", isBare);
  }

  /** @param {Control} control */
  control(control) {
    this.#playsOnceDrawn = false;
    this.#command(() => this.#core.ask("transport", { now: now(), control }));
  }

  /** @param {CameraAction} action */
  steer(action) {
    this.#command(() => this.#core.ask("camera", { size: this.screen.size, action }));
  }

  /** Call it when another recording or stream has been opened. */
  reset() {
    clearNotices();
    this.status = null;
    this.redraw();
  }

  /**
   * Goes where a link says. Without a frame, a recording plays.
   * @param {string} fragment
   */
  visit(fragment) {
    const { frame, camera, isBare } = parseAddress(fragment);
    this.isBare = isBare;
    if (frame !== null) this.control({ goTo: frame });
    // The first picture is slow to make, and the opening must not pass meanwhile.
    this.#playsOnceDrawn = frame === null;
    // A camera may start from where the characters are.
    this.#command(() => this.#core.ask("draw", { now: now(), size: this.screen.size }));
    this.steer({ restore: camera });
    this.#hasMoved = false;
    clearTimeout(this.#addressTimer);
  }

  /**
   * The fragment that leads back to this picture.
   * @param {boolean} withFrame
   */
  link(withFrame) {
    if (!this.status) return location.hash;
    const { frame, live, camera } = this.status;
    return formatAddress({ frame: withFrame && !live ? frame : null, camera, isBare: this.isBare });
  }

  redraw() {
    this.#isStale = true;
    this.#schedule();
  }

  /** @param {() => void} request */
  #command(request) {
    try {
      request();
    } catch (error) {
      showNotice(describeError(error));
    }
    this.#hasMoved = true;
    this.redraw();
  }

  #schedule() {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    requestAnimationFrame((milliseconds) => {
      this.#isScheduled = false;
      try {
        this.#tick(milliseconds / 1000);
      } catch (error) {
        showBlocker("This frame cannot be shown", describeError(error));
      }
    });
  }

  /** @param {number} time */
  #tick(time) {
    const size = this.screen.size;
    const { status, picture } = this.#core.ask("draw", { now: time, size });
    // A stream that is late holds its picture, but its clock must still hear of the time.
    const isHeld = status?.live?.buffered === 0 && this.status?.live?.buffered === 0;
    if ((this.#isStale || !isHeld) && !this.screen.draw(picture, size)) return;
    this.#isStale = false;
    this.status = status;
    if (!status) return;

    hideBlocker();
    for (const notice of status.notices) showNotice(notice);
    if (status.frame !== null) document.body.dataset.frame = String(status.frame);
    this.onStatus(status);
    if (this.#hasMoved) this.#updateAddress();
    if (status.isRunning) this.#schedule();
    else if (this.#playsOnceDrawn && !status.live) this.#play();
    this.#playsOnceDrawn = false;
  }

  #play() {
    this.#core.ask("transport", { now: now(), control: "toggle" });
    this.redraw();
  }

  #updateAddress() {
    this.#hasMoved = false;
    clearTimeout(this.#addressTimer);
    const update = () => history.replaceState(null, "", this.link(!this.status?.isRunning));
    this.#addressTimer = window.setTimeout(update, SETTLE_MS);
  }
}
