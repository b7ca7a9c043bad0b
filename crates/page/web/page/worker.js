// Runs the engine's WebAssembly. The first message is the module, and each later one is a call.

/**
 * @typedef {object} Exports as in `wasm/src/exports.rs`
 * @property {WebAssembly.Memory} memory
 * @property {(bytes: number) => number} room
 * @property {() => number} answer
 * @property {() => number} text
 */

/** @type {Promise<WebAssembly.Instance> | undefined} */
let instance;

self.onmessage = async ({ data }) => {
  if (!instance) {
    instance = WebAssembly.instantiate(/** @type {WebAssembly.Module} */ (data), {
      host: { milliseconds: () => performance.now() },
    });
    return;
  }
  try {
    const { memory, room, answer, text } = /** @type {Exports} */ ((await instance).exports);
    const request = new TextEncoder().encode(data);
    // Any call may move the memory, so each view of it is made afterward.
    const place = room(request.length);
    new Uint8Array(memory.buffer, place, request.length).set(request);
    const length = answer();
    const start = text();
    postMessage(JSON.parse(new TextDecoder().decode(new Uint8Array(memory.buffer, start, length))));
  } catch (error) {
    postMessage({ crash: String(error) });
  }
};
