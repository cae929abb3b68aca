// A simulation's report, as plots.

import { counted, html, sentence } from "../dom.js";

/** @import { Interval, Simulation } from "../types.js" */

/** @param {number} share */
export function percent(share) {
  return share > 0 && share < 0.001 ? "under 0.1%" : `${(100 * share).toFixed(1)}%`;
}

/**
 * @template {HTMLElement} E
 * @param {E} element
 * @param {Record<string, number>} shares Lengths, as shares of the room that there is.
 */
function sized(element, shares) {
  for (const [property, share] of Object.entries(shares)) element.style.setProperty(property, `${100 * share}%`);
  return element;
}

/**
 * @param {string} title
 * @param {{label: string, count: number, interval?: Interval}[]} rows
 * @param {number} games
 */
function bars(title, rows, games) {
  const row = (/** @type {(typeof rows)[number]} */ { label, count, interval }) => {
    const whisker = interval && sized(html("i"), { left: interval.low, width: interval.high - interval.low });
    const range =
      interval && html("span", { class: "unseen" }, `, from ${percent(interval.low)} to ${percent(interval.high)}`);
    const bar = html("div", { class: "track" }, sized(html("b"), { width: count / games }), whisker);
    return html(
      "tr",
      {},
      html("th", { scope: "row" }, label),
      html("td", {}, bar),
      html("td", {}, percent(count / games), range),
    );
  };
  return html("table", { class: "bars" }, html("caption", {}, title), html("tbody", {}, rows.map(row)));
}

/** @param {NonNullable<Simulation["length"]>} length */
function histogram({ median, histogram }) {
  const tallest = Math.max(...histogram.map(({ games }) => games));
  const words = histogram.map(
    ({ from, to, games }) => `${from === to ? from : `${from} to ${to}`} moves: ${counted(games, "game")}`,
  );
  const columns = histogram.map(({ games }, index) =>
    sized(html("b", { title: words[index] }), { height: games / tallest }),
  );
  return html(
    "figure",
    {},
    html("figcaption", {}, `Length of a game: the median is ${counted(median, "move")}`),
    html("div", { class: "histogram", role: "img", "aria-label": words.join("; ") }, columns),
    html(
      "div",
      { class: "row spread axis", "aria-hidden": "true" },
      html("span", {}, histogram[0]?.from),
      html("span", {}, `${histogram.at(-1)?.to} moves`),
    ),
  );
}

/** @param {number} seat */
export function seatName(seat) {
  return ["South", "North"][seat] ?? `Player ${seat + 1}`;
}

/**
 * @param {Simulation} report
 * @param {string[]} players Who played from each seat.
 */
export function plots(report, players) {
  const { games, independent, wins, win_rates, draws, losses, no_result, unfinished, max_moves, endings, length } =
    report;
  const isMostlyRepeats = report.is_mostly_repeats;
  if (!games) return [html("p", { class: "lede" }, "No game was finished.")];
  const winners = wins.map((count, seat) => ({
    label: `${seatName(seat)} wins (${players[seat]})`,
    count,
    ...(isMostlyRepeats ? {} : { interval: win_rates[seat] }),
  }));
  const rest = Object.entries({
    Drawn: draws,
    Lost: losses,
    "No result": no_result,
    [`Unfinished after ${max_moves} moves`]: unfinished,
  });
  const others = rest.filter(([, count]) => count > 0).map(([label, count]) => ({ label, count }));
  const reasons = endings.map(({ reason, games }) => ({ label: sentence(reason).slice(0, -1), count: games }));
  const opening = report.random_opening ? ` that began with ${counted(report.random_opening, "random move")}` : "";
  const caveat = isMostlyRepeats ? `of which only ${independent} differ` : "with 95% intervals";
  return [
    bars(`Results of ${counted(games, "game")}${opening}, ${caveat}`, [...winners, ...others], games),
    length && histogram(length),
    reasons.length > 0 && bars("Why play stopped", reasons, games),
  ];
}
