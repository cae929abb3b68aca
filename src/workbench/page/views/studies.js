// Shows any study: its progress and a button to stop it, and then its result.

import { announce, button, download, field, fill, html, select, sentence, worded } from "../dom.js";
import { Study, roster } from "../owners/study.js";

/** @import { Child } from "../dom.js" */
/** @import { Run } from "../owners/study.js" */

/**
 * @param {Study} study
 * @param {AbortSignal} signal Aborted when the row is no longer shown.
 */
function progressRow(study, signal) {
  const stage = html("span");
  const bar = html("progress", { "aria-label": "Progress" });
  const advance = () => {
    const { stage: name = "", done = 0, total = 0 } = study.progress ?? {};
    stage.textContent = sentence(name || "starting").replace(/\.$/, "…");
    if (total > 0) bar.value = done / total;
    else bar.removeAttribute("value");
  };
  advance();
  study.addEventListener("progress", advance, { signal });
  const isStopping = study.run?.state === "stopping";
  const stop = button(isStopping ? "Stopping…" : "Stop", () => study.stop(), { "aria-disabled": String(isStopping) });
  return html("div", { class: "progress row" }, stage, bar, stop);
}

/**
 * An element that follows a study for as long as the view lasts.
 * @template T
 * @param {Study} study
 * @param {object} options
 * @param {AbortSignal} options.signal The view's.
 * @param {() => string} options.basis What the study would rest on if it were started now.
 * @param {() => unknown} options.restart
 * @param {(result: T, run: Run) => Child[]} options.render It is given partial results too.
 * @param {boolean} [options.showsOutdated] A result for earlier rules is still shown, under a warning.
 * @param {string} [options.outdated] That warning.
 * @param {EventTarget} [options.watched] Its `change` may change the basis.
 */
export function studyPanel(study, options) {
  const {
    signal,
    basis,
    restart,
    render,
    showsOutdated = false,
    outdated = "The rules have changed since this was run.",
  } = options;
  const element = html("div", { class: "study", "data-study": study.kind });
  let drawn = new AbortController();
  /** @type {(text: string, kind?: string) => HTMLElement} */
  const notice = (text, kind = "warm") =>
    html("p", { class: `notice ${kind}` }, worded(text), " ", button("Run it again", restart));
  const contents = (/** @type {Run} */ run) => {
    if (study.isRunning) return [progressRow(study, AbortSignal.any([signal, drawn.signal]))];
    const result = run.result === undefined ? [] : render(run.result, run);
    if (!study.restsOn(basis())) return [notice(outdated), ...(showsOutdated ? result : [])];
    if (run.state === "failed") return [notice(sentence(run.error ?? ""), "error")];
    const shortfall = result.length
      ? "Stopped early, so what it did not find shows little."
      : "Stopped with no result.";
    return [run.state === "stopped" && notice(shortfall), ...result];
  };
  const draw = () => {
    drawn.abort();
    drawn = new AbortController();
    element.dataset.state = study.run?.state ?? "new";
    fill(element, study.run ? contents(study.run) : []);
  };
  const changed = () => {
    draw();
    if (!study.isRunning) announce(`${study.run?.title}: ${study.run?.state}.`);
  };
  study.addEventListener("change", changed, { signal });
  options.watched?.addEventListener("change", draw, { signal });
  draw();
  return element;
}

/**
 * A button that downloads a page to print, and what the page is.
 * @param {string} what
 * @param {string} stem
 * @param {string} page
 * @param {string} purpose
 */
export function pageSaver(what, stem, page, purpose = "One page to print, which needs no other file.") {
  const save = () => download(`${stem}.html`, "text/html", page);
  return html("p", { class: "row saver" }, button(`Download ${what}`, save), html("small", {}, purpose));
}

/**
 * A field for how hard a study works. It begins at the effort of the latest run.
 * @param {Study} study
 * @param {number} usual
 */
export function effortField(study, usual) {
  const { effort = usual } = /** @type {{effort?: number}} */ (study.run?.request ?? {});
  const control = select(
    [
      ["0.1", "a quick look"],
      ["1", "usual"],
      ["10", "ten times as much"],
    ],
    String(effort),
  );
  return { element: field("Effort", control), effort: () => Number(control.value) };
}

/**
 * Keeps a list of every running study, so that each can be found and stopped from any view.
 * @param {HTMLElement} tray
 */
export function listRunningStudies(tray) {
  const [summary, list] = [html("summary"), html("ul")];
  let drawn = new AbortController();
  fill(tray, [summary, list]);
  roster.addEventListener("change", () => {
    drawn.abort();
    drawn = new AbortController();
    const running = Study.running();
    const item = (/** @type {Study} */ study) =>
      html("li", {}, html("a", { href: study.run?.address }, study.run?.title), progressRow(study, drawn.signal));
    summary.textContent = running.length === 1 ? "1 study running" : `${running.length} studies running`;
    fill(list, running.map(item));
    tray.hidden = running.length === 0;
    if (tray.hidden) tray.removeAttribute("open");
  });
}
