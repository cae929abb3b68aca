// The audit of a ruleset, beside the records that it is held against and a simulation of its play.

import { button, download, fill, html } from "../dom.js";
import { Study } from "../owners/study.js";
import { address, refresh } from "../route.js";
import { Evidence } from "./evidence.js";
import { findingSections, standingSections } from "./findings.js";
import { obstacleNotice } from "./heading.js";
import { simulation } from "./simulation.js";
import { studyPanel } from "./studies.js";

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
  const [study, evidence] = await Promise.all([Study.of("audit", [game, choices]), Evidence.of(workspace)]);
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

  const render = (/** @type {AuditResult} */ { report, appendix }) => {
    const save = () => download(`${workspace.stem}-appendix.html`, "text/html", appendix);
    const purpose = html("small", {}, "This audit as one page to print, with the rules in English and its boards.");
    const saver = html("p", { class: "row appendix" }, button("Download the appendix", save), purpose);
    return [...findingSections(workspace, report), saver];
  };
  const standing = html("div", { class: "standing" });
  const showStanding = () => {
    const result = study.restsOn(basis()) && study.run?.result;
    fill(standing, result ? standingSections(workspace, result.report) : []);
  };
  study.addEventListener("change", showStanding, { signal });
  showStanding();
  const plots = !inspection.obstacle && (await simulation(workspace));
  const findings = studyPanel(study, { signal, basis, restart, render });
  fill(into, [html("div", { class: "report" }, findings, html("div", {}, standing, evidence.element, plots))]);
  if (signal.aborted) return;
  if (scrolled.has(study)) scrollTo(0, scrolled.get(study));
  signal.addEventListener("abort", () => scrolled.set(study, scrollY));
}
