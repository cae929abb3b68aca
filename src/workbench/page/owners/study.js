// The owner of a study: what was asked, how far it has got, and what it found. Any request can be run as one.
//
// A study goes on when its view is left, and its result is kept in the browser. All tabs see the same study. The one
// that holds its lock runs it, and if that tab is closed or reloaded, the next to get the lock takes it up.

import { greeting, runStudy } from "../transport/transport.js";
import { onShelf } from "./database.js";
import { newId } from "./storage.js";

/**
 * @typedef {object} Plan
 * @property {string} title What the list of running studies calls it.
 * @property {string} address Of the view that shows it.
 * @property {object} request
 * @property {string} basis Changes when anything does that the result depends on, such as the ruleset's text.
 *
 * @typedef {"running" | "stopping" | "finished" | "stopped" | "failed"} State
 * @typedef {Plan & {id: string, state: State, changed: number, version: string, result?: any, error?: string}} Run
 */

/** How many studies are remembered. */
const KEPT = 40;
/** @type {Map<string, Study>} */
const studies = new Map();
const otherTabs = new BroadcastChannel("sower:studies");

/** Dispatches `change` when any study starts or ends. */
export const roster = new EventTarget();

otherTabs.addEventListener("message", ({ data: { slot, progress } }) => {
  if (JSON.parse(slot)[0] !== greeting?.key) return;
  if (progress) Study.at(slot).advance(progress);
  else Study.at(slot).load();
});

/** Dispatches `change` when its state changes, and `progress` as it runs. */
export class Study extends EventTarget {
  /**
   * The one study of this kind about these things. It has no `run` until it is started.
   * @param {string} kind The name of a request in `requests.rs`.
   * @param {string[]} about Such as a game and its choices.
   */
  static of(kind, about) {
    return Study.at(JSON.stringify([greeting.key, kind, ...about])).load();
  }

  /** @param {string} slot */
  static at(slot) {
    const study = studies.get(slot) ?? new Study(slot);
    studies.set(slot, study);
    return study;
  }

  static running() {
    return [...studies.values()].filter((study) => study.isRunning);
  }

  /** Takes up the studies that were running when the page was last left, and forgets the oldest of the rest. */
  static async resume() {
    const slotsBy = async (/** @type {string} */ index, /** @type {string | null} */ value = null) =>
      /** @type {string[]} */ ((await onShelf("studies", "readonly", (it) => it.index(index).getAllKeys(value))) ?? []);
    const running = [...(await slotsBy("state", "running")), ...(await slotsBy("state", "stopping"))];
    for (const slot of running) if (JSON.parse(slot)[0] === greeting.key) await Study.at(slot).load();
    const oldest = (await slotsBy("changed")).slice(0, -KEPT).filter((slot) => !running.includes(slot));
    for (const slot of oldest) await onShelf("studies", "readwrite", (store) => store.delete(slot));
  }

  /** @param {string} slot */
  constructor(slot) {
    super();
    this.slot = slot;
    /** @type {string} */
    this.kind = JSON.parse(slot)[1];
    /** @type {Run | null} */
    this.run = null;
    /** @type {import("../transport/transport.js").Progress | null} */
    this.progress = null;
    /** @type {{id: string, stopper: AbortController} | null} The run that this tab is doing, or is ready to take up. */
    this.claim = null;
  }

  get isRunning() {
    return this.run?.state === "running" || this.run?.state === "stopping";
  }

  /**
   * Whether it has been started on this basis, by this release of Sower.
   * @param {string} basis
   */
  restsOn(basis) {
    return this.run?.basis === basis && this.run.version === greeting.version;
  }

  /**
   * Starts it afresh, in place of any earlier run.
   * @param {Plan} plan
   */
  start(plan) {
    return this.save({ ...plan, id: newId(), state: "running", changed: 0, version: greeting.version });
  }

  async stop() {
    if (this.run?.state === "running") await this.save({ ...this.run, state: "stopping" });
  }

  async load() {
    /** @type {Run | undefined} */
    const run = await onShelf("studies", "readonly", (store) => store.get(this.slot));
    if (run && run.changed > (this.run?.changed ?? 0)) this.take(run);
    return this;
  }

  /** @param {Run} run */
  async save(run) {
    const stamped = { ...run, changed: Math.max(Date.now(), (this.run?.changed ?? 0) + 1) };
    const written = onShelf("studies", "readwrite", (store) => store.put(stamped, this.slot));
    this.take(stamped);
    await written;
    otherTabs.postMessage({ slot: this.slot });
  }

  /** @param {Run} run */
  take(run) {
    this.run = run;
    if (this.claim?.id !== run.id) {
      this.claim?.stopper.abort();
      this.claim = { id: run.id, stopper: new AbortController() };
      this.progress = null;
      const work = this.work.bind(this, run.id, this.claim.stopper.signal);
      // A site that is not secure has no locks, and each of its tabs runs the study for itself.
      if (this.isRunning) navigator.locks ? navigator.locks.request(`sower:study:${run.id}`, work) : work();
    }
    if (run.state !== "running") this.claim.stopper.abort();
    this.dispatchEvent(new Event("change"));
    roster.dispatchEvent(new Event("change"));
  }

  /**
   * @param {string} id
   * @param {AbortSignal} signal
   */
  async work(id, signal) {
    const isWanted = () => this.run?.id === id && this.isRunning;
    // The tab that had the lock may have finished it.
    const { run } = await this.load();
    if (!run || !isWanted()) return;
    const onProgress = (/** @type {import("../transport/transport.js").Progress} */ { stage, done, total }) => {
      if (!isWanted()) return;
      this.advance({ stage, done, total });
      otherTabs.postMessage({ slot: this.slot, progress: this.progress });
    };
    const { value, error, is_stopped } = await runStudy(this.kind, run.request, { id, signal, onProgress });
    const state = error ? "failed" : is_stopped ? "stopped" : "finished";
    if (isWanted()) await this.save({ ...run, state, result: value, error });
  }

  /** @param {import("../transport/transport.js").Progress} progress */
  advance(progress) {
    this.progress = progress;
    this.dispatchEvent(new Event("progress"));
  }
}
