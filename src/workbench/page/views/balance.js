// A designer's questions: whether the game is fair, whether it ends, whether skill pays, whether each rule matters.

import { button, field, fill, html, select, writtenReport } from "../dom.js";
import { Study } from "../owners/study.js";
import { address, refresh } from "../route.js";
import { obstacleNotice } from "./heading.js";
import { effortField, pageSaver, studyPanel } from "./studies.js";

/** @import { WrittenStudy } from "../types.js" */

const PURPOSE =
  "Is it fair? Does it end? Does skill pay, and does each rule matter? The computer plays many games to find out. " +
  "More effort gives stronger players and narrower ranges, and may take minutes.";

/**
 * @param {import("./workspace.js").Workspace} workspace
 * @param {HTMLElement} into
 */
export async function balance(workspace, into) {
  const { inspection, signal, stem } = workspace;
  const { game, choices } = workspace.route;
  workspace.onInspected(refresh);
  if (inspection.obstacle) return fill(into, [obstacleNotice(inspection.obstacle)]);
  const study = await Study.of("balance", [game, choices]);
  const { element: efforts, effort } = effortField(study, 0.1);
  const lengths = ["1000", "5000", "20000"].map((moves) => [moves, `${Number(moves).toLocaleString("en")} moves`]);
  const { max_moves = 1000 } = /** @type {{max_moves?: number}} */ (study.run?.request ?? {});
  const longest = select(lengths, String(max_moves));
  const basis = () => inspection.digest;
  const restart = () =>
    study.start({
      title: `Balance of ${inspection.title}`,
      address: address({ view: "balance", game, choices }),
      request: { subject: workspace.subject(), effort: effort(), max_moves: Number(longest.value) },
      basis: basis(),
    });
  const render = (/** @type {WrittenStudy} */ { embedded, page }) => [
    writtenReport(embedded),
    pageSaver("the report", `${stem}-balance`, page),
  ];
  const controls = html(
    "div",
    { class: "row controls" },
    efforts,
    field("Longest game", longest),
    button("Study the balance", restart, { class: "primary" }),
  );
  const panel = studyPanel(study, { signal, basis, restart, render, showsOutdated: true });
  fill(into, [html("div", { class: "page" }, html("p", { class: "purpose" }, PURPOSE), controls, panel)]);
}
