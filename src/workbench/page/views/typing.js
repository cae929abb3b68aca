// What the editor's text box does beyond a browser's own: it indents, and makes changes that Ctrl-Z takes back.

/** @import { TextEdit } from "../types.js" */

const INDENT = "  ";

/**
 * Changes the text as if it had been typed.
 * @param {HTMLTextAreaElement} input
 * @param {TextEdit} edit
 */
export function retype(input, { start, end, text }) {
  input.focus({ preventScroll: true });
  input.setSelectionRange(start, end);
  // The one way to insert text that the browser's own undo can take back.
  if (document.execCommand("insertText", false, text)) return;
  input.setRangeText(text, start, end, "end");
  input.dispatchEvent(new Event("input"));
}

/**
 * The indent of the line that opens the innermost block which is still open at the end of a text.
 * @param {string} text
 */
function openBlockIndent(text) {
  const indents = [];
  for (const line of text.split("\n")) {
    for (const [brace] of line.replace(/"[^"]*"|#.*/g, "").matchAll(/[{}]/g)) {
      if (brace === "{") indents.push(line.match(/^ */)?.[0] ?? "");
      else indents.pop();
    }
  }
  return indents.at(-1);
}

/**
 * A new line begins under the one above, and deeper after a brace. A closing brace goes back under its block.
 * @param {HTMLTextAreaElement} input
 * @param {KeyboardEvent} event
 */
export function indent(input, event) {
  const { value, selectionStart: start, selectionEnd: end } = input;
  const line = value.slice(0, start).replace(/^[^]*\n/, "");
  /** @type {TextEdit | null} */
  let edit = null;
  if (event.key === "Enter" && !event.ctrlKey && !event.metaKey) {
    const margin = (line.match(/^ */)?.[0] ?? "") + (openBlockIndent(line) === undefined ? "" : INDENT);
    if (margin) edit = { start, end, text: `\n${margin}` };
  } else if (event.key === "}" && /^ +$/.test(line)) {
    edit = { start: start - line.length, end, text: `${openBlockIndent(value.slice(0, start)) ?? ""}}` };
  }
  if (!edit) return;
  event.preventDefault();
  retype(input, edit);
}

/**
 * Lets Ctrl-Z undo a change that was made from another view, of which the browser knows nothing.
 * @param {import("../owners/draft.js").Draft} draft
 * @param {KeyboardEvent} event
 */
export function undoAmendment(draft, event) {
  const key = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
  const isRedo = key === "y" || (key === "z" && event.shiftKey);
  if (isRedo ? draft.redoAmendment() : key === "z" && draft.undoAmendment()) event.preventDefault();
}
