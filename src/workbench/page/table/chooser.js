// Whatever a move needs besides its hole: a direction, a number of seeds, an option, or lots. It also says what is being asked.

import { button, field, fill, form, html, sentence, worded } from "../dom.js";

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
    this.handful = html("input", { type: "number", min: 1, value: 1 });
    const keydown = (/** @type {KeyboardEvent} */ event) => event.key === "Escape" && this.cancel();
    this.element = html("div", { class: "chooser row", role: "group", "aria-label": "Choices", keydown });
  }

  /** Clears the buttons, and hands the keyboard's focus back to the board. */
  close() {
    if (this.element.contains(document.activeElement)) this.stage.board.focus(this.place);
    this.stage.board.flag("chosen", []);
    fill(this.element, []).setAttribute("aria-label", "Choices");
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
    const prompt = view.prompt && html("p", { class: "prompt" }, worded(view.prompt.text));
    if (view.prompt) this.element.setAttribute("aria-label", view.prompt.text.replaceAll("`", ""));
    const loose = view.chance ? [button("Draw lots", this.drawLots, { class: "primary" })] : this.options(view);
    const isLayingOut = view.to_lay_out > 1 && !view.chance && view.moves.some(({ seeds }) => seeds > 0);
    fill(this.element, [prompt, ...loose, isLayingOut && field("Seeds for each click", this.handful)]);
    this.bringIntoSight();
  }

  /**
   * The moves that need no hole, and the options that do, each with what it does.
   * @param {View} view
   */
  options({ moves, prompt }) {
    const loose = moves.filter(({ place }) => place === null);
    if (!prompt?.options.length) return this.controls(loose);
    return prompt.options.map(([name, meaning], index) => {
      const id = `meaning-${index}`;
      const [control] = this.controls(loose.filter((move) => move.name === name));
      control?.setAttribute("aria-describedby", id);
      const lead = control ?? html("b", {}, `${name}, at a ringed hole`);
      return html("div", { class: "explained" }, lead, html("small", { id }, worded(sentence(meaning))));
    });
  }

  /** Play waits for these buttons, so they must not be missed under a tall board. */
  bringIntoSight() {
    const [first, focused] = [this.element.querySelector("button"), document.activeElement];
    if (!first || focused instanceof HTMLTextAreaElement) return;
    const hasHoleToPlay = this.stage.board.playable.size > 0;
    if (!hasHoleToPlay && this.stage.holder.contains(focused)) first.focus({ preventScroll: true });
    if (!hasHoleToPlay) this.element.scrollIntoView({ block: "nearest" });
  }

  /** @param {number} place */
  pick(place) {
    if (!this.view || this.view.chance) return;
    const { board } = this.stage;
    const moves = this.view.moves.filter((move) => move.place === place);
    this.place = place;
    // A hole with no move is tried all the same, so that the rules can say why not.
    if (moves.length < 2) return this.play(moves[0]?.name ?? board.spots[place].name);
    if (this.view.to_lay_out > 0) {
      const wanted = Math.max(1, this.handful.valueAsNumber || 1);
      return this.play((moves.findLast(({ seeds }) => seeds <= wanted) ?? moves[0]).name);
    }
    board.flag("chosen", [place]);
    const cancel = button("Cancel", () => this.cancel(), { class: "quiet" });
    fill(this.element, [html("span", {}, `From ${board.names[place]}:`), ...this.controls(moves), cancel]);
    /** @type {HTMLElement | null} */ (this.element.querySelector("input, button"))?.focus();
    this.element.scrollIntoView({ block: "nearest" });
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
