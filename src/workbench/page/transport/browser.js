// Answers requests in the browser itself: Sower runs as WebAssembly in workers, and files are kept in local storage.

import { keep, keysUnder, recall } from "../owners/storage.js";
import { compress, expand, toBase64 } from "./packing.js";
import { Refusal, WAITING, pause } from "./transport.js";

/** @import { Progress, Reply, Watch } from "./transport.js" */
/** @typedef {Reply & {written?: Record<string, string>}} WorkerReply */

const STUDIES_AT_ONCE = 3;
const FILE = "file:";
/**
 * How long a worker is given to stop and report what it has, before it is ended. It can hear that it should stop
 * only in a browser that can suspend WebAssembly.
 */
const GRACE_MILLISECONDS = "Suspending" in WebAssembly ? 10_000 : 0;

/**
 * The files that a request may read. Snapshots are large, so they go only with the requests that are about them.
 * @param {string} name
 * @returns {Record<string, string>}
 */
function files(name) {
  const paths = keysUnder(FILE).filter((path) => name.endsWith("-snapshot") || !path.endsWith(".snap"));
  const all = paths.map((path) => [path, recall(FILE + path)]);
  return Object.fromEntries(all.filter(([, text]) => typeof text === "string"));
}

/**
 * Removes a ruleset with its snapshot.
 * @param {string} path
 */
export function removeFile(path) {
  keep(FILE + path.replace(/\.sow$/i, ".snap"), null);
  keep(FILE + path, null);
}

/**
 * Slow requests have workers of their own, so that they do not hold up the board and the editor.
 * The computer's moves share one, since that is where it keeps what it has learnt.
 * @param {string} name
 * @param {{player?: string}} request
 */
function laneOf(name, { player }) {
  if (["try-examples", "quick-diff", "accept-snapshot"].includes(name) || player === "hint") return "slow";
  return player && player !== "random" ? "computer" : "quick";
}

/** A worker that answers one message at a time. It is started when it is needed. */
class Lane {
  /**
   * @param {WebAssembly.Module} module
   * @param {string | URL} script
   */
  constructor(module, script) {
    this.module = module;
    this.script = script;
    /** @type {Worker | null} */
    this.worker = null;
    /** @type {Promise<unknown>} */
    this.queue = Promise.resolve();
  }

  /**
   * @template T
   * @param {() => Promise<T>} task
   */
  inTurn(task) {
    const done = this.queue.then(task);
    this.queue = done.catch(() => {});
    return done;
  }

  /**
   * @param {object} message As `wasm/mod.rs` reads it.
   * @param {AbortSignal} [signal]
   * @param {(progress: Progress) => void} [onProgress]
   * @returns {Promise<WorkerReply>}
   */
  send(message, signal, onProgress) {
    if (signal?.aborted) return Promise.resolve({ is_stopped: true });
    const worker = (this.worker ??= new Worker(this.script));
    return new Promise((resolve) => {
      let timer = 0;
      const finish = (/** @type {WorkerReply} */ reply, isSpent = false) => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", stop);
        if (isSpent) this.close();
        resolve(reply);
      };
      const stop = () => {
        worker.postMessage("stop");
        timer = setTimeout(() => finish({ is_stopped: true }, true), GRACE_MILLISECONDS);
      };
      const fail = (/** @type {string} */ cause) =>
        finish({ error: `a fault in Sower stopped this request (${cause})` }, true);
      signal?.addEventListener("abort", stop);
      worker.onerror = (event) => fail(event.message ?? "its worker could not be started");
      worker.onmessage = ({ data }) => {
        if (data.progress) onProgress?.(data.progress);
        else if (data.fault) fail(data.fault);
        else finish(JSON.parse(data.reply));
      };
      worker.postMessage({ module: this.module, message: JSON.stringify(message) });
    });
  }

  close() {
    this.worker?.terminate();
    this.worker = null;
  }
}

export class Browser {
  /**
   * @param {Uint8Array<ArrayBuffer>} bytes The module. It is gzipped, unless a web server has unpacked it on the way.
   * @param {string | URL} script The address of `worker.js`.
   */
  static async start(bytes, script) {
    try {
      const plain = bytes[0] === 0 ? bytes : await expand(bytes);
      return new Browser(await WebAssembly.compile(plain), bytes, script);
    } catch (cause) {
      throw new Refusal(`this browser cannot run Sower's WebAssembly (${cause})`);
    }
  }

  /**
   * @param {WebAssembly.Module} module
   * @param {Uint8Array<ArrayBuffer>} bytes
   * @param {string | URL} script
   */
  constructor(module, bytes, script) {
    this.bytes = bytes;
    this.newLane = () => new Lane(module, script);
    this.lanes = { quick: this.newLane(), slow: this.newLane(), computer: this.newLane() };
    this.studies = 0;
  }

  /**
   * @param {string} name
   * @param {object} request
   * @param {AbortSignal} [signal]
   * @returns {Promise<Reply>}
   */
  call(name, request, signal) {
    const lane = this.lanes[laneOf(name, request)];
    return lane.inTurn(async () => {
      const module =
        name === "publish" ? toBase64(this.bytes[0] === 0 ? await compress(this.bytes) : this.bytes) : null;
      const storage = { files: files(name), module };
      const reply = await lane.send({ name, request, is_study: false, storage }, signal);
      for (const [path, text] of Object.entries(reply.written ?? {})) {
        if (recall(FILE + path) !== (storage.files[path] ?? null)) return { error: `another tab has changed ${path}` };
        if (!keep(FILE + path, text)) return { error: `this browser has no room for ${path}; download it instead` };
      }
      return reply;
    });
  }

  /**
   * @param {string} name
   * @param {object} request
   * @param {Watch} watch
   * @returns {Promise<Reply>}
   */
  async study(name, request, { signal, onProgress }) {
    while (this.studies >= STUDIES_AT_ONCE && !signal.aborted) {
      onProgress(WAITING);
      await pause(200);
    }
    const lane = this.newLane();
    this.studies += 1;
    try {
      return await lane.send({ name, request, is_study: true, storage: { files: files(name) } }, signal, onProgress);
    } finally {
      this.studies -= 1;
      lane.close();
    }
  }
}
