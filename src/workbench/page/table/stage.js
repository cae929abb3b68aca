// A board with its words beneath, on which a move is played out seed by seed.

import { keep, recall } from "../owners/storage.js";
import { Board, prefersStillness, specialSeed } from "./board.js";
import { announce, button, field, fill, html, select, svg, worded } from "../dom.js";

/** @import { Frame, Lines, Played, Trace } from "../types.js" */

/** @type {Record<string, number>} Milliseconds for each seed. */
const PACES = { slow: 620, steady: 300, quick: 110, "step by step": 300, instant: 0 };
/** @type {Record<Frame["kind"], number>} How long each kind of frame lasts, in seeds. */
const BEATS = { rule: 0.4, lift: 1.5, lap: 0.3, drop: 1, move: 1.5, capture: 2.2, note: 2 };
/** A move with more frames than this is hurried, so that a long relay does not outstay its welcome. */
const UNHURRIED_FRAMES = 70;

/** The buttons that pause, step and skip a move. One can drive several stages. */
export class Playback {
  constructor() {
    const recalled = recall("pace");
    /** @type {string} */
    this.pace = recalled in PACES ? recalled : prefersStillness() ? "instant" : "steady";
    /** @type {"running" | "paused" | "lap" | "skipping"} */
    this.mode = "running";
    /** @type {Set<() => void>} */
    this.sleepers = new Set();
    this.toggle = button("Pause", () => this.set(this.mode === "paused" ? "running" : "paused"));
    this.buttons = [
      this.toggle,
      button("Step", () => this.set("paused")),
      button("Next lap", () => this.set("lap")),
      button("Skip", () => this.set("skipping")),
    ];
    const paces = select(
      Object.keys(PACES).map((pace) => [pace]),
      this.pace,
      (pace) => keep("pace", (this.pace = pace)),
    );
    const group = html("div", { class: "joined", role: "group", "aria-label": "Sowing" }, this.buttons);
    this.element = html("div", { class: "row" }, group, field("Pace", paces));
    this.run = 0;
    this.enable(false);
  }

  /** @param {boolean} isActive */
  enable(isActive) {
    this.isActive = isActive;
    // Not `disabled`, which would throw the keyboard's focus away at the end of each move.
    for (const control of this.buttons) control.setAttribute("aria-disabled", String(!isActive));
    if (!isActive) this.toggle.textContent = "Pause";
  }

  /** @param {Playback["mode"]} mode */
  set(mode) {
    this.mode = mode;
    this.toggle.textContent = mode === "paused" && this.isActive ? "Resume" : "Pause";
    for (const wake of [...this.sleepers]) wake();
  }

  /** Abandons the move that is being played out. */
  stop() {
    this.run += 1;
    this.set("skipping");
    this.enable(false);
  }

  /**
   * Plays traces out together, and says whether they ended without being stopped.
   * @param {[Stage, Trace | null][]} performances
   */
  async perform(performances) {
    this.stop();
    const run = this.run;
    this.enable(true);
    this.set(this.pace === "instant" ? "skipping" : this.pace === "step by step" ? "paused" : "running");
    const frames = Math.max(...performances.map(([, trace]) => trace?.frames.length ?? 0));
    for (const [stage, trace] of performances) if (trace) stage.begin(trace);
    for (let index = 0; index < frames && run === this.run && this.mode !== "skipping"; index += 1) {
      const beat = PACES[this.pace] * Math.max(0.15, Math.min(1, UNHURRIED_FRAMES / Math.max(index, 1)));
      const shown = performances.flatMap(([stage, trace]) => {
        const frame = trace?.frames[index];
        if (frame) stage.enact(frame, beat * BEATS[frame.kind]);
        return frame ? [frame] : [];
      });
      if (this.mode === "lap" && shown.some(({ kind }) => kind === "lap")) this.mode = "paused";
      if (this.mode === "paused") announce(shown.map(({ text }) => text).join(" "));
      this.toggle.textContent = this.mode === "paused" ? "Resume" : "Pause";
      if (this.mode !== "lap") await this.sleep(beat * Math.max(...shown.map(({ kind }) => BEATS[kind])));
    }
    if (run === this.run) this.enable(false);
    return run === this.run;
  }

