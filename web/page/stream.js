// Feeds the module with the stream at the page's own address, over as many connections as it takes.

import { Socket } from "./socket.js";

/** @import { Core } from "./core.js" */

/** @typedef {"connecting" | "live" | "reconnecting" | "ended" | "lost"} Connection */

/**
 * @typedef {object} Listener
 * @property {(metadata: Record<string, string>) => void} onRun A run of the game has been joined.
 * @property {(connection: Connection) => void} onConnection
 * @property {() => void} onMessage
 */

/** A page cannot see pings, so it takes this much silence for a cut, and resumes. */
const SILENCE_MS = 5000;
/** That doubles while nothing comes, since the game may be paused or one message slow. */
const LONGEST_SILENCE_MS = 320_000;
const FIRST_RETRY_MS = 100;
const LONGEST_RETRY_MS = 3000;
const FETCH_MS = 300_000;

export class Stream {
  #core;
  #listener;
  /** @type {Socket | undefined} */
  #socket;
  /** @type {string | null} */
  #resumeFrom = null;
  #patience = SILENCE_MS;
  #retry = FIRST_RETRY_MS;
  #isOver = false;

  /**
   * @param {Core} core
   * @param {Listener} listener
   */
  constructor(core, listener) {
    this.#core = core;
    this.#listener = listener;
  }

  /** Until the game ends, or `stop`. Throws if the module refuses a message. */
  async watch() {
    while (!this.#isOver) {
      // It asks the publisher to stay after the end, since a rig may be yet to fetch.
      const url = ownAddress("", ["linger=1", ...(this.#resumeFrom === null ? [] : [`from=${this.#resumeFrom}`])]);
      url.protocol = url.protocol.replace("http", "ws");
      const socket = (this.#socket = new Socket(url));
      const ending = await this.#receive(socket).finally(() => socket.close());
      if (this.#isOver) return;
      if (ending === "silent") {
        this.#patience = Math.min(2 * this.#patience, LONGEST_SILENCE_MS);
      } else {
        this.#listener.onConnection("reconnecting");
        await new Promise((resolve) => setTimeout(resolve, this.#retry));
        this.#retry = Math.min(2 * this.#retry, LONGEST_RETRY_MS);
      }
    }
  }

  stop() {
    this.#isOver = true;
    this.#socket?.close();
  }

  /**
   * @param {Socket} socket
   * @returns {Promise<"closed" | "silent">}
   */
  async #receive(socket) {
    const greeting = await socket.next(SILENCE_MS);
    if (typeof greeting === "string" || this.#isOver) return "closed";
    const { isResumed, metadata } = this.#core.ask("greeting", {}, greeting);
    if (!isResumed) {
      this.#resumeFrom = null;
      this.#listener.onRun(metadata);
    }
    this.#listener.onConnection("live");

    for (;;) {
      const message = await socket.next(this.#patience);
      if (typeof message === "string") return message;
      const taken = await this.#take(message);
      if (!taken || taken.hasGap) return "closed";
      this.#advance(taken.resumeFrom ?? null);
      this.#listener.onMessage();
      if (taken.hasEnded) {
        this.stop();
        this.#listener.onConnection("ended");
      }
    }
  }

  /**
   * Null if the rig that it declares cannot be fetched just now.
   * @param {Uint8Array} message
   */
  async #take(message) {
    if (this.#isOver) return null;
    const taken = this.#core.ask("message", {}, message);
    if (taken.wants === undefined) return taken;
    const rig = await fetchRig(taken.wants).catch(() => null);
    return rig && !this.#isOver ? this.#core.ask("message", { split: message.length }, message, rig) : null;
  }

  /** @param {string | null} resumeFrom */
  #advance(resumeFrom) {
    if (resumeFrom === this.#resumeFrom) return;
    [this.#resumeFrom, this.#patience, this.#retry] = [resumeFrom, SILENCE_MS, FIRST_RETRY_MS];
  }
}

/**
 * With the page's token, as it was typed.
 * @param {string} path
 * @param {string[]} query
 */
function ownAddress(path, query = []) {
  const url = new URL(`./${path}`, location.href);
  url.search = [...(location.search.match(/[?&](token=[^&]*)/)?.slice(1) ?? []), ...query].join("&");
  return url;
}

/**
 * Empty if the game does not share it.
 * @param {string} name
 */
async function fetchRig(name) {
  const response = await fetch(ownAddress(`rigs/${name}`), { signal: AbortSignal.timeout(FETCH_MS) });
  if (response.status === 404) return new Uint8Array();
  if (!response.ok) throw new Error(response.statusText);
  return new Uint8Array(await response.arrayBuffer());
}
