// The audit of a ruleset, beside the records that it is held against and a simulation of its play.

import { fill, html } from "../dom.js";
import { Study } from "../owners/study.js";
import { address, refresh } from "../route.js";
import { amendmentNotice } from "./amendments.js";
import { Evidence } from "./evidence.js";
import { findingSections, standingSections } from "./findings.js";
import { obstacleNotice } from "./heading.js";
import { simulation } from "./simulation.js";
import { pageSaver, studyPanel } from "./studies.js";

/** @import { AuditResult } from "../types.js" */

/** How far down each audit was when its reader left it, as for a witness. */
const scrolled = new Map();

/**
 * @param {import("./workspace.js").Workspace} workspace
 * @param {HTMLElement} into
 */
export async function audit(workspace, into) {
  const { inspection, signal, route } = workspace;
  const { game, choices } = route;
  workspace.onInspected(refresh);
  if (!inspection.compiles) return fill(into, [obstacleNotice(inspection.obstacle ?? "")]);
  const [study, evidence] = await Promise.all([
    Study.of("audit", [game, choices]),
    Evidence.of(workspace, "Each game that you add is tried under every reading."),
  ]);
  if (signal.aborted) return;

  const basis = () => JSON.stringify([inspection.digest, evidence.files]);
  const restart = () =>
    study.start({
      title: `Audit of ${inspection.title}`,
      address: address({ view: "audit", game, choices }),
      request: { subject: workspace.subject(), records: evidence.files },
      basis: basis(),
    });
  // One that was stopped stays so, until the user runs it again or changes what it is of.
  if (!study.restsOn(basis())) restart();
  evidence.addEventListener("change", restart, { signal });

  const render = (/** @type {AuditResult} */ { report, appendix, field_sheet }) => [
    ...findingSections(workspace, report),
    pageSaver(
      "the appendix",
      `${workspace.stem}-appendix`,
      appendix,
      "This audit, with the rules in English and its boards.",
    ),
    pageSaver(
      "the field sheet",
      `${workspace.stem}-questions`,
      field_sheet,
      "Each open point as a question for a player.",
    ),
  ];
  const standing = html("div", { class: "standing" });
  const showStanding = () => {
    const result = study.restsOn(basis()) && study.run?.result;
    fill(standing, result ? standingSections(workspace, result.report) : []);
  };
  study.addEventListener("change", showStanding, { signal });
  showStanding();
  const plots = !inspection.obstacle && (await simulation(workspace));
  const findings = studyPanel(study, { signal, basis, restart, render });
  fill(into, [
    amendmentNotice(workspace),
    html("div", { class: "report" }, findings, html("div", {}, standing, evidence.element, plots)),
  ]);
  if (signal.aborted) return;
  scrollTo(0, study.isRunning ? 0 : (scrolled.get(study) ?? scrollY));
  signal.addEventListener("abort", () => scrolled.set(study, scrollY));
}
