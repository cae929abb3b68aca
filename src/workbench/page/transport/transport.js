// The one way in which the page asks Sower for anything, whether a server answers or the browser's own workers do.

/**
 * @typedef {{stage: string, done: number, total: number}} Progress
 * @typedef {{value?: any, error?: string, is_stopped?: boolean}} Reply A stopped study may have no value.
 * @typedef {{id: string, signal: AbortSignal, onProgress: (progress: Progress) => void}} Watch
 *
 * @typedef {object} Backend
 * @property {(name: string, request: object, signal?: AbortSignal) => Promise<Reply>} call
 * @property {(name: string, request: object, watch: Watch) => Promise<Reply>} study
 */

/** An error that is worded for the user. Any other is a fault in the page. */
export class Refusal extends Error {}

/** @type {Progress} */
export const WAITING = { stage: "waiting for another study to end", done: 0, total: 0 };

/** @type {Backend} */
let backend;
/** @type {import("../types.js").Greeting} */
export let greeting;

/**
 * Must be awaited before anything else is asked.
 * @param {Backend} chosen
 * @param {string} [key] What to keep the user's work under, if not the backend's own key.
 */
export async function connect(chosen, key) {
  backend = chosen;
  greeting = { ...(await call("greet")), ...(key && { key }) };
}

/**
 * @template T
 * @param {string} name One of the requests in `requests.rs`.
 * @param {object} request
 * @param {AbortSignal} [signal] Gives the request up.
 * @returns {Promise<T>}
 */
export async function call(name, request = {}, signal) {
  const reply = await backend.call(name, request, signal);
  if (!("value" in reply)) throw new Refusal(reply.error ?? "the request was stopped");
  return reply.value;
}

/**
 * Runs a long request apart from the others. Views use `owners/study.js`, which calls this.
 * @param {string} name
 * @param {object} request
 * @param {Watch} watch Its signal stops the study, which then gives what it has found.
 */
export function runStudy(name, request, watch) {
  return backend.study(name, request, watch);
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
