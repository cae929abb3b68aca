// A game's page in the catalogue: its board, its rules in plain English, its sources and its forms.

import { button, download, fill, html, sentence } from "../dom.js";
import { NO_LINE, address, current, refresh } from "../route.js";
import { holesAcross } from "../table/board.js";
import { Stage } from "../table/stage.js";
import { call } from "../transport/transport.js";
import { startOwn } from "./files.js";
import { choose, obstacleNotice } from "./heading.js";
import { note, rulesInEnglish, sourcesNote } from "./placard.js";
import { publish } from "./sharing.js";

/** @import { Alternative, Explanation, Played } from "../types.js" */
/** @import { Workspace } from "./workspace.js" */

/** @param {Alternative} alternative */
function alternativeItem({ kind, name, description, options, chosen }) {
  const route = current();
  /**
   * @param {string} label
   * @param {string} choices
   * @param {boolean} isChosen
   */
  const link = (label, choices, isChosen) =>
    html(
      "a",
      { class: "tag", href: address({ view: "about", game: route.game, choices }), "aria-current": isChosen && "true" },
      label,
    );
  if (kind === "variant") return html("li", {}, link(name, chosen ? "" : name, Boolean(chosen)), " ", description);
  const links = options.map((option) => link(option, choose(route.choices, name, option), option === chosen));
  const other = options.find((option) => option !== chosen) ?? "";
  const pair = {
    view: "compare",
    game: route.game,
    choices: route.choices,
    otherChoices: choose(route.choices, name, other),
  };
  const comparison = html("a", { href: address({ ...pair, other: route.game, watch: "search" }) }, "Where they part");
  return html("li", {}, description || name, html("div", { class: "row" }, links, comparison));
}

/**
 * @param {Workspace} workspace
 * @param {HTMLElement} into
 */
export async function about(workspace, into) {
  const { alternatives, obstacle, compiles } = workspace.inspection;
  const stage = new Stage();
  const rules = html("div", { class: "prose" });
  const uses = html("div");
  const of = (/** @type {string} */ wanted) => alternatives.filter(({ kind }) => kind === wanted).map(alternativeItem);
  const saveSheet = async () =>
    download(`${workspace.stem}-rules.html`, "text/html", await call("sheet", workspace.subject()));
  const actions = [
    !obstacle &&
      html("a", { class: "button primary", href: address({ ...current(), view: "play", ...NO_LINE }) }, "Play"),
    button("Start my own from this", () => startOwn(workspace)),
    compiles && button("Download the rules to print", saveSheet),
    !obstacle && button("Publish as a page", () => publish(workspace)),
  ];
  const aside = [
    sourcesNote(workspace.inspection),
    note("Variants", of("variant")),
    note("Readings in doubt", of("reading")),
    note("Played in more than one way", of("choice")),
    uses,
  ];
  fill(into, [
    html(
      "div",
      { class: "exhibit plinth" },
      obstacle ? obstacleNotice(obstacle) : [stage.holder, stage.key],
      html("div", { class: "row" }, actions),
    ),
    html("div", { class: "placard" }, rules, html("aside", {}, aside)),
  ]);
  workspace.onInspected(refresh);
  const subject = workspace.subject();
  if (!obstacle) {
    /** @type {Played} */
    const played = await call("play", { subject, across: holesAcross(stage.holder) });
    stage.show(played);
  }
  if (!compiles) return;
  /** @type {Explanation} */
  const explanation = await call("explain", subject);
  fill(rules, rulesInEnglish(explanation));
  fill(uses, [
    note(
      "Mechanics",
      explanation.mechanics.map(([name, meaning]) =>
        html("li", {}, html("span", { class: "tag" }, name), " ", sentence(meaning)),
      ),
    ),
  ]);
}
