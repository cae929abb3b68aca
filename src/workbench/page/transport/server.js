// Sends requests to `sower serve`. While the server is stopped they wait, and they go on when it is back.

import { WAITING, greeting, pause } from "./transport.js";

/** @import { Reply, Watch } from "./transport.js" */

const LARGEST_REQUEST = 4 << 20;
const ATTEMPTS = 4;
const RETRY_MILLISECONDS = 700;
const BUSY = 503;

/**
 * @param {string} name
 * @param {string} body
 * @param {AbortSignal} [signal]
 * @returns {Promise<Reply | null>} `null` if the server cannot be reached.
 */
async function post(name, body, signal) {
  try {
    for (;;) {
      const headers = { "content-type": "application/json" };
      const response = await fetch(`api/${name}`, { method: "POST", headers, body, signal });
      if (response.ok) return await response.json();
      if (response.status !== BUSY) return { error: await response.text() };
      await pause(RETRY_MILLISECONDS);
    }
  } catch {
    return signal?.aborted ? { is_stopped: true } : null;
  }
}

export class Server {
  /** @param {(isStopped: boolean) => void} tell Told when the server stops, and when it is back. */
  constructor(tell) {
    this.tell = tell;
    /** @type {Promise<void> | null} */
    this.returning = null;
  }

  /**
   * @param {string} name
   * @param {object} request
   * @param {AbortSignal} [signal]
   * @returns {Promise<Reply>}
   */
  async call(name, request, signal) {
    const body = JSON.stringify(request);
    if (new Blob([body]).size > LARGEST_REQUEST) return { error: "the request is over the limit of 4 MiB" };
    for (let attempt = 0; attempt < ATTEMPTS; attempt += 1) {
      await this.returning;
      const reply = await post(name, body, signal);
      if (reply) return reply;
      this.returning ??= this.awaitReturn().finally(() => (this.returning = null));
    }
    return { error: "the server stopped each time that it was asked this" };
  }

  async awaitReturn() {
    let reply;
    while (!(reply = await post("greet", "{}"))?.value) {
      this.tell(true);
      await pause(RETRY_MILLISECONDS);
    }
    if (greeting && (reply.value.key !== greeting.key || reply.value.version !== greeting.version)) {
      // It now serves another folder, or is another release. The waiting requests were not meant for it.
      location.reload();
      await new Promise(() => {});
    }
    this.tell(false);
  }

  /**
   * Asks about the job of this id until it ends. It is started whenever the server does not know it.
   * @param {string} name
   * @param {object} request
   * @param {Watch} watch
   * @returns {Promise<Reply>}
   */
  async study(name, request, { id, signal, onProgress }) {
    let isUnknown = false;
    for (let wait = 40; ; wait = Math.min(400, wait * 1.5)) {
      const start = isUnknown && !signal.aborted ? { name, request } : null;
      const { value: job, error } = await this.call("job", { id, start, cancel: signal.aborted });
      if (error) return { error };
      if (job?.reply) return { ...job.reply, is_stopped: job.is_stopped };
      if (!job && signal.aborted) return { is_stopped: true };
      isUnknown = !job;
      if (!job && !start) continue;
      onProgress(job ?? WAITING);
      await pause(wait);
    }
  }
}
