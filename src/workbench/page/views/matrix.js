// Each combination of readings, held against the evidence.

import { counted, html } from "../dom.js";

/** @import { Matrix } from "../types.js" */

const SIGNS = { confirmed: "✓", refuted: "✗", undecided: "?" };

/**
 * Rows are named by how they differ from the first, and evidence that holds in every row has no column,
 * so that the table fits a phone.
 * @param {Matrix} matrix
 */
export function matrixSection({ axes, combinations, sampled, evidence, rows }) {
  const telling = [...evidence.keys()].filter((at) => rows.some(({ cells }) => cells[at].verdict !== "confirmed"));
  /** @type {(option: string, axis: number) => string} */
  const named = (option, axis) => (option.includes("=") ? option : `${axes[axis]}: ${option}`);
  const body = rows.map(({ options, excluded, cells }, index) => {
    const changes = options.flatMap((option, axis) => (option === rows[0].options[axis] ? [] : named(option, axis)));
    const signs = telling
      .map((at) => cells[at])
      .map(({ verdict, message }) =>
        html(
          "td",
          { class: verdict, title: message },
          html("span", { "aria-hidden": "true" }, SIGNS[verdict]),
          html("span", { class: "unseen" }, `${verdict}. ${message}`),
        ),
      );
    return html(
      "tr",
      { class: excluded && "excluded" },
      html("td", { class: excluded ? "refuted" : "confirmed" }, excluded ? "excluded" : "stands"),
      html("th", { scope: "row" }, index ? changes.map((change) => html("div", {}, change)) : "as audited"),
      signs,
    );
  });
  const head = ["Standing", "Reading", ...telling.map((at) => at + 1)].map((text) =>
    html("th", { scope: "col" }, text),
  );
  const table = html("table", { class: "matrix" }, html("thead", {}, html("tr", {}, head)), html("tbody", {}, body));
  const legend = evidence.map(({ kind, title, independent, set_aside }, at) => {
    const facts = [kind, set_aside ?? (independent && "from a source"), !telling.includes(at) && "holds under all"];
    return html("li", {}, title, " ", html("small", {}, `(${facts.filter(Boolean).join("; ")})`));
  });
  const extent = `${sampled ? `${rows.length} of ` : ""}${counted(combinations, "combination")} of readings, each tried against the evidence.`;
  return html(
    "section",
    {},
    html("h2", {}, "Readings and evidence"),
    html("p", { class: "lede" }, `${extent} As audited: ${rows[0]?.options.map(named).join("; ")}.`),
    html("div", { class: "scroller", tabindex: 0, role: "region", "aria-label": "Readings matrix" }, table),
    html("ol", { class: "legend" }, legend),
  );
}
