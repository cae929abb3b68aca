// The moves of the game on the board, and the way back to earlier games.

import { button, counted, dialog, fill, html } from "../dom.js";

/** @import { Game } from "../owners/match.js" */

/** How many of an earlier game's last moves are shown, to know it by. */
const LAST_MOVES = 8;

/** @param {Game} game */
function describe({ choices, patch, position, moves }) {
  const under = [choices, patch].filter(Boolean).join(" with ");
  const facts = [
    counted(moves.length, "move"),
    position && "from a position that was set up",
    under && `under ${under}`,
  ];
  return facts.filter(Boolean).join(" ");
}

export class History {
  /** @param {import("./table.js").Table} table */
  constructor(table) {
    this.table = table;
    this.log = html("ol", { class: "log" });
    const { match } = table;
    this.back = button("Back to the game before", () => match.state.previous && this.reopen(match.state.previous));
    this.others = button("Earlier games", () => this.listEarlier(), { class: "earlier" });
  }

  draw() {
    const { match, played } = this.table;
    const hadFocus = this.log.contains(document.activeElement);
    const entries = match.game.moves.map((name, index) => {
      const mover = played?.log[index]?.player;
      const jump = button(name, () => this.table.step(index + 1), {
        class: mover === undefined ? "ahead" : `by-${mover % 2}`,
        "aria-current": index + 1 === match.at && "step",
      });
      const round = played?.log[index]?.round;
      return html("li", { class: Boolean(round) && "round-end" }, jump, round && html("small", {}, round));
    });
    const latest = entries[match.at - 1];
    fill(this.log, entries).scrollTop = latest?.offsetTop ?? 0;
    if (hadFocus) latest?.querySelector("button")?.focus();
    this.back.hidden = !match.state.previous;
    this.others.hidden = match.earlier.length === 0;
  }

  /** @param {Game} game */
  reopen(game) {
    const { match } = this.table;
    return this.table.open(game, { previous: match.game.moves.length > 0 ? match.game : null });
  }

  listEarlier() {
    const items = this.table.match.earlier.map((game) => {
      const ending = `${game.moves.length > LAST_MOVES ? "… " : ""}${game.moves.slice(-LAST_MOVES).join(" ")}`;
      const open = () => {
        element.close();
        return this.reopen(game);
      };
      return html("li", {}, button(describe(game), open, { class: "link" }), " ", html("code", {}, ending));
    });
    const element = dialog("Earlier games", [html("ul", { class: "games" }, items)]);
  }
}
