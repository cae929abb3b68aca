// The page that `sower publish` writes: a game to play against the computer, with its rules and its sources.

import { byId, field, fill, html, select } from "./dom.js";
import { Match } from "./owners/match.js";
import { keep, recall } from "./owners/storage.js";
import { clearComplaint, complain, surround } from "./shell.js";
import { Listing } from "./table/listing.js";
import { Table } from "./table/table.js";
import { Browser } from "./transport/browser.js";
import { fromBase64 } from "./transport/packing.js";
import { call, connect } from "./transport/transport.js";
import { factsOf, rulesInEnglish, sourcesNote } from "./views/placard.js";

/** @import { Explanation, Inspection, Subject } from "./types.js" */

/** The strongest player that answers at once, without first learning the game. */
const OPPONENT = "medium";

const [main, contents] = [byId("main"), byId("contents")];
const { key = "", worker = "" } = contents.dataset;
/** @type {{title: string, subject: Subject}[]} */
const games = JSON.parse(contents.dataset.games ?? "[]");
let leaving = new AbortController();

/** @param {number} index */
function gameChooser(index) {
  const options = games.map(({ title, subject }, at) => [
    String(at),
    subject.choices ? `${title} (${subject.choices})` : title,
  ]);
  const chooser = select(options, String(index), async (chosen) => {
    keep(`published:${key}`, Number(chosen), "sessionStorage");
    await show(Number(chosen));
    byId("game").focus();
  });
  return field("Game", Object.assign(chooser, { id: "game" }));
}

/** @param {number} index */
async function show(index) {
  leaving.abort();
  leaving = new AbortController();
  const [{ signal }, { title, subject }] = [leaving, games[index]];
  clearComplaint();
  main.setAttribute("aria-busy", "true");
  /** @type {Inspection} */
  const inspection = await call("inspect", subject);
  if (signal.aborted) return;
  const players = Array.from({ length: inspection.seats }, (_, seat) => (seat ? OPPONENT : "person"));
  const listing = new Listing();
  const match = Match.of(`${key}:${index}`, players);
  const table = new Table({ match, subject: () => subject, signal, light: (now, used) => listing.light(now, used) });
  const prose = html("div", { class: "prose" });
  const titles = html(
    "div",
    { class: "titles" },
    html("h1", {}, title),
    html("p", {}, [...factsOf(inspection), subject.choices].filter(Boolean).join(" · ")),
  );
  fill(main, [
    html("div", { class: "heading row spread" }, titles, games.length > 1 && gameChooser(index)),
    html(
      "div",
      { class: "view" },
      table.element,
      html("div", { class: "placard" }, prose, html("aside", {}, sourcesNote(inspection))),
      html(
        "details",
        {},
        html("summary", {}, "The ruleset that is being played"),
        html("div", { class: "pane" }, listing.element),
      ),
    ),
  ]);
  listing.show(inspection);
  await table.show();
  /** @type {Explanation} */
  const explanation = await call("explain", subject);
  fill(prose, rulesInEnglish(explanation));
  if (!signal.aborted) main.removeAttribute("aria-busy");
}

async function start() {
  const script = URL.createObjectURL(new Blob([worker], { type: "text/javascript" }));
  await connect(await Browser.start(fromBase64(contents.textContent ?? ""), script), key);
  await show(recall(`published:${key}`, "sessionStorage") ?? 0);
}

surround(main);
start().catch(complain);
