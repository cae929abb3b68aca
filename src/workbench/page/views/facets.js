// The ways to narrow and to group the catalogue, and its search.

import { counted } from "../dom.js";

/** @import { Card } from "../types.js" */

/**
 * @typedef {object} Facet
 * @property {Record<string, (card: Card) => string[]>} lists The values that it offers, under their headings.
 * @property {(card: Card) => string[]} [shelves] Where a card stands when the catalogue is grouped by it.
 * @property {(value: string) => number} [rank] Orders its values, before the alphabet does.
 */

/** @type {[string, number][]} Each period with the year after its last. */
const PERIODS = [
  ["Before 1800", 1800],
  ["1800 to 1899", 1900],
  ["1900 to 1924", 1925],
  ["1925 to 1949", 1950],
  ["1950 to 1974", 1975],
  ["1975 to 1999", 2000],
  ["2000 or later", Infinity],
];
/** Parts of Africa, with their countries as the United Nations' statistics group them. */
const PARTS = Object.entries({
  "West Africa":
    "Benin, Burkina Faso, Cabo Verde, Cape Verde, Côte d'Ivoire, Ivory Coast, Gambia, Ghana, Guinea, Guinea-Bissau, Liberia, Mali, Mauritania, Niger, Nigeria, Senegal, Sierra Leone, Togo",
  "North Africa": "Algeria, Egypt, Libya, Morocco, Sudan, Tunisia, Western Sahara",
  "Central Africa":
    "Angola, Cameroon, Central African Republic, Chad, Congo, Democratic Republic of the Congo, Equatorial Guinea, Gabon, Republic of the Congo, São Tomé and Príncipe",
  "East Africa":
    "Burundi, Comoros, Djibouti, Eritrea, Ethiopia, Kenya, Madagascar, Malawi, Mauritius, Mozambique, Rwanda, Seychelles, Somalia, South Sudan, Tanzania, Uganda, Zambia, Zimbabwe",
  "Southern Africa": "Botswana, Eswatini, Lesotho, Namibia, South Africa",
});
/** `before 1930` or `after 1930` in a search. */
const YEAR_LIMIT = /\b(before|after)\s+(\d{3,4})\b/gi;
const NUMBERS = ["zero", "one", "two", "three", "four", "five", "six"];
export const UNKNOWN = "Not given";

/** @param {Card} card */
const period = ({ year }) =>
  year === null
    ? []
    : PERIODS.filter(([, end]) => year < end)
        .slice(0, 1)
        .map(([name]) => name);
/** @param {Card} card */
const parts = ({ countries }) =>
  PARTS.filter(([, all]) => all.split(", ").some((one) => countries?.includes(one))).map(([name]) => name);
/** @param {Card} card */
const rows = ({ rows, mechanics }) =>
  mechanics.includes("circle") ? ["A circle"] : rows ? [counted(rows, "row")] : [];
/** @param {Card} card */
const size = ({ shape }) => (shape ? [shape] : []);
/** @param {Card} card */
const family = ({ family }) => (family ? [family] : []);

/** @type {Record<string, Facet>} */
export const FACETS = {
  Place: {
    lists: {
      Continents: (card) => card.continents ?? [],
      "Parts of Africa": parts,
      Countries: (card) => card.countries ?? [],
    },
    shelves: (card) => card.countries ?? card.continents ?? [],
  },
  Date: {
    lists: { Recorded: period },
    shelves: period,
    rank: (value) => PERIODS.findIndex(([name]) => name === value),
  },
  Board: { lists: { Rows: rows, Sizes: size }, shelves: size },
  Family: { lists: { "By how seeds are sown": family }, shelves: family },
  Rule: { lists: { Mechanics: (card) => card.mechanics } },
};

/**
 * Each value once, in the facet's order.
 * @param {Facet} facet
 * @param {string[]} values
 */
export function ordered({ rank = () => 0 }, values) {
  /** @type {(one: string, other: string) => number} */
  const compare = (one, other) =>
    Number(one === UNKNOWN) - Number(other === UNKNOWN) ||
    rank(one) - rank(other) ||
    one.localeCompare(other, "en", { numeric: true });
  return [...new Set(values)].sort(compare);
}

/**
 * A text as plain words, in which `4 × 8` is `4x8` and `four rows` is `4row`.
 * @param {string} text
 */
function wordsOf(text) {
  const plain = text
    .normalize("NFD")
    .replace(/[\p{M}'’]/gu, "")
    .toLowerCase();
  return plain
    .replace(/(\d+)\s*(?:[x×*]|by)\s*(\d+)/g, "$1x$2")
    .replace(
      /\b(\d|one|two|three|four|five|six)[\s-]*(?:row|rank)s?\b/g,
      (_, number) => `${NUMBERS.includes(number) ? NUMBERS.indexOf(number) : number}row`,
    )
    .split(/[^\p{L}\p{N}]+/u)
    .filter(Boolean);
}

/** @type {WeakMap<Card, string>} */
const texts = new WeakMap();

/** @param {Card} card */
function textOf(card) {
  const { game, title, aliases, region, date, sources } = card;
  const valued = () =>
    Object.entries(FACETS).flatMap(([name, { lists }]) =>
      name === "Date" ? [] : Object.values(lists).flatMap((of) => of(card)),
    );
  const text =
    texts.get(card) ??
    ` ${wordsOf([game, title, ...aliases, region, date, ...sources, ...valued()].join("; ")).join(" ")} `;
  texts.set(card, text);
  return text;
}

/**
 * The cards that have all these words. Part of a word serves only if no card has a word that begins so,
 * since Mali is no part of Somalia.
 * @param {Card[]} cards
 * @param {string} query
 */
export function search(cards, query) {
  const wanted = wordsOf(query.replace(YEAR_LIMIT, "")).map((word) => {
    // A board of 2 × 1 is not one of 2 × 12.
    if (/^\d+x\d+$/.test(word)) return ` ${word} `;
    return cards.some((card) => textOf(card).includes(` ${word}`)) ? ` ${word}` : word;
  });
  const limits = [...query.toLowerCase().matchAll(YEAR_LIMIT)];
  const isInTime = (/** @type {Card} */ { year }) =>
    limits.every(
      ([, side, limit]) => year !== null && (side === "before" ? year < Number(limit) : year > Number(limit)),
    );
  return cards.filter((card) => isInTime(card) && wanted.every((word) => textOf(card).includes(word)));
}
