// Sets a position up by putting seeds in holes, or by typing it.
//
// The text is the position, and the match keeps it. A click changes the text only once that has been read, so it
// never writes over what was typed.

import { announce, button, counted, field, fill, form, html, messageOf, select, worded } from "../dom.js";
import { Refusal, call } from "../transport/transport.js";

/** @import { Scene } from "../types.js" */

const TYPING_MILLISECONDS = 300;
const STEPS = [
  ["1", "adds a seed"],
  ["-1", "takes a seed"],
];

export class Setup {
  /** @param {import("./table.js").Table} table */
  constructor(table) {
    this.table = table;
    /** @type {string | null} The text that the board shows. */
    this.shown = null;
    /** @type {string[]} Marks and registers, which are carried over as they are written. */
    this.rest = [];
    /** @type {Promise<unknown>} Clicks take effect in their order. */
    this.queue = Promise.resolve();
    this.step = select(STEPS, "1");
    this.mover = select([], "", (mover) => this.alter(() => (this.mover.value = mover)));
    this.text = html("input", { class: "wide", autocomplete: "off", spellcheck: "false", required: true });
    this.trouble = html("p", { class: "notice error", role: "alert", hidden: true });
    let timer = 0;
    this.text.addEventListener("input", () => {
      this.keep(this.text.value);
      clearTimeout(timer);
      timer = setTimeout(() => this.read().catch(() => {}), TYPING_MILLISECONDS);
    });
    this.element = form(
      () => this.finish(),
      { class: "setup", hidden: true },
      html(
        "div",
        { class: "row" },
        field("A click", this.step),
        field("To move", this.mover),
        button("Empty the board", () => this.clear()),
      ),
      html(
        "div",
        { class: "row" },
        field("Position", this.text),
        html("button", { class: "primary" }, "Play from here"),
        button("Cancel", () => this.close(() => table.show())),
      ),
      this.trouble,
    );
  }

  get isOpen() {
    return Boolean(this.table.match.state.setup?.isOpen);
  }

  /** @param {string} text */
  keep(text) {
    this.table.match.update({ setup: { text, isOpen: true } });
  }

  /** Starts from a position that was left unfinished, or else from the one on the board. */
  async begin() {
    const { played, match, stage } = this.table;
    if (!played) return;
    const parts = played.view.position.split(" ").filter((part) => !/^(turn|move|game)\./.test(part));
    this.keep(match.state.setup?.text ?? parts.join(" "));
    await this.table.show({ known: played });
    stage.board.focus(0);
  }

  show() {
    const { played, match, stage, chooser, element } = this.table;
    chooser.withdraw();
    for (const kind of ["origin", "taken", "here"]) stage.board.flag(kind, []);
    stage.status.textContent = "Set up a position.";
    stage.say("Choose a hole to add a seed. Shift, or the minus key, takes one away.");
    fill(this.mover, played?.seats.map(({ word, name }) => html("option", { value: word }, name)) ?? []);
    if (this.text.value !== match.state.setup?.text) this.text.value = match.state.setup?.text ?? "";
    element.classList.add("setting-up");
    [this.element.hidden, this.shown] = [false, null];
    this.inTurn(() => this.read());
  }

  /** @param {() => unknown} then */
  close(then) {
    if (this.element.contains(document.activeElement)) this.table.stage.board.focus(0);
    this.table.match.update({ setup: null });
    this.table.element.classList.remove("setting-up");
    this.element.hidden = this.trouble.hidden = true;
    return then();
  }

  /**
   * Runs a task after those before it, and shows why if it is refused.
   * @param {() => Promise<unknown>} task
   */
  inTurn(task) {
    this.queue = this.queue.then(async () => {
      try {
        this.element.setAttribute("aria-busy", "true");
        if (this.isOpen) await task();
      } catch (error) {
        if (error instanceof Refusal) fill(this.trouble, worded(messageOf(error))).hidden = false;
        else reportError(error);
      } finally {
        this.element.removeAttribute("aria-busy");
      }
    });
  }

  /** Puts the text's position on the board, or refuses it. */
  async read() {
    while (this.isOpen && this.text.value !== this.shown) {
      const text = this.text.value;
      /** @type {Scene & {position: string}} */
      const written = await call("read-position", { subject: this.table.subject(), position: text });
      if (!this.isOpen || text !== this.text.value || text === this.shown) continue;
      const [, , mover, ...rest] = written.position.split(" ");
      [this.shown, this.mover.value, this.rest] = [text, mover, rest.filter((part) => !part.startsWith("extra."))];
      this.table.stage.board.show(written);
    }
    this.trouble.hidden = true;
  }

  /** @param {() => void} change Changes the board, which is then written as the text. */
  alter(change) {
    this.inTurn(async () => {
      await this.read();
      if (!this.isOpen) return;
      change();
      this.write();
    });
  }

  /** It needs no reading, so it is also the way out of a text that cannot be read. */
  clear() {
    this.inTurn(async () => {
      const { board } = this.table.stage;
      board.show({ seeds: board.seeds.map(() => 0), badges: [], hand: 0, here: null, racers: [] });
      [this.rest, this.trouble.hidden] = [[], true];
      this.write();
    });
  }

  /**
   * @param {number} place
   * @param {MouseEvent | KeyboardEvent} event
   */
  pick(place, event) {
    const key = event instanceof KeyboardEvent ? event.key : "";
    const step = key === "+" ? 1 : key === "-" || event.shiftKey ? -1 : Number(this.step.value);
    this.alter(() => {
      const { board } = this.table.stage;
      board.set(place, Math.max(0, board.seeds[place] + step));
      announce(counted(board.seeds[place], "seed"));
    });
  }

  write() {
    const { played, stage } = this.table;
    if (!played) return;
    const { rows, columns, seats } = played;
    const { seeds } = stage.board;
    const lines = Array.from({ length: rows }, (_, row) => seeds.slice(row * columns, (row + 1) * columns).join(","));
    const extra = seeds.slice(rows * columns, -seats.length);
    const parts = [lines.join("/"), seeds.slice(-seats.length).join(","), this.mover.value];
    this.text.value = [...parts, ...(extra.length ? [`extra.holes=${extra.join(",")}`] : []), ...this.rest].join(" ");
    this.keep((this.shown = this.text.value));
  }

  finish() {
    this.inTurn(async () => {
      const { table } = this;
      const line = { position: this.text.value.trim(), moves: [] };
      const played = await table.tryLine(line);
      if (played instanceof Refusal) throw played;
      if (!table.signal.aborted) await this.close(() => table.open({ ...table.match.game, ...line }));
    });
  }
}
