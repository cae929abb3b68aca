// The editor beside the board, which replays the game under each change of the rules.

import { button, counted, fill, html, sentence, worded } from "../dom.js";
import { remember } from "../route.js";
import { Refusal, call } from "../transport/transport.js";
import { Editor } from "./editor.js";
import { tableWithTools } from "./tools.js";

/** @import { Comparison, Contrast, Subject } from "../types.js" */

/** How many of the differences that a change makes are named. */
const FACTS = 4;

/** @param {string[][]} facts */
function inWords(facts) {
  const told = facts.slice(0, FACTS).map(([what, before, after]) => `${what}: ${after} (was ${before})`);
  return `${told.join("; ")}${facts.length > FACTS ? `; and ${facts.length - FACTS} more` : ""}. `;
}

/**
 * Searches briefly for any play that a change of the rules alters, and says what came of it.
 * @param {Subject} subject The rules as they were.
 * @param {Subject} other
 * @param {AbortSignal} signal
 * @param {(moves: string[]) => unknown} show
 */
async function searchNotice(subject, other, signal, show) {
  /** @type {Comparison} */
  const { finding, moves } = await call("quick-diff", { subject, other }, signal);
  if (finding === "same-statements") return null;
  if (finding === "none-found")
    return html("p", { class: "notice" }, "A short search found no play that your changes alter.");
  if (finding.startsWith("same")) return html("p", { class: "notice" }, "Your changes alter no play.");
  /** @type {Contrast} */
  const contrast = await call("contrast", { subject, other, moves }, signal);
  const lead = moves.length
    ? `Your changes show after ${counted(moves.length, "move")} from the start. `
    : "The start now differs. ";
  const shower = moves.length > 0 && button("Show that play", () => show(moves));
  return html(
    "p",
    { class: "notice warm" },
    html("strong", {}, lead),
    contrast.kind === "differs" && inWords(contrast.facts),
    shower,
  );
}

/**
 * What a change of the rules does to a game.
 * @param {Contrast} contrast
 * @param {number} moves
 * @param {(ply: number) => unknown} watch
 */
function finding(contrast, moves, watch) {
  if (contrast.kind === "alike")
    return html("p", { class: "notice" }, `This game's ${counted(moves, "move")} would go as before.`);
  const { ply } = contrast;
  if (contrast.kind === "refused") {
    return html("p", { class: "notice" }, `Move ${ply + 1} could not be played before this change, and still cannot.`);
  }
  return html(
    "p",
    { class: "notice warm" },
    html("strong", {}, ply ? `Move ${ply} now differs. ` : "The start now differs. "),
    inWords(contrast.facts),
    ply > 0 && button("Watch it", () => watch(ply)),
  );
}

/**
 * @param {import("./workspace.js").Workspace} workspace
 * @param {HTMLElement} into
 */
export async function edit(workspace, into) {
  const { match, route, signal } = workspace;
  const editor = new Editor(workspace);
  const table = tableWithTools(workspace, editor.listing, (lines) => editor.append(lines));
  const difference = html("div", { class: "difference", role: "status" });
  fill(into, [html("div", { class: "bench editing" }, html("div", {}, difference, table.element), editor.element)]);
  editor.show();

  /** @type {Subject | null} The rules that the moves were made under, which each change is measured against. */
  let before = null;
  /** The board has gone back to the first move that differs. */
  let hasSteppedBack = false;
  let search = new AbortController();
  table.addEventListener("moved", () => {
    search.abort();
    [before, hasSteppedBack] = [table.subject(), false];
    if (!workspace.inspection.obstacle) fill(difference, []);
  });
  const openingText = workspace.text;
  /** Holds the text against the saved rules, for when the game on the board shows no difference. */
  const searchFurther = async () => {
    const [saved, now] = [workspace.subject(workspace.draft.stored?.text ?? openingText), table.subject()];
    const stop = AbortSignal.any([search.signal, signal]);
    const show = async (/** @type {string[]} */ moves) => {
      match.replace({ ...match.game, position: "", moves }, { isHeld: true });
      before = saved;
      await replay();
    };
    try {
      const notice = saved.text !== now.text && (await searchNotice(saved, now, stop, show));
      if (notice && !stop.aborted) difference.append(notice);
    } catch (error) {
      // The search was given up, or the saved rules cannot be played.
      if (!(error instanceof Refusal)) throw error;
    }
  };
  const replay = async () => {
    search.abort();
    search = new AbortController();
    const { obstacle } = workspace.inspection;
    table.element.hidden = Boolean(obstacle) && !before;
    if (obstacle) {
      const stale = before && " The board keeps to the last rules that could be played.";
      fill(difference, [html("p", { class: "notice" }, worded(sentence(obstacle)), stale)]);
      return;
    }
    const [after, { game }] = [table.subject(), match];
    before ??= after;
    const request = { subject: before, other: after, position: game.position, moves: game.moves };
    const isChanged = after.text !== before.text && game.moves.length > 0;
    const contrast = /** @type {Contrast | null} */ (
      isChanged
        ? await call("contrast", request).catch((error) => {
            // The game's position does not fit the new board, as the table will say.
            if (error instanceof Refusal) return null;
            throw error;
          })
        : null
    );
    if (after.text !== workspace.text || signal.aborted) return;
    if (game === match.game) {
      fill(difference, [contrast && finding(contrast, game.moves.length, (ply) => table.step(ply, { animate: true }))]);
      if (contrast?.kind === "differs") match.step(contrast.ply);
      else if (hasSteppedBack) match.step(game.moves.length);
      hasSteppedBack = contrast?.kind === "differs";
      if (!hasSteppedBack) searchFurther();
    }
    await table.show();
  };
  workspace.onInspected(replay);
  await replay();
  if (route.line && !signal.aborted) {
    editor.goTo(Number(route.line), 1);
    remember({ line: "" });
  }
}
