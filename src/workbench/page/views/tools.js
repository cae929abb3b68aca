// The workbench's table, with what can be made of the game on it: a record, a figure, an example, a link.

import { button, counted, dialog, download, field, html, messageOf, select, sentence } from "../dom.js";
import { refresh, remember } from "../route.js";
import { Table } from "../table/table.js";
import { Refusal, call } from "../transport/transport.js";
import { shareLink } from "./sharing.js";
import { filePicker, upload } from "./uploads.js";

/** @import { RecordedGame } from "../types.js" */
/** @import { Workspace } from "./workspace.js" */

/**
 * @param {Workspace} workspace
 * @param {import("../table/listing.js").Listing} listing
 * @param {(lines: string) => unknown} append Adds lines to the ruleset, and shows them in the editor.
 */
export function tableWithTools(workspace, listing, append = (lines) => amendAndEdit(workspace, lines)) {
  const table = new Table({
    match: workspace.match,
    signal: workspace.signal,
    subject: () => workspace.subject(workspace.playableText),
    // While the text has mistakes, the board keeps to earlier rules, whose lines are not these.
    light: (now, earlier) => (workspace.inspection.obstacle ? listing.light(null, []) : listing.light(now, earlier)),
  });
  /** A refusal is shown under the board, and stays there until the next move. */
  const attempt = (/** @type {Promise<unknown>} */ work) =>
    work.catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      tell(table, messageOf(error), true);
    });
  table.tools.append(
    button("Figure", () => attempt(figure(workspace, table))),
    button("Save record", () => attempt(saveRecord(workspace, table))),
    ...filePicker("Load record", { "aria-label": "Record to load" }, ([file]) => attempt(loadRecord(table, file))),
    button("Make an example", () => attempt(makeExample(workspace, table, append))),
    button("Share a link", () => attempt(shareLink(workspace, table.subject()))),
  );
  return table;
}

/**
 * @param {Table} table
 * @param {string} text
 * @param {boolean} isError
 */
function tell(table, text, isError) {
  table.match.update({ notice: { text, isError } });
  table.showNotice();
}

/**
 * Saves the whole game, with any moves that have been taken back.
 * @param {Workspace} workspace
 * @param {Table} table
 */
async function saveRecord(workspace, table) {
  const { position, moves } = table.match.game;
  /** @type {{text: string, moves: number}} */
  const record = await call("write-record", { subject: table.subject(), position, moves });
  download(`${workspace.stem}-game.txt`, "text/plain", record.text);
  if (record.moves === moves.length) return;
  tell(table, `The record stops after ${counted(record.moves, "move")}, since these rules refuse the next.`, true);
}

/**
 * @param {Table} table
 * @param {File} picked
 */
async function loadRecord(table, picked) {
  const file = await upload(picked);
  /** @type {(index: number) => Promise<RecordedGame>} */
  const read = (index) => call("read-record", { subject: table.subject(), file, index });
  const first = await read(0);
  if (first.games === 1) return openRecord(table, first);
  const number = html("input", { type: "number", min: 1, max: first.games, value: 1, required: true });
  dialog(`${file.name} holds ${first.games} games`, [field("Game number", number)], "Load", async () =>
    openRecord(table, await read(number.valueAsNumber - 1)),
  );
}

/**
 * @param {Table} table
 * @param {RecordedGame} record
 */
function openRecord(table, { position, moves, choices, trouble, other_rules }) {
  if (!moves.length && (trouble || !position)) {
    throw new Refusal(`nothing was loaded: ${trouble ?? "the file holds no moves"}`);
  }
  const remarks = [
    trouble && `the record was loaded only as far as move ${moves.length}`,
    trouble,
    choices !== null &&
      `the record was saved under ${choices ? `\`${choices}\`` : "the defaults"}, which the board now uses`,
    other_rules,
  ].flatMap((remark) => (remark ? sentence(remark) : []));
  const notice = remarks.length ? { text: remarks.join(" "), isError: Boolean(trouble) } : null;
  const rules = choices === null ? table.match.game : { choices, patch: "" };
  return table.open({ ...rules, position, moves }, { isHeld: true, notice });
}

/**
 * @param {Workspace} workspace
 * @param {Table} table
 */
async function figure(workspace, table) {
  const [subject, { line }] = [table.subject(), table.match];
  const proof = html("div", { class: "proof", tabindex: 0 });
  let drawing = "";
  const draw = async (/** @type {string} */ kind) => {
    try {
      drawing = await call("figure", { subject, ...line, laps: kind === "laps" });
      proof.replaceChildren(
        html("img", { alt: "The figure", src: `data:image/svg+xml,${encodeURIComponent(drawing)}` }),
      );
    } catch (error) {
      drawing = "";
      proof.replaceChildren(html("p", { class: "notice error" }, messageOf(error)));
    }
  };
  const kinds = [["position", "this position"], ...(line.moves.length ? [["laps", "the last move, lap by lap"]] : [])];
  await draw("position");
  dialog("Figure", [field("Show", select(kinds, "position", draw)), proof], "Save as SVG", () => {
    if (!drawing) throw new Refusal("there is no figure to save");
    download(`${workspace.stem}.svg`, "image/svg+xml", drawing);
  });
}

/**
 * @param {Workspace} workspace
 * @param {Table} table
 * @param {(lines: string) => unknown} append
 */
async function makeExample(workspace, table, append) {
  /** @type {string} */
  const example = await call("example", { subject: table.subject(), ...table.match.line });
  if (workspace.signal.aborted) amendAndEdit(workspace, example.trimEnd());
  else append(example.trimEnd());
}

/**
 * @param {Workspace} workspace
 * @param {string} lines
 */
function amendAndEdit({ draft, signal }, lines) {
  const before = `${draft.text.trimEnd()}\n\n`;
  const line = before.split("\n").length;
  draft.amend(`${before}${lines}\n`, "An example has been added.", line);
  if (signal.aborted) return;
  remember({ view: "edit", line: String(line) });
  refresh();
}
