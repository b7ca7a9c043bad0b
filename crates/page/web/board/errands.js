import { messageOf } from "./dom.js";

/** A click that could not be served for this long is dropped: the user has given up on it. */
const PATIENCE_MS = 3000;

/** Does what the user asks for, one thing after another. */
export class Errands {
  /** @type {{ work: () => unknown, kind: string | undefined, time: number }[]} */
  #waiting = [];
  #isRunning = false;

  /**
   * @param {() => Promise<unknown>} ready settles when work would be served at once
   * @param {(problem: string) => void} fail
   */
  constructor(ready, fail) {
    this.ready = ready;
    this.fail = fail;
  }

  /**
   * Work of a `kind` is never too late, but only the latest of each kind is done.
   * @param {() => unknown} work
   * @param {string} [kind]
   */
  add(work, kind) {
    this.#waiting = this.#waiting.filter((errand) => !kind || errand.kind !== kind);
    this.#waiting.push({ work, kind, time: performance.now() });
    if (!this.#isRunning) this.#run();
  }

  async #run() {
    this.#isRunning = true;
    for (let errand = this.#waiting.shift(); errand; errand = this.#waiting.shift()) {
      try {
        await this.ready();
        if (errand.kind || performance.now() - errand.time < PATIENCE_MS) await errand.work();
      } catch (error) {
        this.fail(messageOf(error));
      }
    }
    this.#isRunning = false;
  }
}
