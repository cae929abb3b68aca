// Two rulesets side by side, and the search for a play that parts them.

import { button, counted, field, fill, html, select, sentence, worded } from "../dom.js";
import { Study } from "../owners/study.js";
import { NO_LINE, address, current, go, refresh, remember } from "../route.js";
import { call } from "../transport/transport.js";
import { Duet } from "./duet.js";
import { choiceFields, draftTags } from "./heading.js";
import { studyPanel } from "./studies.js";
import { OpenRuleset } from "./workspace.js";

/** @import { Card, Comparison } from "../types.js" */
/** @import { Workspace } from "./workspace.js" */

/** @param {Comparison} comparison */
function verdict({ finding, moves, depth, games }) {
  const when = moves.length ? `after ${counted(moves.length, "move")}` : "at once";
  return {
    "same-rules": "They are the same game: their statements come to the same rules.",
    "same-statements": "They are the same game: the same statements are in force.",
    "same-play": "They are the same game: every play was tried.",
    shortest: `They part ${when}${moves.length ? ", and no shorter play parts them" : ""}.`,
    sampled: `They part ${when}. A shorter play may part them too.`,
    "none-found": `No difference was found in any play of up to ${counted(depth, "move")}, nor in ${counted(games, "sampled game")}. They may differ all the same.`,
  }[finding];
}

/**
 * What a side is played under, with controls to change it.
 * @param {OpenRuleset} side
 * @param {boolean} isSecond
 */
function controls({ named: { choices, patch }, inspection: { alternatives, obstacle } }, isSecond) {
  const [choicesKey, patchKey] = isSecond ? ["otherChoices", "otherPatch"] : ["choices", "patch"];
  const change = (/** @type {string} */ choices) => go({ ...current(), [choicesKey]: choices });
  const drop = button("Drop it", () => go({ ...current(), [patchKey]: "" }), { class: "link" });
  return [
    ...choiceFields(alternatives, choices, change, choicesKey),
    patch ? html("span", {}, html("span", { class: "tag warm" }, "with ", html("code", {}, patch)), " ", drop) : null,
    obstacle ? html("p", { class: "notice" }, worded(sentence(obstacle))) : null,
  ];
}

/**
 * The button that searches for a difference, with the search's progress and its verdict.
 * @param {Workspace} first
 * @param {OpenRuleset} second
 * @param {Duet} duet
 */
async function seeker(first, second, duet) {
  const { match, signal, route } = first;
  const { position } = match.game;
  const study = await Study.of("diff", [...Object.values(first.named), ...Object.values(second.named), position]);
  const basis = () => `${first.inspection.digest} ${second.inspection.digest}`;
  const restart = () =>
    study.start({
      title: `${first.inspection.title} against ${second.inspection.title}`,
      address: address({ ...current(), ...NO_LINE }),
      request: { subject: first.subject(), other: second.subject(), position },
      basis: basis(),
    });
  const showPlay = async (/** @type {string[]} */ moves) => {
    match.replace({ ...match.game, moves }, { isHeld: true });
    await duet.open(moves, true);
  };
  const showResult = async () => {
    const moves = study.restsOn(basis()) && study.run?.result?.moves;
    if (moves?.length) await showPlay(moves);
  };
  study.addEventListener("change", showResult, { signal });
  if (route.watch === "search" && !signal.aborted) {
    if (study.restsOn(basis())) await showResult();
    else restart();
  }
  const render = (/** @type {Comparison} */ result) => [
    verdict(result),
    " ",
    result.moves.length > 0 && button("Show that play", () => showPlay(result.moves), { class: "link" }),
  ];
  const finder = button("Find where they part", restart, { class: "primary" });
  return html("div", { class: "row seeker" }, finder, studyPanel(study, { signal, basis, restart, render }));
}

/**
 * A list of the games to compare with. The catalogue is slow to fetch at first, so the list is filled in later.
 * @param {OpenRuleset} second
 */
function otherGames({ named: { game }, draft, inspection }) {
  const games = select([[game, draft.stored?.version === null ? inspection.title : game]], game, (other) =>
    go({ ...current(), other, otherChoices: "", otherPatch: "" }),
  );
  const complete = async () => {
    /** @type {Card[]} */
    const cards = await call("catalogue");
    const option = (/** @type {Card} */ card) =>
      html("option", { value: card.game, selected: card.game === game }, card.own ? card.game : card.title);
    const options = cards.filter((card) => card.playable || card.game === game).map(option);
    fill(games, cards.some((card) => card.game === game) ? options : [...games.options, ...options]);
  };
  return { games: Object.assign(games, { id: "other" }), complete };
}

/**
 * @param {Workspace} workspace
 * @param {HTMLElement} into
 */
export async function compare(workspace, into) {
  const { route, signal, match } = workspace;
  const { other, otherChoices, otherPatch } = route.other
    ? route
    : remember({ other: route.game, otherChoices: route.choices });
  const second = await new OpenRuleset({ game: other, choices: otherChoices, patch: otherPatch }, signal).load();
  if (signal.aborted) return;
  for (const side of [workspace, second]) side.onInspected(refresh);
  const { games, complete } = otherGames(second);
  const duet = new Duet([workspace.subject(), second.subject()], match.game.position, signal);
  const heads = [
    html("div", { class: "row" }, html("h2", {}, workspace.inspection.title), controls(workspace, false)),
    html("div", { class: "row" }, field("Against", games), draftTags(second), controls(second, true)),
  ];
  const canPlay = !workspace.inspection.obstacle && !second.inspection.obstacle;
  const sides = heads.map((head, side) => html("section", {}, head, canPlay && duet.plinths[side]));
  fill(into, [
    html("div", { class: "sides" }, sides),
    canPlay && html("div", { class: "verdict" }, duet.controls, duet.facts),
  ]);
  if (canPlay) {
    // The boards are put up first, and a witness goes on playing out while the rest is fetched.
    const shown = duet.open(match.game.moves, route.watch === "yes");
    into.prepend(await seeker(workspace, second, duet));
    await Promise.all([shown, complete()]);
  } else {
    await complete();
  }
}
