// What a view works with: a ruleset as the compiler sees it, and the game on its board. It lasts as long as the view,
// and keeps nothing of its own: the text belongs to a draft, and the game to a match.

import { Draft, stemOf } from "../owners/draft.js";
import { Match } from "../owners/match.js";
import { lineIn, lineParts, refresh, remember } from "../route.js";
import { call, pause } from "../transport/transport.js";

/** @import { Route } from "../route.js" */
/** @import { Inspection, Subject } from "../types.js" */

const POLL_MILLISECONDS = 1200;
const TYPING_MILLISECONDS = 250;

/** A draft under some choices. Dispatches `inspected` when a change to it, or to a parent, has been compiled. */
export class OpenRuleset extends EventTarget {
  /**
   * @param {{game: string, choices: string, patch: string}} named
   * @param {AbortSignal} signal Aborted when the view is left.
   */
  constructor({ game, choices, patch }, signal) {
    super();
    this.named = { game, choices, patch };
    this.signal = signal;
    this.draft = Draft.of(game);
    /** The text that the inspection is of. While the user types, the draft is ahead of it. */
    this.text = "";
    /** The latest text that could be played. */
    this.playableText = "";
    /** @type {Inspection} */
    this.inspection = /** @type {any} */ (null);
    /** What the latest inspection was asked about. */
    this.inspected = "";
    this.isInspecting = false;
  }

  async load() {
    const { draft, signal } = this;
    await draft.open();
    this.playableText = draft.stored?.text ?? draft.text;
    let timer = 0;
    const changed = () => {
      clearTimeout(timer);
      timer = setTimeout(() => this.inspect(), TYPING_MILLISECONDS);
    };
    draft.addEventListener("change", changed, { signal });
    await this.inspect();
    if (draft.stored?.version !== null) this.watch();
    return this;
  }

  get stem() {
    return stemOf(this.named.game);
  }

  /** @returns {Subject} */
  subject(text = this.text) {
    return { ...this.named, text };
  }

  /** Compiles the draft, and again for as long as it has changed meanwhile. */
  async inspect() {
    const wanted = () => `${this.draft.stored?.ancestry}:${this.draft.text}`;
    if (this.isInspecting || wanted() === this.inspected) return;
    this.isInspecting = true;
    try {
      do {
        const [text, asked] = [this.draft.text, wanted()];
        /** @type {Inspection} */
        const inspection = await call("inspect", this.subject(text));
        [this.text, this.inspection, this.inspected] = [text, inspection, asked];
        if (!inspection.obstacle) this.playableText = text;
      } while (wanted() !== this.inspected && !this.signal.aborted);
    } finally {
      this.isInspecting = false;
    }
    if (!this.signal.aborted) this.dispatchEvent(new Event("inspected"));
  }

  /** Has the draft look for changes that another editor makes. */
  async watch() {
    while (!this.signal.aborted) {
      await pause(POLL_MILLISECONDS);
      // A file that cannot be read now may be half written, so a failure waits for the next look.
      if (!document.hidden && !this.signal.aborted) await this.draft.look().catch(() => {});
    }
  }

  /** @param {() => unknown} listener */
  onInspected(listener) {
    this.addEventListener("inspected", listener, { signal: this.signal });
  }

  /** @param {() => unknown} listener */
  onDraft(listener) {
    this.draft.addEventListener("change", listener, { signal: this.signal });
  }
}

/** The ruleset that the address names, with its game. */
export class Workspace extends OpenRuleset {
  /**
   * @param {Route} route
   * @param {AbortSignal} signal
   */
  static async open(route, signal) {
    const workspace = await new Workspace(route, signal).load();
    if (signal.aborted) return workspace;
    const { match } = workspace;
    const updateAddress = () => {
      const { choices, patch } = match.game;
      remember({ choices, patch, ...lineParts(match.game, match.at), watch: "" });
      if (choices !== route.choices || patch !== route.patch) refresh();
    };
    match.follow({ choices: route.choices, patch: route.patch }, lineIn(route));
    match.addEventListener("change", updateAddress, { signal });
    updateAddress();
    return workspace;
  }

  /**
   * @param {Route} route
   * @param {AbortSignal} signal
   */
  constructor(route, signal) {
    super(route, signal);
    this.route = route;
    this.match = Match.of(route.game);
  }
}
