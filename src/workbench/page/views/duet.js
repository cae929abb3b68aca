// One line of play under two rulesets, on two boards that keep step.

import { announce, button, fill, html, messageOf, sentence, worded } from "../dom.js";
import { address, current, lineParts } from "../route.js";
import { holesAcross } from "../table/board.js";
import { Playback, Stage } from "../table/stage.js";
import { Refusal, call } from "../transport/transport.js";

/** @import { Contrast, Played, Subject } from "../types.js" */

/**
 * What differs between the two sides, or why nothing does.
 * @param {Contrast} contrast
 * @param {string[]} moves
 */
function factsOf(contrast, moves) {
  if (contrast.kind === "alike")
    return moves.length > 0 && html("p", { class: "notice" }, "These moves go alike under both.");
  const { ply } = contrast;
  if (contrast.kind === "refused") {
    const refusal = `move ${ply + 1}, \`${moves[ply]}\`, cannot be played under either: ${contrast.why}`;
    return html("p", { class: "notice warm" }, worded(sentence(refusal)), ply > 0 && " They agree until then.");
  }
  const head = [ply ? `After move ${ply}` : "At the start", "First", "Second"].map((text) =>
    html("th", { scope: "col" }, text),
  );
  const rows = contrast.facts.map(([what, ...both]) =>
    html(
      "tr",
      {},
      html("th", { scope: "row" }, what),
      both.map((text) => html("td", {}, text)),
    ),
  );
  return html("table", {}, html("thead", {}, html("tr", {}, head)), html("tbody", {}, rows));
}

export class Duet {
  /**
   * @param {Subject[]} subjects
   * @param {string} position
   * @param {AbortSignal} signal
   */
  constructor(subjects, position, signal) {
    this.subjects = subjects;
    this.position = position;
    this.signal = signal;
    /** @type {string[]} */
    this.moves = [];
    this.at = 0;
    /** These count requests, so that a late answer to an earlier one is dropped. */
    this.turn = this.openings = 0;
    this.stages = subjects.map(() => new Stage());
    this.links = subjects.map(() => html("a", {}, "Play on from here"));
    this.plinths = this.stages.map((stage, side) =>
      html("div", { class: "plinth" }, stage.element, html("p", { class: "onward" }, this.links[side])),
    );
    this.playback = new Playback();
    this.log = html("ol", { class: "log", "aria-label": "Moves" });
    this.facts = html("div", { class: "scroller" });
    const steps = [
      button("Start", () => this.show(0, false)),
      button("Back", () => this.show(Math.max(0, this.at - 1), false)),
      button("Forward", () => this.at < this.moves.length && this.show(this.at + 1, true)),
      button("Replay", () => this.show(this.at, true)),
    ];
    this.controls = html(
      "div",
      {},
      html("div", { class: "row spread" }, html("div", { class: "joined" }, steps), this.playback.element),
      this.log,
    );
    signal.addEventListener("abort", () => this.playback.stop());
  }

  /**
   * Takes up a line of play at the move where the two first differ.
   * @param {string[]} moves
   * @param {boolean} animate
   */
  async open(moves, animate) {
    const [subject, other] = this.subjects;
    const opening = (this.openings += 1);
    const request = { subject, other, position: this.position, moves };
    const contrast = /** @type {Contrast | Error} */ (await call("contrast", request).catch((error) => error));
    if (this.signal.aborted || opening !== this.openings) return;
    this.controls.hidden = moves.length === 0 || contrast instanceof Error;
    for (const plinth of this.plinths) plinth.hidden = contrast instanceof Error;
    if (contrast instanceof Error) {
      if (!(contrast instanceof Refusal)) throw contrast;
      fill(this.facts, [html("p", { class: "notice error" }, worded(messageOf(contrast)))]);
      return;
    }
    this.moves = moves;
    this.parting = contrast.kind === "differs" ? contrast.ply : null;
    fill(this.facts, [factsOf(contrast, moves)]);
    await this.show(contrast.kind === "alike" ? moves.length : contrast.ply, animate);
  }

  /**
   * @param {number} at
   * @param {boolean} animate
   */
  async show(at, animate) {
    this.playback.stop();
    const turn = (this.turn += 1);
    const line = { position: this.position, moves: this.moves.slice(0, at) };
    /** @type {Played[]} */
    const both = await Promise.all(
      this.subjects.map((subject) => call("play", { subject, ...line, across: holesAcross(this.stages[0].holder) })),
    );
    if (turn !== this.turn || this.signal.aborted) return;
    this.at = at;
    const hadFocus = this.log.contains(document.activeElement);
    const entry = (/** @type {string} */ name, /** @type {number} */ index) =>
      button(name, () => this.show(index + 1, true), {
        class: index + 1 === this.parting && "parting",
        "aria-current": index + 1 === at && "step",
      });
    const entries = this.moves.map(entry);
    fill(
      this.log,
      entries.map((entry) => html("li", {}, entry)),
    ).scrollTop = entries[at - 1]?.offsetTop ?? 0;
    if (hadFocus) entries[at - 1]?.focus();
    this.stages.forEach((stage, side) => {
      const { game, choices, patch } = this.subjects[side];
      this.links[side].href = address({
        view: "play",
        game,
        choices,
        patch,
        ...lineParts(line),
        audited: current().audited,
      });
      stage.lay(both[side]);
      stage.board.flag("differs", []);
      if (animate && at > 0) stage.status.textContent = `Move ${at}: ${line.moves.at(-1)}.`;
    });
    if (animate && !(await this.playback.perform(this.stages.map((stage, side) => [stage, both[side].trace])))) return;
    const [one, other] = both.map(({ view }) => view);
    const canPlay = (/** @type {typeof one} */ view, /** @type {number} */ place) =>
      view.moves.some((move) => move.place === place);
    const differs =
      one.seeds.length === other.seeds.length
        ? [...one.seeds.keys()].filter((place) => one.seeds[place] !== other.seeds[place])
        : [];
    this.stages.forEach((stage, side) => {
      const { view, refusal } = both[side];
      stage.show(both[side]);
      stage.board.flag(
        "playable",
        [...view.seeds.keys()].filter((place) => canPlay(view, place)),
      );
      stage.board.flag("differs", differs);
      if (refusal) stage.say(sentence(refusal), true);
    });
    announce(`Move ${at}. First: ${one.status} Second: ${other.status}`);
  }
}
