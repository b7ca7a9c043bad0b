// Calls to the kernel, which may be busy with a cell, be interrupted, or be gone.

/** @import { Model, Reply } from "./types" */

/** After an answer this recent, the kernel is taken to be free. */
const FRESH_MS = 200;
const STALL_MS = 1000;
/** Of a kernel that restarts, and of a widget that is closed. */
export const END_EVENTS = "comm_live_update comm:close";

/**
 * A notebook that is closed, or a kernel that is shut down, sends a widget no event.
 * @param {Model} model
 */
export function isGone({ widget_manager: manager }) {
  if (!manager || !("kernel" in manager)) return false;
  return Boolean(manager.isDisposed) || !manager.kernel || manager.kernel.status === "dead";
}

export class Kernel {
  /** Every view of a widget gets every answer, so each has a name. */
  name = String(Math.random());
  #count = 0;
  #lastAnswer = -Infinity;
  /** @type {Map<number, { resolve: (answer: any) => void, reject: (error: Error) => void, time: number }>} */
  #waiting = new Map();

  /**
   * @param {Model} model
   * @param {HTMLElement} root it is marked while the kernel does not answer
   */
  constructor(model, root) {
    this.model = model;
    this.root = root;
    this.watch = setInterval(() => this.#look(), STALL_MS);
    model.on("msg:custom", this.#receive);
    model.on(END_EVENTS, this.#mourn);
  }

  close() {
    clearInterval(this.watch);
    this.model.off("msg:custom", this.#receive);
    this.model.off(END_EVENTS, this.#mourn);
  }

  #mourn = () => {
    this.root.classList.add("virants-gone");
    this.root.inert = true;
    this.close();
  };

  /**
   * If the kernel is gone, this never settles, which ends all that waits on it.
   * @param {string} call
   * @param {unknown} [given]
   * @returns {Promise<any>}
   */
  ask = (call, given) => {
    const number = ++this.#count;
    return new Promise((resolve, reject) => {
      this.#waiting.set(number, { resolve, reject, time: performance.now() });
      try {
        this.model.send({ asker: this.name, number, call, given });
      } catch {
        this.#mourn();
      }
    });
  };

  /** Settles when the kernel is free. */
  ready = async () => {
    while (performance.now() - this.#lastAnswer > FRESH_MS) await this.ask("ping").catch(() => {});
  };

  #receive = (/** @type {Reply} */ { asker, number, answer, error }) => {
    if (asker !== this.name) return;
    this.#lastAnswer = performance.now();
    this.root.classList.remove("virants-stalled");
    for (const [asked, { resolve, reject }] of this.#waiting) {
      if (asked > number) break;
      this.#waiting.delete(asked);
      // Answers come in order, so an earlier one was lost to an interrupt.
      if (asked < number || error) reject(new Error(asked < number ? "the kernel was interrupted" : error));
      else resolve(answer);
    }
  };

  #look() {
    if (isGone(this.model)) return this.#mourn();
    const times = [...this.#waiting.values()].map(({ time }) => time);
    const waited = performance.now() - Math.min(...times);
    if (waited < STALL_MS) return;
    this.root.classList.add("virants-stalled");
    // Its answer would show that the others were lost. These come ever more seldom.
    if (performance.now() - Math.max(...times) > waited / 2) this.ask("ping").catch(() => {});
  }
}
