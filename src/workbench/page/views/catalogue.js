// The games of the catalogue and of the folder, to browse and filter.

import { button, counted, field, fill, html, select } from "../dom.js";
import { Draft } from "../owners/draft.js";
import { address } from "../route.js";
import { thumbnail } from "../table/board.js";
import { call, greeting } from "../transport/transport.js";
import { openFiles, startOwn } from "./files.js";
import { filePicker } from "./uploads.js";

/** @import { Card } from "../types.js" */

/** The filters outlast a visit to a game. */
const wanted = { words: "", family: "", mechanic: "" };

/** @param {string} text */
const fold = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** @param {Card} card */
function matches({ game, title, aliases, region, shape, family, mechanics }) {
  const text = fold([game, title, ...aliases, region, shape, ...mechanics].join(" "));
  const hasWords = fold(wanted.words)
    .split(/\s+/)
    .every((word) => text.includes(word));
  return hasWords && ["", family].includes(wanted.family) && ["", ...mechanics].includes(wanted.mechanic);
}

/** @param {Card} card */
function tile({ game, title, region, own, shape, players, trouble, variants, readings, layout, seeds }) {
  const facts = [shape, players !== 2 && counted(players, "player"), variants && counted(variants, "variant")];
  facts.push(readings && `${counted(readings, "reading")} in doubt`);
  const picture = html("div", { class: "picture" }, layout ? thumbnail(layout, seeds) : html("span", {}, trouble));
  const href = address({ view: own ? "edit" : "about", game });
  const words = [
    html("h3", {}, title),
    html("p", {}, own ? game : region),
    html("p", { class: "facts" }, facts.filter(Boolean).join(" · ")),
  ];
  return html("li", {}, html("a", { class: "card", href, "data-game": game }, picture, words));
}

/** A list of every ruleset that has unsaved text, since one whose file has gone can be reached in no other way. */
async function unsavedTexts() {
  // Opening a draft finds out whether it still has a file, and may give it another name.
  for (const game of Draft.unsavedGames())
    await Draft.of(game)
      .open()
      .catch(() => {});
  const items = Draft.unsavedGames().map((game) => {
    const link = html("a", { href: address({ view: "edit", game }) }, game);
    return html("li", {}, link, !Draft.of(game).stored && html("small", {}, " has no file"));
  });
  return (
    items.length > 0 && html("section", { class: "unsaved" }, html("h2", {}, "Unsaved text"), html("ul", {}, items))
  );
}

/** @param {HTMLElement} into */
export async function catalogue(into) {
  /** @type {Card[]} */
  const cards = await call("catalogue");
  const unsaved = await unsavedTexts();
  const isInBrowser = greeting.folder === null;
  const tiles = new Map(cards.map((card) => [card, tile(card)]));
  const count = html("p", { class: "count", role: "status" });
  const shelves = html("div");
  const show = () => {
    const shown = cards.filter(matches);
    const shelf = (/** @type {string} */ title, /** @type {boolean} */ own) => {
      const items = shown.filter((card) => card.own === own).map((card) => tiles.get(card));
      return items.length > 0 && html("section", {}, html("h2", {}, title), html("ul", { class: "cards" }, items));
    };
    count.textContent =
      shown.length === cards.length ? counted(cards.length, "game") : `${shown.length} of ${cards.length} games`;
    const none = !shown.length && html("p", { class: "notice" }, "No game fits all of these.");
    const home = isInBrowser ? "In this browser" : `In your folder, ${greeting.folder}`;
    fill(shelves, [unsaved, shelf(home, true), shelf("The catalogue", false), none]);
  };
  /**
   * @param {"family" | "mechanic"} key
   * @param {string[]} values
   */
  const filter = (key, values) =>
    select(
      [
        ["", "any"],
        ...[...new Set(values)]
          .filter(Boolean)
          .sort()
          .map((value) => [value]),
      ],
      wanted[key],
      (value) => {
        wanted[key] = value;
        show();
      },
    );
  const search = html("input", {
    type: "search",
    class: "wide",
    value: wanted.words,
    placeholder: "a name, a place or a rule",
  });
  search.addEventListener("input", () => {
    wanted.words = search.value;
    show();
  });
  fill(into, [
    html(
      "div",
      { class: "welcome" },
      html("h1", {}, "Games of sowing"),
      html(
        "p",
        {},
        "Mancala games, each written as a short ruleset. Watch one play, question its sources, or change a rule and see what follows.",
      ),
    ),
    html(
      "div",
      { class: "row filters", role: "search" },
      field("Find", search),
      field(
        "Board",
        filter(
          "family",
          cards.map(({ family }) => family),
        ),
      ),
      field(
        "Rule",
        filter(
          "mechanic",
          cards.flatMap(({ mechanics }) => mechanics),
        ),
      ),
      count,
      isInBrowser && filePicker("Open files", { multiple: true, "aria-label": "Rulesets to open" }, openFiles),
      button("Write a new game", () => startOwn(null)),
    ),
    shelves,
  ]);
  show();
}
