// Writes what an audit offers into the ruleset's unsaved text, and offers to take it back.

import { button, html, worded } from "../dom.js";
import { address } from "../route.js";
import { Refusal, call } from "../transport/transport.js";

/** @import { Answer, Inspection } from "../types.js" */
/** @import { Workspace } from "./workspace.js" */

/**
 * @param {Workspace} workspace
 * @param {string} basis The text that the change was worked out from.
 * @param {Parameters<Workspace["draft"]["amend"]>} change
 */
function amend({ draft }, basis, ...change) {
  // A second click, or another tab, has got there first, and the audit is about to run again.
  if (draft.text !== basis) throw new Refusal("the ruleset has just changed, so nothing was written");
  draft.amend(...change);
}

/**
 * @param {Workspace} workspace
 * @param {Answer} answer
 */
export async function writeAnswer(workspace, { line, block, replaces }) {
  const basis = workspace.text;
  /** @type {{text: string, line: number}} */
  const written = await call("write-answer", { subject: workspace.subject(), line, block, replaces });
  const summary = `\`${line}\` has been written ${block ? `in \`${block}\`` : "in the ruleset"}, and tagged as the editor's.`;
  amend(workspace, basis, written.text, summary, written.line);
}

/**
 * @param {Workspace} workspace
 * @param {string} reading A whole `reading` block.
 */
export async function keepReading(workspace, reading) {
  const [basis, before] = [workspace.text, `${workspace.text.trimEnd()}\n\n`];
  const text = `${before}${reading}\n`;
  /** @type {Inspection} */
  const { diagnostics } = await call("inspect", workspace.subject(text));
  const mistake = diagnostics.find(({ severity }) => severity === "error");
  if (mistake) throw new Refusal(`these readings cannot simply be added to this file: ${mistake.message}`);
  amend(workspace, basis, text, "The readings have been added, and can be chosen above.", before.split("\n").length);
}

/**
 * Tells of the latest amendment, for as long as it is the latest change.
 * @param {Workspace} workspace
 */
export function amendmentNotice({ draft, route: { game, choices } }) {
  const { amendment } = draft;
  if (!amendment || !draft.isEdited) return null;
  const href = address({ view: "edit", game, choices, line: String(amendment.line) });
  const actions = [html("a", { href }, "See it in the editor"), " ", button("Undo", () => draft.undoAmendment())];
  return html(
    "p",
    { class: "notice warm amendment", role: "status" },
    worded(amendment.summary),
    " It is not saved yet. ",
    actions,
  );
}
