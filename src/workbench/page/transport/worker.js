// Runs Sower's WebAssembly in a worker. `src/wasm/mod.rs` is the other side.
// It imports nothing, so that a published page can start it from its text.

{
  /** Where the browser has these, a study can be suspended for a moment, to hear whether it should stop. */
  const { Suspending, promising } = /** @type {any} */ (WebAssembly);
  /** @type {{memory: WebAssembly.Memory, make_room: (length: number) => number, answer: () => void}} */
  let sower;
  let isStopped = false;

  /**
   * Addresses come as signed numbers.
   * @param {number} address
   * @param {number} length
   */
  const bytesAt = (address, length) => new Uint8Array(sower.memory.buffer, address >>> 0, length);

  /** @type {(address: number, length: number, done: number, total: number) => boolean | Promise<boolean>} */
  const report = (address, length, done, total) => {
    postMessage({ progress: { stage: new TextDecoder().decode(bytesAt(address, length)), done, total } });
    return Suspending ? new Promise((resolve) => setTimeout(() => resolve(isStopped))) : false;
  };

  const host = {
    now: () => performance.now(),
    report: Suspending ? new Suspending(report) : report,
    /** @type {(address: number, length: number) => void} */
    reply: (address, length) => postMessage({ reply: new TextDecoder().decode(bytesAt(address, length)) }),
  };

  onmessage = async ({ data }) => {
    isStopped = data === "stop";
    if (isStopped) return;
    try {
      sower ??= /** @type {any} */ (new WebAssembly.Instance(data.module, { host }).exports);
      const message = new TextEncoder().encode(data.message);
      bytesAt(sower.make_room(message.length), message.length).set(message);
      await (Suspending ? promising(sower.answer) : sower.answer)();
    } catch (fault) {
      postMessage({ fault: String(fault) });
    }
  };
}
