// The source's own words for the line that is pointed at, under a listing.

import { fill, html } from "../dom.js";

/** @import { Inspection, Lines, Tag } from "../types.js" */

/**
 * What a tag says besides its source: `implied: towards the player's right`.
 * @param {Tag} tag
 */
export function tagRemark({ implied, note }) {
  return [implied && "implied", note].filter(Boolean).join(": ");
}

/**
 * @param {Inspection} inspection
 * @param {Lines} lines
 */
function wordsFor({ files, sources }, { file, first }) {
  const tag = files[file]?.tags.findLast((tag) => tag.first <= first && first <= tag.last);
  if (!tag) return [`Line ${first} names no source.`];
  const source = sources[tag.cited ?? -1];
  const sentences = (source?.sentences ?? []).filter(({ number }) => tag.sentences?.includes(number));
  const quoted = sentences.map(({ number, text }) =>
    html("span", {}, html("b", {}, `${tag.source} ${number} `), html("q", {}, text), " "),
  );
  const whole = source ? `From ${source.text}. ` : "Supplied by the editor. ";
  return [...(quoted.length ? quoted : [whole]), tagRemark(tag) && html("i", {}, `(${tagRemark(tag)})`)];
}

/**
 * It is shown only if some source has numbered sentences.
 * @param {import("./workspace.js").Workspace} workspace
 * @param {import("../table/listing.js").Listing} listing
 */
export function gloss(workspace, listing) {
  const attributes = { class: "gloss", role: "note", "aria-label": "The source's words", tabindex: 0 };
  const element = html("p", attributes, "Choose a line to read the sentences that it rests on.");
  const showOrHide = () => (element.hidden = !workspace.inspection.sources.some(({ sentences }) => sentences));
  listing.addEventListener("point", (event) =>
    fill(element, wordsFor(workspace.inspection, /** @type {CustomEvent} */ (event).detail)),
  );
  workspace.onInspected(showOrHide);
  showOrHide();
  return element;
}
