// The rules that recorded play allows, each candidate of which can be opened as a ruleset.

import { button, fill, html, writtenReport } from "../dom.js";
import { Draft, folderOf } from "../owners/draft.js";
import { Study } from "../owners/study.js";
import { address, go, refresh } from "../route.js";
import { Evidence } from "./evidence.js";
import { obstacleNotice } from "./heading.js";
import { effortField, pageSaver, studyPanel } from "./studies.js";

/** @import { FitResult } from "../types.js" */

const PURPOSE =
  "A source may print a game and leave out its rules. A fit keeps every line of this ruleset, and searches for the " +
  "rest until its examples and your records come out as they are written.";

/**
 * @param {import("./workspace.js").Workspace} workspace
 * @param {HTMLElement} into
 */
export async function fit(workspace, into) {
  const { inspection, signal, stem } = workspace;
  const { game, choices } = workspace.route;
  workspace.onInspected(refresh);
  if (!inspection.compiles) return fill(into, [obstacleNotice(inspection.obstacle ?? "")]);
  const study = await Study.of("fit", [game, choices]);
  const evidence = await Evidence.of(workspace, "A board after each move helps far more than the moves alone.");
  const { element: efforts, effort } = effortField(study, 1);
  const basis = () => JSON.stringify([inspection.digest, evidence.files]);
  const restart = () =>
    study.start({
      title: `Fit of ${inspection.title}`,
      address: address({ view: "fit", game, choices }),
      request: { subject: workspace.subject(), records: evidence.files, effort: effort() },
      basis: basis(),
    });
  const open = async (/** @type {string} */ text) =>
    go({ view: "edit", game: await Draft.keepApart(text, `${folderOf(game)}${stem}-fitted`) });
  const render = (/** @type {FitResult} */ { report, embedded, page }) => {
    const written = writtenReport(embedded);
    // The candidates are the report's numbered sections.
    written.querySelectorAll(".numbered").forEach((section, index) => {
      const attributes = { class: "small", "aria-label": `Open as a ruleset: candidate ${index + 1}` };
      section.append(button("Open as a ruleset", () => open(report.candidates[index].ruleset), attributes));
    });
    return [
      written,
      pageSaver("the fit", `${stem}-fit`, page, "One page to print, with every line that was searched."),
    ];
  };
  const outdated = "The ruleset or the records have changed since this was run.";
  const panel = studyPanel(study, { signal, basis, restart, render, showsOutdated: true, outdated, watched: evidence });
  const controls = html("div", { class: "row controls" }, efforts, button("Fit rules", restart, { class: "primary" }));
  fill(into, [
    html("div", { class: "page" }, html("p", { class: "purpose" }, PURPOSE), evidence.element, controls, panel),
  ]);
}
