// A network between a browser and a publisher, which can be cut.

import { once } from "node:events";
import { connect, createServer } from "node:net";

/** @import { AddressInfo, Socket } from "node:net" */

export class Relay {
  /** @type {string[]} The path of each request that got through. */
  requests = [];
  /** @type {number | null} The publisher's port. Null while it is cut. */
  #port = null;
  /** @type {Set<Socket>} */
  #sockets = new Set();
  #server = createServer((near) => this.#carry(near));

  /** Gives its origin. */
  async listen() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${/** @type {AddressInfo} */ (this.#server.address()).port}`;
  }

  /** @param {number} port */
  leadTo(port) {
    this.#port = port;
  }

  cut() {
    this.#port = null;
    this.#sockets.forEach((socket) => socket.destroy());
    this.#sockets.clear();
  }

  /** Lets nothing more through the connections that are open, and tells neither end. */
  stall() {
    this.#sockets.forEach((socket) => socket.unpipe());
  }

  close() {
    this.cut();
    this.#server.close();
  }

  /** @param {Socket} near */
  #carry(near) {
    if (this.#port === null) {
      near.destroy();
      return;
    }
    const far = connect(this.#port, "127.0.0.1");
    near.once("data", (head) => this.requests.push(head.toString().split(" ")[1]));
    for (const [from, to] of [[near, far], [far, near]]) {
      this.#sockets.add(from);
      from.on("error", () => to.destroy()).pipe(to);
    }
  }
}
