// The top of a game's pages: its name, its views, and the choices that it is played under.

import { button, field, fill, html, select, sentence, worded } from "../dom.js";
import { Draft } from "../owners/draft.js";
import { NO_LINE, address, current, go } from "../route.js";
import { factsOf } from "./placard.js";

/** @import { Alternative } from "../types.js" */
/** @import { OpenRuleset, Workspace } from "./workspace.js" */

/** @type {Record<string, Record<string, string>>} Each tab's views, with their own labels where it has several. */
const TABS = {
  About: { about: "" },
  Play: { play: "" },
  Edit: { edit: "" },
  Audit: { audit: "Findings", sources: "Sources", fit: "Fit to play" },
  Compare: { compare: "Side by side", collate: "Collation", relatives: "Relatives" },
  Test: { balance: "Balance", snapshot: "Snapshot" },
};

/**
 * Whether a view may have a witness's line laid over the rules. The studies are of the ruleset as it is written.
 * @param {string} view
 */
export function takesPatch(view) {
  return ["about", "play", "edit", "compare"].includes(view);
}

/**
 * The choices with one set, or cleared if `value` is empty. A variant has no name.
 * @param {string} choices
 * @param {string} name
 * @param {string} value
 */
export function choose(choices, name, value) {
  // Readings belong to their variant, so another variant starts from its own defaults.
  if (!name) return value;
  const others = choices.split(",").filter((choice) => choice && !choice.startsWith(`${name}=`));
  return [...others, ...(value ? [`${name}=${value}`] : [])].join(",");
}

/**
 * A control for the variant, and one for each reading, choice and param.
 * @param {Alternative[]} alternatives
 * @param {string} choices
 * @param {(choices: string) => unknown} change
 * @param {string} prefix For ids, by which the focus is found again after a change.
 */
export function choiceFields(alternatives, choices, change, prefix) {
  const variants = alternatives.filter(({ kind }) => kind === "variant");
  const fields = alternatives
    .filter(({ kind }) => kind !== "variant")
    .map(({ kind, name, description, options, chosen }) => {
      const set = (/** @type {string} */ value) => change(choose(choices, name, value));
      // A number that the ruleset refuses stays in its field, to be corrected.
      const typed = choices
        .split(",")
        .find((choice) => choice.startsWith(`${name}=`))
        ?.slice(name.length + 1);
      const control =
        kind === "param"
          ? html("input", { type: "number", value: typed ?? chosen, change: (event) => set(event.target.value) })
          : select(
              options.map((option) => [option]),
              chosen ?? "",
              set,
            );
      return field(name, Object.assign(control, { id: `${prefix}-${name}`, title: description }));
    });
  if (variants.length) {
    const options = [["", "standard"], ...variants.map(({ name }) => [name])];
    const control = select(options, variants.find(({ chosen }) => chosen)?.name ?? "", change);
    fields.unshift(field("variant", Object.assign(control, { id: prefix })));
  }
  return fields;
}

/**
 * Tags that say where the text in use is not the text that is saved.
 * @param {OpenRuleset} ruleset
 */
export function draftTags({ draft, inspection }) {
  const unsaved = Draft.unsavedGames();
  const parents = inspection.files.slice(1).map(({ name, own }) => (own ? name : name.replace(/\.sow$/, "")));
  const tags = [
    !draft.stored ? "not saved in any file" : draft.isEdited && "unsaved changes",
    draft.isOvertaken && "the file has changed since",
    ...parents.filter((parent) => unsaved.includes(parent)).map((parent) => `without the unsaved changes to ${parent}`),
  ];
  return tags.flatMap((tag) => (tag ? [" ", html("span", { class: "tag warm" }, tag)] : []));
}

/**
 * @param {Workspace} workspace
 * @param {string} view
 */
export function heading(workspace, view) {
  const { game, choices, patch, audited } = workspace.route;
  const [element, tags] = [html("div", { class: "heading" }), html("span")];
  // The match keeps the moves, so these addresses need not. From a witness, Audit leads back to the audit that gave it.
  const href = (/** @type {string} */ name) =>
    address({
      view: name,
      game,
      ...(takesPatch(name) ? { choices, patch, audited } : { choices: audited ? audited.slice(1) : choices }),
    });
  const tabs = Object.entries(TABS).map(([label, views]) => {
    const [first] = Object.keys(views);
    return html("a", { id: `tab-${first}`, href: href(first), "aria-current": view in views && "true" }, label);
  });
  const subtabs = Object.entries(Object.values(TABS).find((views) => view in views) ?? {}).map(([name, label]) =>
    html("a", { id: `part-${name}`, href: href(name), "aria-current": name === view && "page" }, label),
  );
  const showTags = () => fill(tags, draftTags(workspace));
  const draw = () => {
    const { title, alternatives, compiles } = workspace.inspection;
    const facts = [...factsOf(workspace.inspection), workspace.draft.isFile && game].filter(Boolean);
    const change = (/** @type {string} */ choices) => go({ ...current(), choices, audited: "" });
    const extras = [
      patch && html("span", { class: "tag" }, "with ", html("code", {}, patch)),
      (patch || (choices && !compiles)) &&
        button("Use the defaults", () => go({ ...current(), choices: "", patch: "", audited: "" })),
    ];
    showTags();
    const fields = ["compare", "sources", "snapshot"].includes(view)
      ? []
      : [...choiceFields(alternatives, choices, change, "choice"), ...extras];
    fill(element, [
      html("div", { class: "titles" }, html("h1", {}, title), html("p", {}, facts.join(" · "), tags)),
      html(
        "div",
        { class: "bar" },
        html("nav", { class: "tabs", "aria-label": "Views" }, tabs),
        html("div", { class: "row" }, fields),
      ),
      subtabs.length > 1 && html("nav", { class: "subtabs", "aria-label": "Parts of this view" }, subtabs),
    ]);
  };
  workspace.onDraft(showTags);
  workspace.onInspected(draw);
  draw();
  return element;
}

/**
 * Says why the ruleset cannot be played.
 * @param {string} obstacle
 */
export function obstacleNotice(obstacle) {
  const editor = html("a", { href: address({ ...current(), view: "edit", ...NO_LINE }) }, "Open the editor");
  return html("p", { class: "notice" }, worded(sentence(obstacle)), " ", editor);
}
