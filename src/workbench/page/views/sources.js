// Each sentence of each source, beside the lines that rest on it.

import { fill, html } from "../dom.js";
import { address, refresh } from "../route.js";
import { packedLine } from "../table/listing.js";
import { tagRemark } from "./gloss.js";

/** @import { Child } from "../dom.js" */
/** @import { Citation, Tag } from "../types.js" */
/** @import { Workspace } from "./workspace.js" */
/** @typedef {Tag & {file: number}} PlacedTag */

/** Of a longer block, only the first line is shown. */
const BLOCK_LINES = 7;

/**
 * A tagged statement without its tag, with a link to its line.
 * @param {Workspace} workspace
 * @param {PlacedTag} tag
 */
function statement({ inspection, route: { game, choices } }, tag) {
  const { name, lines, tags } = inspection.files[tag.file];
  const isCut = tag.last - tag.first >= BLOCK_LINES || lines[tag.first - 1]?.some(([, text]) => text === "example");
  const inner = isCut ? [] : tags.filter(({ first }) => tag.first < first && first <= tag.last);
  // A line with a tag of its own stands beside the sentences that it names.
  const isOwn = (/** @type {number} */ number) => !inner.some(({ first, last }) => first <= number && number <= last);
  const margin = lines[tag.first - 1]?.[0]?.[1].match(/^ */)?.[0] ?? "";
  const shown = lines
    .slice(tag.first - 1, isCut ? tag.first : tag.last)
    .filter((_, index) => isOwn(tag.first + index))
    .map((tokens) => packedLine(tokens.map(([kind, text], at) => [kind, at ? text : text.replace(margin, "")])));
  for (const line of shown) line.querySelector(".remark")?.remove();
  if (isCut && tag.last > tag.first) shown[0]?.append("… }");
  const href = address({ view: "edit", game, choices, line: String(tag.first) });
  const place = tag.file ? `${name}, line ${tag.first}` : html("a", { href }, `line ${tag.first}`);
  const remark = tagRemark(tag);
  return html(
    "div",
    { class: "statement" },
    html("div", { class: "code" }, shown),
    html("small", {}, place),
    remark && html("small", {}, remark),
  );
}

/** @type {(words: Child[], lines: Child[], kind?: string | false) => HTMLElement} */
const pair = (words, lines, kind = false) => html("li", { class: kind }, html("p", {}, words), html("div", {}, lines));

/**
 * @param {Workspace} workspace
 * @param {Citation} source
 * @param {PlacedTag[]} tags Those that name it.
 */
function sourceSection(workspace, { name, text, sentences = [] }, tags) {
  const statements = (/** @type {PlacedTag[]} */ some) => some.map((tag) => statement(workspace, tag));
  const rows = sentences.map(({ number, text, rule }) => {
    const lines = statements(tags.filter((tag) => tag.sentences?.includes(number)));
    const none = html("small", {}, rule ? "No line rests on this sentence." : "It states no rule.");
    return pair([html("b", {}, number), " ", text], lines.length ? lines : [none], rule && !lines.length && "unused");
  });
  const rest = statements(tags.filter((tag) => !tag.sentences));
  if (rest.length) rows.push(pair([html("small", {}, "These lines name the source, but no sentence of it.")], rest));
  return html(
    "section",
    {},
    html("h2", {}, text || name, " ", html("code", {}, `@${name}`)),
    rows.length > 0 && html("ul", { class: "pairs" }, rows),
  );
}

/**
 * @param {Workspace} workspace
 * @param {HTMLElement} into
 */
export function sources(workspace, into) {
  const { sources, files } = workspace.inspection;
  workspace.onInspected(refresh);
  const tags = files.flatMap(({ tags }, file) => tags.map((tag) => ({ ...tag, file })));
  const sections = sources.map((source, index) =>
    sourceSection(
      workspace,
      source,
      tags.filter(({ cited }) => cited === index),
    ),
  );
  const editors = tags.filter(({ source }) => source === "editor").map((tag) => statement(workspace, tag));
  const supplied = pair([html("small", {}, "No source says these. Each has the editor's reason.")], editors);
  const advice = html(
    "p",
    { class: "notice" },
    "No source has numbered sentences. To see its words beside their lines, write ",
    html("code", {}, 'source book "Author, year" { 1 "The first sentence." }'),
    " and end a line with ",
    html("code", {}, "@book 1"),
    ".",
  );
  const parts = [
    !sources.some(({ sentences }) => sentences) && advice,
    ...sections,
    editors.length > 0 &&
      html("section", {}, html("h2", {}, "Supplied by the editor"), html("ul", { class: "pairs" }, supplied)),
  ];
  fill(into, [html("div", { class: "page sources" }, parts)]);
}
