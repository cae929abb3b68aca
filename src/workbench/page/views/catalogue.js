// The games of the catalogue and of the folder, to browse and filter.

import { button, counted, field, fill, html, select } from "../dom.js";
import { Draft } from "../owners/draft.js";
import { address } from "../route.js";
import { call, greeting } from "../transport/transport.js";
import { Cards } from "./cards.js";
import { FACETS, UNKNOWN, ordered, search } from "./facets.js";
import { openFiles, startOwn } from "./files.js";
import { filePicker } from "./uploads.js";

/** @import { Card } from "../types.js" */

/** @type {{words: string, grouping: string, values: Record<string, string>}} These outlast a visit to a game. */
const wanted = { words: "", grouping: "", values: {} };

/** @param {Card} card */
function passesFilters(card) {
  const has = (/** @type {[string, string]} */ [name, value]) =>
    Object.values(FACETS[name].lists).some((of) => of(card).includes(value));
  return Object.entries(wanted.values).every((filter) => !filter[1] || has(filter));
}

/**
 * A field that narrows the catalogue by one facet. Each value says how many games have it.
 * @param {string} name
 * @param {Card[]} cards
 * @param {() => void} show
 */
function filterField(name, cards, show) {
  const control = select([["", "any"]], "", (value) => {
    wanted.values[name] = value;
    show();
  });
  for (const [label, of] of Object.entries(FACETS[name].lists)) {
    const values = cards.flatMap(of);
    const option = (/** @type {string} */ value) =>
      html("option", { value }, `${value} (${values.filter((other) => other === value).length})`);
    control.append(html("optgroup", { label }, ordered(FACETS[name], values).map(option)));
  }
  control.value = wanted.values[name] ?? "";
  // The file that had this value may have gone.
  control.value = wanted.values[name] = control.value;
  return field(name, control);
}

/**
 * The catalogue's games under their headings.
 * @param {Card[]} cards
 * @returns {[string, Card[]][]}
 */
function grouped(cards) {
  const facet = FACETS[wanted.grouping];
  if (!facet) return [["The catalogue", cards]];
  const shelvesOf = (/** @type {Card} */ card) => (facet.shelves?.(card).length ? facet.shelves(card) : [UNKNOWN]);
  const sorted =
    wanted.grouping === "Date" ? cards.toSorted((one, other) => (one.year ?? 0) - (other.year ?? 0)) : cards;
  return ordered(facet, cards.flatMap(shelvesOf)).map((shelf) => [
    shelf,
    sorted.filter((card) => shelvesOf(card).includes(shelf)),
  ]);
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

/**
 * @param {HTMLElement} into
 * @param {AbortSignal} signal
 */
export async function catalogue(into, signal) {
  /** @type {Card[]} */
  const cards = await call("catalogue");
  const unsaved = await unsavedTexts();
  if (signal.aborted) return;
  const isInBrowser = greeting.folder === null;
  const [tiles, count, shelves] = [
    new Cards(signal),
    html("p", { class: "count", role: "status" }),
    html("div", { class: "shelves" }),
  ];
  const shelf = (/** @type {[string, Card[]]} */ [title, some]) =>
    some.length > 0 &&
    html(
      "section",
      {},
      html("h2", {}, title),
      html(
        "ul",
        { class: "cards" },
        some.map((card) => tiles.make(card)),
      ),
    );
  const show = () => {
    const shown = search(cards, wanted.words).filter(passesFilters);
    count.textContent =
      shown.length === cards.length ? counted(cards.length, "game") : `${shown.length} of ${cards.length} games`;
    const none = !shown.length && html("p", { class: "notice" }, "No game fits all of these.");
    const home = isInBrowser ? "In this browser" : `In your folder, ${greeting.folder}`;
    tiles.forget();
    fill(shelves, [
      unsaved,
      shelf([home, shown.filter(({ own }) => own)]),
      ...grouped(shown.filter(({ own }) => !own)).map(shelf),
      none,
    ]);
  };
  const words = html("input", {
    type: "search",
    class: "wide",
    value: wanted.words,
    placeholder: "a name, a place, an author, 4x8",
  });
  words.addEventListener("input", () => {
    wanted.words = words.value;
    show();
  });
  const groupings = Object.keys(FACETS).filter((name) => FACETS[name].shelves);
  const grouping = select(
    [["", "name"], ...groupings.map((name) => [name, name.toLowerCase()])],
    wanted.grouping,
    (name) => {
      wanted.grouping = name;
      show();
    },
  );
  const welcome =
    "Mancala games, each written as a short ruleset. Watch one play, question its sources, or change a rule and see what follows.";
  const actions = [
    isInBrowser && filePicker("Open files", { multiple: true, "aria-label": "Rulesets to open" }, openFiles),
    button("Write a new game", () => startOwn(null)),
  ];
  fill(into, [
    html("div", { class: "welcome" }, html("h1", {}, "Games of sowing"), html("p", {}, welcome)),
    html(
      "div",
      { class: "filters", role: "search" },
      html("div", { class: "row" }, field("Find", words), field("Arrange by", grouping), count, ...actions),
      html(
        "div",
        { class: "row facets" },
        Object.keys(FACETS).map((name) => filterField(name, cards, show)),
      ),
    ),
    shelves,
  ]);
  show();
}
