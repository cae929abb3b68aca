// The review of a ruleset's snapshot: each edit that changes play, to be accepted by itself or left failing.

import { button, counted, dialog, download, fill, html, messageOf, sentence, worded } from "../dom.js";
import { Study } from "../owners/study.js";
import { address, refresh } from "../route.js";
import { Refusal, call, greeting } from "../transport/transport.js";
import { saveAs } from "./files.js";
import { obstacleNotice } from "./heading.js";
import { studyPanel } from "./studies.js";
import { filePicker, upload } from "./uploads.js";

/** @import { Child } from "../dom.js" */
/** @import { Change, Review, StoredSnapshot } from "../types.js" */
/** @import { Workspace } from "./workspace.js" */
/** @typedef {(label: string, keys: string[] | null, name?: string) => Child} Accepter Makes a button. `null` accepts all. */

const LARGEST_SNAPSHOT = 1 << 20;
const PURPOSE =
  "A snapshot records how a ruleset plays. After an edit, it says whether the game changed, and which edit changed it.";

/**
 * @param {Workspace} workspace
 * @param {Change} change
 * @param {Accepter} accepter
 */
function changeItem({ route: { game } }, change, accepter) {
  const { keys, title, line, was, now, summary } = change;
  const place = line && html("a", { href: address({ view: "edit", game, line: String(line) }) }, `line ${line}`);
  const boards = change.case.map((part) => html("pre", { tabindex: 0 }, part));
  return html(
    "li",
    { class: "change" },
    html(
      "div",
      { class: "row spread" },
      html("h2", {}, worded(title), " ", html("small", {}, place)),
      accepter("Accept", keys, `Accept ${title.replaceAll("`", "")}`),
    ),
    was.map((statement) => html("del", {}, statement)),
    now.map((statement) => html("ins", {}, statement)),
    html("p", {}, worded(summary)),
    boards.length > 0 && html("div", { class: "case" }, boards),
  );
}

/**
 * @param {Workspace} workspace
 * @param {Review} review
 * @param {string} path
 * @param {Accepter} accepter
 * @returns {Child[]}
 */
function findings(workspace, { status, fault, is_edited, failed_examples, changes }, path, accepter) {
  const verdict = (/** @type {string} */ text, /** @type {Child} */ action = null, kind = "") =>
    html("p", { class: `notice standing ${kind}` }, worded(text), " ", action);
  const editor = html("a", { href: address({ view: "edit", game: workspace.route.game }) }, "Open the editor");
  const titles = failed_examples.map((title) => `“${title}”`).join(", ");
  const examples = titles && verdict(`Nothing can be accepted while an example fails: ${titles}.`, editor, "error");
  const offer = /** @type {Accepter} */ (titles ? () => null : accepter);
  if (fault) return [verdict(sentence(fault), null, "error")];
  if (status === "fragment") return [verdict("A fragment cannot be played, so it has no snapshot.")];
  if (status === "missing") return [examples, verdict("There is no snapshot yet.", offer(`Write ${path}`, null))];
  if (changes.length === 0) {
    const reworded = "The rules were edited, but no change in play was found.";
    return [
      examples,
      is_edited
        ? verdict(reworded, offer("Store the new wording", null))
        : verdict(`The game plays as \`${path}\` has it.`),
    ];
  }
  return [
    examples,
    verdict(
      `The game no longer plays as \`${path}\` has it: ${counted(changes.length, "change")} to review.`,
      changes.length > 1 && offer("Accept all", null),
      "warm",
    ),
    html(
      "ol",
      { class: "changes" },
      changes.map((change) => changeItem(workspace, change, offer)),
    ),
  ];
}

/**
 * @param {Workspace} workspace
 * @param {HTMLElement} into
 */
export async function snapshot(workspace, into) {
  const { inspection, signal, draft, stem } = workspace;
  const { game } = workspace.route;
  const page = (/** @type {Child[]} */ ...parts) =>
    fill(into, [html("div", { class: "page" }, html("p", { class: "purpose" }, PURPOSE), parts)]);
  const { isEdited, isFile } = draft;
  workspace.onInspected(refresh);
  workspace.onDraft(() => (draft.isEdited !== isEdited || draft.isFile !== isFile) && refresh());
  if (!isFile)
    return page(
      html(
        "p",
        { class: "notice" },
        "It is kept beside a file of your own. ",
        button("Save a copy", () => saveAs(workspace)),
      ),
    );
  if (!inspection.compiles) return page(obstacleNotice(inspection.obstacle ?? ""));

  const [subject, study] = [workspace.subject(), await Study.of("review-snapshot", [game])];
  /** @type {StoredSnapshot} */
  let stored = await call("read-snapshot", { subject });
  if (signal.aborted) return;
  const basis = () => `${inspection.digest} ${stored.version}`;
  const restart = () =>
    study.start({
      title: `Review of ${stored.path}`,
      address: address({ view: "snapshot", game }),
      request: { subject },
      basis: basis(),
    });
  if (!study.restsOn(basis())) restart();

  const trouble = html("div", { role: "alert" });
  /** Changes the snapshot, and reviews it again if it is then another, whoever has changed it. */
  const change = async (/** @type {() => Promise<unknown>} */ work) => {
    if (into.hasAttribute("aria-busy")) return;
    into.setAttribute("aria-busy", "true");
    fill(trouble, [html("p", { class: "lede" }, "Writing the snapshot…")]);
    const refusal = await work().then(
      () => null,
      (error) => error,
    );
    fill(trouble, [refusal && html("p", { class: "notice error" }, worded(messageOf(refusal)))]);
    try {
      if (refusal && !(refusal instanceof Refusal)) throw refusal;
      stored = await call("read-snapshot", { subject });
      downloader.hidden = stored.text === null;
      if (!study.restsOn(basis())) await restart();
    } finally {
      into.removeAttribute("aria-busy");
    }
  };
  const render = (/** @type {Review} */ review) =>
    findings(workspace, review, stored.path, (label, keys, name) => {
      const accept = () => change(() => call("accept-snapshot", { subject, version: review.version, keys }));
      return !isEdited && button(label, accept, { "aria-label": name });
    });
  const take = async (/** @type {File[]} */ [picked]) => {
    const send = () =>
      change(async () =>
        call("import-snapshot", { subject, version: stored.version, file: await upload(picked, LARGEST_SNAPSHOT) }),
      );
    if (stored.text === null) return send();
    dialog(`Replace ${stored.path}?`, [html("p", {}, "Download it first if you want a copy.")], "Replace", send);
  };
  const save = async () =>
    (await draft.save()) || fill(trouble, [html("p", { class: "notice error" }, worded(sentence(draft.failure)))]);
  const downloader = button("Download the snapshot", () => download(`${stem}.snap`, "text/plain", stored.text ?? ""), {
    hidden: stored.text === null,
  });
  page(
    isEdited &&
      html(
        "p",
        { class: "notice warm" },
        "This review is of your unsaved text. Save it to accept anything. ",
        button("Save", save),
      ),
    trouble,
    studyPanel(study, { signal, basis, restart, render }),
    html(
      "p",
      { class: "row saver" },
      downloader,
      greeting.folder === null && filePicker("Open a snapshot", { "aria-label": "Snapshot to open" }, take),
    ),
  );
}
