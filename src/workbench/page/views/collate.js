// Several accounts of a game side by side: where they agree, contradict each other, or are silent.

import { button, field, fill, html, messageOf, select, worded, writtenReport } from "../dom.js";
import { keep, recall } from "../owners/storage.js";
import { Study } from "../owners/study.js";
import { address, refresh, remember } from "../route.js";
import { Refusal, call, greeting } from "../transport/transport.js";
import { choiceFields, draftTags, obstacleNotice } from "./heading.js";
import { pageSaver, studyPanel } from "./studies.js";
import { OpenRuleset } from "./workspace.js";

/** @import { Card, WrittenStudy } from "../types.js" */
/** @typedef {{game: string, choices: string}} Account */

const MOST_OTHERS = 11;
const PURPOSE =
  "Set other accounts of this game beside it, point by point. They may be fragments. " +
  "To collate two readings of one file, add the file itself and choose the other reading.";

/** @type {Map<string, Account[]>} The lists for this visit, in case the browser keeps nothing. */
const lists = new Map();

/**
 * @param {Account} account
 * @param {AbortSignal} signal
 */
function opened(account, signal) {
  return new OpenRuleset({ ...account, patch: "" }, signal).load().catch((error) => {
    if (error instanceof Refusal) return error;
    throw error;
  });
}

/**
 * @param {import("./workspace.js").Workspace} workspace
 * @param {HTMLElement} into
 */
export async function collate(workspace, into) {
  const { inspection, signal, stem, route } = workspace;
  const { game, choices } = route;
  workspace.onInspected(refresh);
  if (!inspection.compiles) return fill(into, [obstacleNotice(inspection.obstacle ?? "")]);
  const key = `accounts:${greeting.key}:${game}`;
  const store = (/** @type {Account[]} */ accounts) => keep(key, lists.set(key, accounts.slice(-MOST_OTHERS)).get(key));
  const stored = () => /** @type {Account[]} */ (recall(key) ?? lists.get(key) ?? []);
  if (route.other) {
    store([
      ...stored().filter((account) => account.game !== route.other),
      { game: route.other, choices: route.otherChoices },
    ]);
    remember({ other: "", otherChoices: "" });
  }
  const accounts = stored();
  const change = (/** @type {Account[]} */ changed) => {
    store(changed);
    refresh();
  };
  const others = await Promise.all(accounts.map((account) => opened(account, signal)));
  const study = await Study.of("collate", [game, choices]);
  /** @type {Card[]} */
  const cards = await call("catalogue");
  if (signal.aborted) return;

  const items = others.map((other, at) => {
    const account = accounts[at];
    const remove = button("Remove", () => change(accounts.toSpliced(at, 1)), {
      class: "link",
      "aria-label": `Remove ${account.game}`,
    });
    if (other instanceof Refusal) return html("li", {}, worded(messageOf(other)), " ", remove);
    other.onInspected(refresh);
    const choose = (/** @type {string} */ choices) => change(accounts.with(at, { ...account, choices }));
    const fields = choiceFields(other.inspection.alternatives, account.choices, choose, `account-${at}`);
    const link = html(
      "a",
      { href: address({ view: "about", ...account }) },
      other.draft.isFile ? account.game : other.inspection.title,
    );
    return html("li", {}, html("div", { class: "row" }, link, draftTags(other), fields, remove));
  });
  const options = cards
    .filter((card) => !card.has_mistakes)
    .map((card) => [card.game, card.own ? card.game : card.title]);
  const adder = select([["", "choose one"], ...options], "");
  const add = button("Add", () => adder.value && change([...accounts, { game: adder.value, choices: "" }]));

  const all = [workspace, ...others.flatMap((other) => (other instanceof Refusal ? [] : other))];
  const basis = () => JSON.stringify(all.map(({ named, inspection }) => [named, inspection.digest]));
  const restart = () =>
    study.start({
      title: `Collation of ${inspection.title}`,
      address: address({ view: "collate", game, choices }),
      request: { subjects: all.map((account) => account.subject()) },
      basis: basis(),
    });
  if (all.length > 1 && !study.restsOn(basis())) restart();
  const render = (/** @type {WrittenStudy} */ { embedded, page }) => [
    writtenReport(embedded),
    pageSaver("the collation", `${stem}-collation`, page),
  ];
  const parts = [
    html("p", { class: "purpose" }, PURPOSE),
    items.length > 0 && html("ul", { class: "games" }, items),
    accounts.length < MOST_OTHERS && html("div", { class: "row controls" }, field("Another account", adder), add),
    all.length > 1 && studyPanel(study, { signal, basis, restart, render }),
  ];
  fill(into, [html("div", { class: "page" }, parts)]);
}
