// The engine that a page carries, in workers.

import { messageOf } from "../board/dom.js";

/** @import { Ask } from "../board/types" */

/** The browser cannot run the engine, whatever it is asked. */
export const NO_ENGINE = "This browser cannot run the board";

/** @param {string} id */
export function byId(id) {
  const node = document.getElementById(id);
  if (!node) throw new Error(`the page has no ${id}`);
  return node;
}

async function compileEngine() {
  try {
    const packed = Uint8Array.from(atob(byId("engine").textContent), (letter) => letter.charCodeAt(0));
    const bytes = new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip")));
    return await WebAssembly.compile(await bytes.arrayBuffer());
  } catch (error) {
    throw new Error(`${NO_ENGINE}, which needs WebAssembly with SIMD: ${messageOf(error)}`);
  }
}

/** One worker. It starts when it is first asked, and again after a crash. */
class EngineWorker {
  /** @type {Promise<WebAssembly.Module> | undefined} */
  static module;
  /** @type {Worker | undefined} */
  #worker;
  /** @type {{ resolve: (answer: unknown) => void, reject: (error: Error) => void }[]} */
  #waiting = [];

  /** @param {object} request */
  async ask(request) {
    EngineWorker.module ??= compileEngine();
    const module = await EngineWorker.module;
    this.#worker ??= this.#start(module);
    this.#worker.postMessage(JSON.stringify(request));
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  /** @param {WebAssembly.Module} module */
  #start(module) {
    const source = new Blob([byId("worker").textContent], { type: "text/javascript" });
    const worker = new Worker(URL.createObjectURL(source));
    worker.postMessage(module);
    worker.onerror = () => this.#crash("its worker did not start");
    worker.onmessage = ({ data }) => {
      if (data.crash) this.#crash(`it has probably run out of memory (${data.crash})`);
      else if (data.error) this.#waiting.shift()?.reject(new Error(data.error));
      else this.#waiting.shift()?.resolve(data.answer);
    };
    return worker;
  }

  /** @param {string} cause */
  #crash(cause) {
    this.#worker?.terminate();
    this.#worker = undefined;
    for (const { reject } of this.#waiting.splice(0)) reject(new Error(`${NO_ENGINE}: ${cause}`));
  }
}

/**
 * One worker searches, and another is always free to answer a click.
 * @returns {Ask}
 */
export function startEngine() {
  const searcher = new EngineWorker();
  const clerk = new EngineWorker();
  return (name, given) => (name === "think" || name === "reply" ? searcher : clerk).ask({ [name]: given });
}
