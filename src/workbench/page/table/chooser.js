// Whatever a move needs besides its hole: a direction, a number of seeds, an option, or lots.

import { button, field, fill, form, html } from "../dom.js";

/** @import { Move, View } from "../types.js" */

/** More numbers of seeds than this are typed instead of picked. */
const MOST_BUTTONS = 12;

export class Chooser {
  /**
   * @param {import("./stage.js").Stage} stage
   * @param {(name: string) => unknown} play
   * @param {() => unknown} drawLots
   */
  constructor(stage, play, drawLots) {
    this.stage = stage;
    this.play = play;
    this.drawLots = drawLots;
    /** @type {View | null} */
    this.view = null;
    this.place = 0;
    const keydown = (/** @type {KeyboardEvent} */ event) => event.key === "Escape" && this.cancel();
    this.element = html("div", { class: "chooser row", role: "group", "aria-label": "Choices", keydown });
  }

  /** Clears the buttons, and hands the keyboard's focus back to the board. */
  close() {
    if (this.element.contains(document.activeElement)) this.stage.board.focus(this.place);
    this.stage.board.flag("chosen", []);
    fill(this.element, []);
  }

  /**
   * Offers no move, as on the computer's turn.
   * @param {import("../dom.js").Child} instead
   */
  withdraw(instead = null) {
    this.view = null;
    if (this.stage.board) {
      this.close();
      this.stage.board.flag("hinted", []);
      this.stage.board.offer([]);
    }
    fill(this.element, [instead]);
  }

  cancel() {
    if (this.view) this.offer(this.view);
  }

  /** @param {View} view */
  offer(view) {
    this.view = view;
    this.close();
    this.stage.board.flag("hinted", []);
    this.stage.board.offer(view.chance ? [] : view.moves.flatMap(({ place }) => place ?? []));
    const loose = this.controls(view.moves.filter(({ place }) => place === null));
    fill(this.element, view.chance ? [button("Draw lots", this.drawLots, { class: "primary" })] : loose);
  }

  /** @param {number} place */
  pick(place) {
    if (!this.view || this.view.chance) return;
    const { board } = this.stage;
    const moves = this.view.moves.filter((move) => move.place === place);
    this.place = place;
    // A hole with no move is tried all the same, so that the rules can say why not.
    if (moves.length < 2) return this.play(moves[0]?.name ?? board.spots[place].name);
    board.flag("chosen", [place]);
    const cancel = button("Cancel", () => this.cancel(), { class: "quiet" });
    fill(this.element, [html("span", {}, `From ${board.names[place]}:`), ...this.controls(moves), cancel]);
    /** @type {HTMLElement | null} */ (this.element.querySelector("input, button"))?.focus();
  }

  /** @param {Move[]} moves */
  controls(moves) {
    return [...new Set(moves.map(({ label }) => label))].flatMap((label) => {
      const alike = moves.filter((move) => move.label === label);
      if (alike.length > MOST_BUTTONS) return /** @type {HTMLElement[]} */ ([this.counter(label, alike)]);
      return alike.map(({ name, seeds }) => {
        const text = [label, seeds || ""].join(" ").trim() || "sow";
        return button(text, () => this.play(name), { class: "option", "data-move": name });
      });
    });
  }

  /**
   * @param {string} label
   * @param {Move[]} moves They differ only in their number of seeds.
   */
  counter(label, moves) {
    const [least, most] = [moves[0], moves[moves.length - 1]];
    const input = html("input", {
      type: "number",
      min: least.seeds,
      max: most.seeds,
      value: most.seeds,
      required: true,
    });
    const submit = () => this.play(most.name.replace(/\d+$/, String(input.valueAsNumber)));
    const sow = html("button", { class: "option" }, `sow ${label}`);
    return form(submit, { class: "row" }, field(`Seeds, ${least.seeds} to ${most.seeds}`, input), sow);
  }
}
