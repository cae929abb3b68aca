// What is said of a game in words, in the workbench and on a published page.

import { counted, html, worded } from "../dom.js";

/** @import { Citation, Explanation, Inspection } from "../types.js" */

/**
 * Where it is played, and its other names.
 * @param {Inspection} inspection
 */
export function factsOf({ region, aliases }) {
  return [region, aliases.length > 0 && `also ${aliases.slice(0, 4).join(", ")}`].filter(Boolean);
}

/**
 * @param {string} title
 * @param {HTMLElement[]} items
 */
export function note(title, items) {
  return items.length > 0 && html("section", {}, html("h2", {}, title), html("ul", {}, items));
}

/** @param {Citation} source */
function sourceItem({ name, text, sentences }) {
  const items = sentences?.map(({ number, text }) => html("li", { value: number }, text));
  const words =
    items && html("details", {}, html("summary", {}, counted(items.length, "sentence")), html("ol", {}, items));
  return html("li", {}, text, " ", html("code", {}, `@${name}`), words);
}

/** @param {Inspection} inspection */
export function sourcesNote({ sources }) {
  return note("Sources", sources.map(sourceItem));
}

/** @param {[string, string[]]} rule */
function paragraph([text, caveats]) {
  return html("p", {}, worded(text), caveats.length > 0 && html("small", {}, ` ${caveats.join("; ")}`));
}

/** @param {Explanation} explanation */
export function rulesInEnglish({ sections }) {
  return sections.flatMap(({ title, sentences }) => [html("h2", {}, title), ...sentences.map(paragraph)]);
}
