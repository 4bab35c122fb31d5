// The canvas: its size in the screen's own pixels, and a renderer that outlives a lost context.

import { element } from "./dom.js";
import { showBlocker } from "./messages.js";
import { Renderer } from "./renderer.js";
import { ROWS_PER_LINE } from "./row-texture.js";

/** @import { Core } from "./core.js" */
/** @import { Pair, Picture } from "./replies.js" */

/** How long the browser has to restore a context, before a new canvas is tried. */
const PATIENCE_MS = 2000;

export class Screen {
  #stage = element("stage");
  #core;
  #onStale;
  #canvas = document.createElement("canvas");
  /** @type {{gl: WebGL2RenderingContext, renderer: Renderer} | null} */
  #context = null;
  #longestSide = 0;
  /** @type {number | undefined} */
  #retry;

  /**
   * Throws if there is no WebGL2.
   * @param {Core} core
   * @param {() => void} onStale Called when it needs drawing again.
   */
  constructor(core, onStale) {
    this.#core = core;
    this.#onStale = onStale;
    if (!this.#replaceCanvas()) {
      throw new Error("This browser has no WebGL2. Turn on its graphics acceleration, or try another browser.");
    }
    new ResizeObserver(onStale).observe(this.#stage);
    this.#watchDensity();
  }

  /**
   * The size that a picture should have.
   * @returns {Pair}
   */
  get size() {
    const points = [this.#stage.clientWidth, this.#stage.clientHeight];
    const density = Math.min(devicePixelRatio, this.#longestSide / Math.max(...points));
    const [width, height] = points.map((length) => Math.max(1, Math.round(length * density)));
    return [width, height];
  }

  /**
   * From the window's coordinates to the picture's.
   * @param {Pair} point
   * @returns {Pair}
   */
  toPixel([x, y]) {
    const [width, height] = this.size;
    return [(x * width) / this.#stage.clientWidth, (y * height) / this.#stage.clientHeight];
  }

  /**
   * Says whether it could.
   * @param {Picture} picture
   * @param {Pair} size
   */
  draw(picture, [width, height]) {
    if (!this.#context) return false;
    const { gl, renderer } = this.#context;
    if (this.#canvas.width !== width) this.#canvas.width = width;
    if (this.#canvas.height !== height) this.#canvas.height = height;
    try {
      renderer.draw(picture);
    } catch (error) {
      this.#canvas.hidden = true;
      if (!gl.isContextLost()) throw error;
    }
    this.#canvas.hidden = gl.isContextLost();
    return !this.#canvas.hidden;
  }

  #replaceCanvas() {
    const canvas = (this.#canvas = document.createElement("canvas"));
    // Until it is drawn on, it would be black.
    canvas.hidden = true;
    canvas.addEventListener("webglcontextlost", (event) => {
      // This asks for it to be restored.
      event.preventDefault();
      if (canvas === this.#canvas) this.#lose();
    });
    canvas.addEventListener("webglcontextrestored", () => canvas === this.#canvas && this.#connect());
    this.#stage.replaceChildren(canvas);
    return this.#connect();
  }

  #connect() {
    const gl = this.#canvas.getContext("webgl2", { alpha: false, powerPreference: "high-performance" });
    if (!gl || gl.getParameter(gl.MAX_TEXTURE_SIZE) < ROWS_PER_LINE) return false;
    clearTimeout(this.#retry);
    this.#longestSide = gl.getParameter(gl.MAX_RENDERBUFFER_SIZE);
    this.#context = { gl, renderer: new Renderer(gl, this.#core) };
    this.#onStale();
    return true;
  }

  #lose() {
    this.#context = null;
    this.#canvas.hidden = true;
    showBlocker("The graphics were reset", "The picture returns as soon as the browser allows it.");
    this.#retry = window.setTimeout(() => this.#replaceCanvas() || this.#lose(), PATIENCE_MS);
  }

  /** Moving to another monitor may change nothing else. */
  #watchDensity() {
    const changed = () => {
      this.#onStale();
      this.#watchDensity();
    };
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", changed, { once: true });
  }
}
