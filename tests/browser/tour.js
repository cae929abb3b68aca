// Every view of the workbench, each with something in it. `looks.test.js` examines them.

import { LEFTOVERS, ROUND_ENDING, ROW_END, SOURCED, TWICE_EDITED, UNRULED } from "./samples.js";

export const TOUR_FILES = { "sourced.sow": SOURCED, "unruled.sow": UNRULED, "mine.sow": LEFTOVERS };

/**
 * Gives the name of each view once the page shows it.
 * @param {ReturnType<typeof import("./harness.js").userOf>} user
 */
export async function* tour({ page, open, sees, study, press, pick, editor, write }) {
  await open({});
  await page.getByLabel("Place").selectOption("Asia");
  await page.getByLabel("Arrange by").selectOption("Family");
  await page.locator(".card .board").first().waitFor();
  yield "catalogue";
  await open({ view: "about", game: "wari" });
  yield "about";
  await open({ view: "play", ...ROW_END, moves: "A18" });
  await sees(".explained", "cross");
  yield "choice";
  await open({ view: "play", ...ROUND_ENDING, moves: "A1" });
  yield "round";
  await open({ view: "play", game: "qelat", position: "0,0,0,0,0,1/0,0,0,0,0,3 22,22 south", moves: "A6 to-south" });
  yield "lot";
  await open({ view: "play", game: "glass-bead-game", moves: "A5" });
  yield "kinds";
  await open({ view: "play", game: "papan-dakon", moves: "A1" });
  yield "race";
  await open({ view: "play", game: "mweso", choices: "layout=free" });
  await pick("A1");
  yield "layout";
  await press("Set up a position");
  yield "setup";
  await open({ view: "edit", game: "sourced.sow" });
  await editor.fill(SOURCED.replace("leftovers to", "leftovrs to"));
  await page.locator(".fix").waitFor();
  await editor.press("Control+End");
  await editor.pressSequentially("st");
  await page.locator(".completions li").first().waitFor();
  yield "edit";
  await editor.fill(SOURCED);
  await open({ view: "sources", game: "wari" });
  yield "sources";
  await open({ view: "audit", game: "njombwa" });
  await study("audit", "finished");
  await study("simulate", "finished");
  yield "audit";
  await open({ view: "fit", game: "unruled.sow" });
  await page.getByLabel("Effort").selectOption("0.1");
  await press("Fit rules");
  await study("fit", "finished");
  yield "fit";
  await press("Type a game");
  yield "dialog";
  await press("Close");
  await open({ view: "compare", game: "kalah", other: "kalah", otherChoices: "capture=empty", watch: "search" });
  await page.locator(".place.differs").first().waitFor();
  yield "compare";
  await open({ view: "collate", game: "kalah", other: "oware" });
  await study("collate", "finished");
  yield "collate";
  await open({ view: "relatives", game: "wari" });
  await study("similar", "finished");
  yield "relatives";
  await open({ view: "balance", game: "mine.sow" });
  await press("Study the balance");
  await study("balance", "finished");
  yield "balance";
  await open({ view: "snapshot", game: "mine.sow" });
  await press("Write mine.snap");
  await sees(".standing", "plays as");
  await write("mine.sow", TWICE_EDITED);
  await sees(".standing", "2 changes");
  yield "snapshot";
}
