// One WebSocket, whose messages are awaited in order.

/** With this much unread, it hangs up. A browser's socket cannot make its sender wait. */
const MOST_QUEUED_BYTES = 256 << 20;

export class Socket {
  #socket;
  /** @type {Uint8Array[]} */
  #queue = [];
  #queuedBytes = 0;
  #isClosed = false;
  #wake = () => {};

  /** @param {URL} url */
  constructor(url) {
    this.#socket = new WebSocket(url);
    this.#socket.binaryType = "arraybuffer";
    this.#socket.onmessage = ({ data }) => {
      const message = typeof data === "string" ? new TextEncoder().encode(data) : new Uint8Array(data);
      this.#queue.push(message);
      this.#queuedBytes += message.length;
      if (this.#queuedBytes > MOST_QUEUED_BYTES) this.close();
      this.#wake();
    };
    this.#socket.onclose = () => this.close();
  }

  /**
   * Messages that came before it closed are still given.
   * @param {number} patience In milliseconds.
   * @returns {Promise<Uint8Array | "closed" | "silent">}
   */
  async next(patience) {
    if (this.#queue.length === 0 && !this.#isClosed) {
      let timer;
      await new Promise((resolve) => {
        this.#wake = () => resolve(null);
        timer = setTimeout(resolve, patience);
      });
      clearTimeout(timer);
    }
    const message = this.#queue.shift();
    this.#queuedBytes -= message?.length ?? 0;
    return message ?? (this.#isClosed ? "closed" : "silent");
  }

  close() {
    this.#isClosed = true;
    this.#socket.close();
    this.#wake();
  }
}
