// What an audit finds, each finding with the play that shows it.

import { button, counted, html, sentence, worded } from "../dom.js";
import { address } from "../route.js";
import { keepReading, writeAnswer } from "./amendments.js";
import { choose } from "./heading.js";
import { matrixSection } from "./matrix.js";
import { percent } from "./plots.js";

/** @import { Answer, Audit, Departure, Finding, Witness } from "../types.js" */
/** @import { Workspace } from "./workspace.js" */

/** An answer that is an option of a reading, such as `timing=last-seed`, and no line. */
const CHOICE = /^([^\s=]+)=(\S+)$/;
const LEVELS = { error: "Contradictions and gaps", warning: "Questions that matter", note: "Notes" };

/**
 * A witness opens side by side if it is about two sets of rules, and otherwise on the one board.
 * @param {Workspace} workspace
 * @param {Witness | undefined} witness
 */
function witnessLink({ route }, witness) {
  if (!witness) return null;
  const resolve = (/** @type {Departure} */ { choices = route.choices, patch = route.patch }) => ({ choices, patch });
  const [first = resolve(witness), ...rest] = witness.scenes.map(resolve);
  const second = rest.find(({ choices, patch }) => choices !== first.choices || patch !== first.patch);
  const pair = second && { view: "compare", other: route.game, otherChoices: second.choices, otherPatch: second.patch };
  const line = {
    position: witness.position,
    moves: witness.moves.join(" "),
    watch: "yes",
    audited: `:${route.choices}`,
  };
  const href = address({ view: "play", game: route.game, ...first, ...line, ...pair });
  const length = witness.moves.length ? ` (${counted(witness.moves.length, "move")})` : "";
  return html("a", { class: "witness", href }, second ? "Watch them part" : "Watch it", length);
}

/**
 * How to give an answer: by choosing an option that the ruleset has, or by writing a line in its place.
 * @param {Workspace} workspace
 * @param {Answer} answer
 */
function instruction({ route: { game, choices } }, { line, block, replaces, in_force }) {
  const [, reading, option] = line.match(CHOICE) ?? [];
  if (reading) {
    const words = ["option ", html("em", {}, option), " of the reading ", html("em", {}, reading)];
    const href = address({ view: "audit", game, choices: choose(choices, reading, option) });
    return in_force ? ["The ", ...words, "."] : [html("a", { href }, "Choose the ", words), "."];
  }
  const place = !block
    ? "outside any block"
    : replaces
      ? `as the effects of \`${block}\``
      : `in the block \`${block}\``;
  return ["Write ", html("code", {}, line), " ", ...worded(place), "."];
}

/**
 * A changed result may be no result at all, so this is said beside it.
 * @param {import("../types.js").Interval} change In the share of games that are still going at the limit on moves.
 */
function endlessness({ estimate, low, high }) {
  if (low <= 0 && high >= 0) return "";
  return `With it, ${percent(Math.abs(estimate))} ${estimate > 0 ? "more" : "fewer"} of the games do not finish. `;
}

/**
 * @param {Workspace} workspace
 * @param {Answer} answer
 * @param {boolean} isWording It is one way to read some words, and is written in with the others as a reading.
 */
function answerItem(workspace, answer, isWording) {
  const { meaning, in_force, witness, impact, remark, line, replaces } = answer;
  const canWrite = !isWording && !CHOICE.test(line) && !(in_force && replaces);
  const effect =
    impact &&
    `Changes ${percent(impact.touched.estimate)} of ${counted(impact.games, "random game")}, and the result of ${percent(impact.result_differs.estimate)}. ` +
      endlessness(impact.unfinished);
  const statement = isWording
    ? html("code", {}, line)
    : html("span", { class: "instruction" }, instruction(workspace, answer));
  const heading = html(
    "div",
    {},
    meaning && worded(sentence(meaning)),
    " ",
    statement,
    " ",
    in_force && html("span", { class: "tag" }, "in force"),
    " ",
    canWrite &&
      button("Write it in", () => writeAnswer(workspace, answer), {
        class: "small",
        "aria-label": `Write it in: ${line}`,
      }),
  );
  return html("li", {}, heading, html("small", {}, effect, remark && `${remark} `, witnessLink(workspace, witness)));
}

/**
 * @param {Workspace} workspace
 * @param {Finding} finding
 */
function findingItem(workspace, finding) {
  const { kind, id, level, message, file, line, answers = [], witness, quotations = [], reading } = finding;
  const { game, choices } = workspace.route;
  const where = `${file}, line ${line}`;
  const place =
    file === workspace.inspection.files[0].name
      ? html("a", { href: address({ view: "edit", game, choices, line: String(line) }) }, where)
      : file && where;
  return html(
    "li",
    { class: `finding ${level}`, "data-id": id },
    html("p", { class: "kind" }, html("span", {}, kind.replaceAll("-", " ")), place),
    html(
      "p",
      {},
      worded(sentence(message)),
      " ",
      !answers.some((answer) => answer.witness) && witnessLink(workspace, witness),
    ),
    quotations.map(({ source, number, text }) =>
      html("blockquote", {}, text, " ", html("small", {}, `${source} ${number}`)),
    ),
    answers.length > 0 &&
      html(
        "ul",
        { class: "answers" },
        answers.map((answer) => answerItem(workspace, answer, Boolean(reading))),
      ),
    reading && button("Keep these readings in the file", () => keepReading(workspace, reading), { class: "small" }),
  );
}

/**
 * @param {string} title
 * @param {HTMLElement[]} items
 */
function section(title, items) {
  return items.length > 0 && html("section", {}, html("h2", {}, title), html("ul", { class: "findings" }, items));
}

/**
 * What to ask next, and the findings by their level.
 * @param {Workspace} workspace
 * @param {Audit} report
 */
export function findingSections(workspace, { findings, ask_next }) {
  const enquiry =
    ask_next &&
    html(
      "section",
      { class: "enquiry" },
      html("h2", {}, "What to ask a player next"),
      html("p", {}, worded(sentence(ask_next.message)), " ", witnessLink(workspace, ask_next.witness)),
    );
  const levels = Object.entries(LEVELS).map(([level, title]) =>
    section(
      title,
      findings.filter((finding) => finding.level === level).map((finding) => findingItem(workspace, finding)),
    ),
  );
  return [enquiry, ...levels, !findings.length && html("p", { class: "notice" }, "The audit found nothing to report.")];
}

/**
 * How the readings and the source's claims stand, and whether the game ends.
 * @param {Workspace} workspace
 * @param {Audit} report
 */
export function standingSections(workspace, { endings, claims, matrix }) {
  const ending = endings.map(({ of, message, witness }) =>
    html(
      "li",
      {},
      html("p", { class: "kind" }, html("span", {}, `a ${of}`)),
      worded(sentence(message)),
      " ",
      witnessLink(workspace, witness),
    ),
  );
  const claimed = claims.map(({ title, verdict, message }) =>
    html(
      "li",
      {},
      html("p", { class: "kind" }, html("span", { class: verdict }, verdict), title),
      worded(sentence(message)),
    ),
  );
  return [
    matrix && matrix.axes.length > 0 && matrixSection(matrix),
    section("What the source claims", claimed),
    section("Does it end?", ending),
  ];
}
