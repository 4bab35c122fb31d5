// The WebAssembly module, which does all but draw and talk to the browser.

/** @import { Requests, Span } from "./replies.js" */

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} throng_request
 * @property {(jsonLength: number) => number} throng_call
 */

const OUT_OF_MEMORY = "This browser has too little memory for it.";

export class Core {
  #exports;
  /** Where the last reply's bytes start. */
  #reply = 0;
  #hasTrapped = false;

  /** @param {Exports} exports */
  constructor(exports) {
    this.#exports = exports;
  }

  /** @param {BufferSource} code */
  static async load(code) {
    const { instance } = await WebAssembly.instantiate(code);
    return new Core(/** @type {Exports} */ (instance.exports));
  }

  /**
   * Throws what the module refuses.
   * @template {keyof Requests} Name
   * @param {Name} name
   * @param {Requests[Name][0]} fields
   * @param {Uint8Array[]} pieces The request's bytes.
   * @returns {Requests[Name][1]}
   */
  ask(name, fields, ...pieces) {
    const { memory, throng_request, throng_call } = this.#exports;
    const json = new TextEncoder().encode(JSON.stringify({ [name]: fields }));
    const length = pieces.reduce((sum, piece) => sum + piece.length, json.length);
    let address = length < 2 ** 31 ? this.#run(throng_request, length) : 0;
    if (address === 0) throw new Error(OUT_OF_MEMORY);
    for (const piece of [...pieces, json]) {
      new Uint8Array(memory.buffer, address).set(piece);
      address += piece.length;
    }

    const header = this.#run(throng_call, json.length);
    const [reply, start, end] = new Uint32Array(memory.buffer, header, 3);
    this.#reply = reply;
    const { value, error } = JSON.parse(new TextDecoder().decode(this.bytes([start, end - start])));
    if (error !== undefined) throw new Error(error);
    return value;
  }

  /**
   * Of the last reply. They last until the next request.
   * @param {Span} span
   */
  bytes([offset, length]) {
    return new Uint8Array(this.#exports.memory.buffer, this.#reply + offset, length);
  }

  /** @param {Span} span */
  words([offset, length]) {
    return new Uint32Array(this.#exports.memory.buffer, this.#reply + offset, length / 4);
  }

  /**
   * A trap leaves the module's state half changed, so none of it is used again.
   * @param {(argument: number) => number} exported
   * @param {number} argument
   */
  #run(exported, argument) {
    try {
      if (!this.#hasTrapped) return exported(argument) >>> 0;
    } catch (error) {
      this.#hasTrapped = true;
      console.error(error);
    }
    throw new Error("The viewer has stopped, most likely for lack of memory. Load the page again.");
  }
}