  /** @param {number} milliseconds */
  sleep(milliseconds) {
    return new Promise((resolve) => {
      const wake = () => {
        clearTimeout(timer);
        this.sleepers.delete(wake);
        resolve(null);
      };
      const timer = this.mode === "paused" ? undefined : setTimeout(wake, milliseconds);
      this.sleepers.add(wake);
    });
  }
}

export class Stage {
  /**
   * @param {ConstructorParameters<typeof Board>[3]} pick
   * @param {(now: Lines | null, earlier: Lines[]) => void} light Told of the lines of the ruleset that act.
   */
  constructor(pick = null, light = () => {}) {
    this.pick = pick;
    this.light = light;
    this.holder = html("div", { class: "holder" });
    this.status = html("p", { class: "status" });
    this.caption = html("p", { class: "caption" });
    this.notes = html("p", { class: "notes" });
    this.key = html("p", { class: "notes kinds" });
    this.element = html("div", { class: "stage" }, this.holder, this.key, this.notes, this.status, this.caption);
    this.drawn = "";
    /** @type {Board} */
    this.board = /** @type {any} */ (null);
    new ResizeObserver(() => this.board?.fitText()).observe(this.holder);
  }

  /**
   * Draws the board anew if its shape has changed.
   * @param {Played} played
   */
  lay({ layout, seats, kinds }) {
    if (this.drawn === JSON.stringify([layout, kinds])) return;
    this.drawn = JSON.stringify([layout, kinds]);
    this.board = new Board(
      layout,
      seats.map(({ name }) => name),
      kinds,
      this.pick,
    );
    fill(this.holder, [this.board.element]);
    this.board.fitText();
    const sample = (/** @type {number} */ kind) =>
      svg("svg", { viewBox: "-8 -8 16 16", "aria-hidden": "true" }, specialSeed(kinds, kind));
    fill(
      this.key,
      kinds.map((name, kind) => html("span", {}, sample(kind), name)),
    );
  }

  /**
   * Takes the board away.
   * @param {string} status
   */
  clear(status) {
    [this.drawn, this.status.textContent, this.notes.textContent] = ["", status, ""];
    fill(this.holder, []);
    fill(this.key, []);
  }

  /** @param {Played} played */
  show(played) {
    const { view, log, trace, layout } = played;
    const frames = trace?.frames ?? [];
    this.lay(played);
    this.board.show(view);
    this.board.flag("origin", [frames.find(({ kind }) => kind === "lift")?.from ?? null]);
    this.board.flag(
      "taken",
      frames.filter(({ kind }) => kind === "capture").map(({ from }) => from),
    );
    this.board.flag("here", [view.due ?? (view.hand > 0 ? view.here : null)]);
    this.status.textContent = view.status;
    const marks = view.badges
      .filter(({ marks }) => marks.length)
      .map(({ place, marks }) => `◆ ${layout.spots[place].name} ${marks.join(", ")}`);
    this.notes.textContent = [...marks, ...view.notes].join("  ·  ");
    this.say(log.at(-1)?.story ?? "");
    this.light(
      view.lines,
      frames.flatMap(({ lines }) => lines ?? []),
    );
  }

  /** @param {string} text */
  say(text, isRefusal = false) {
    fill(this.caption, worded(text)).classList.toggle("refusal", isRefusal);
  }

  /** @param {Trace} trace */
  begin(trace) {
    this.board.show(trace.before);
    for (const kind of ["origin", "taken", "hinted", "chosen"]) this.board.flag(kind, []);
    this.board.offer([]);
  }

  /**
   * @param {Frame} frame
   * @param {number} milliseconds
   */
  enact({ kind, text, from, to, hand, changes, badges, racers, lines }, milliseconds) {
    const { board } = this;
    const carried = from === null ? 0 : board.seeds[from];
    for (const [place, count] of changes) board.set(place, count);
    if (badges) board.setBadges(badges);
    const place = kind === "drop" ? to : kind === "lift" ? from : null;
    board.hold(racers.length ? 0 : hand, place, milliseconds * 0.6);
    board.race(racers);
    if (place !== null) board.flag("here", [place]);
    if (kind === "drop" && to !== null) board.fall(to, milliseconds * 0.8);
    if (kind === "capture" && from !== null) board.places[from].classList.add("taken");
    if (kind !== "drop" && from !== null && to !== null)
      board.carry(from, to, carried - board.seeds[from], milliseconds * 0.8);
    this.say(text);
    this.light(lines, []);
  }
}
