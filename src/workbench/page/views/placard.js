// What is said of a game in words, in the workbench and on a published page.

import { html, worded } from "../dom.js";

/** @import { Explanation, Inspection } from "../types.js" */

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

/** @param {Inspection} inspection */
export function sourcesNote({ sources }) {
  return note(
    "Sources",
    sources.map(({ name, text }) => html("li", {}, text, " ", html("code", {}, `@${name}`))),
  );
}

/** @param {[string, string[]]} rule */
function paragraph([text, caveats]) {
  return html("p", {}, worded(text), caveats.length > 0 && html("small", {}, ` ${caveats.join("; ")}`));
}

/** @param {Explanation} explanation */
export function rulesInEnglish({ sections }) {
  return sections.flatMap(({ title, sentences }) => [html("h2", {}, title), ...sentences.map(paragraph)]);
}
