// The catalogue, and every game in it.

import assert from "node:assert/strict";
import { MARKED_UP, MARKUP, PATIENCE, STUDY_PATIENCE, scenario } from "./harness.js";
import { SMALL } from "./samples.js";
import { command } from "./sites.js";

scenario(
  "the catalogue is filtered, and a game of one's own is started from it",
  async ({ page, open, press, sees, read }) => {
    await open({});
    await page.getByLabel("Find").fill("aro chuku");
    await page.locator('.card[data-game="azigo"]').click();
    await sees(".prose", /reserve|store/);
    await sees("aside", "Murray");
    await press("Start my own from this");
    await press("Create");
    await sees("h1", "My Azigo");
    assert.match(await read("my-azigo.sow"), /extends "azigo"/);
  },
);

scenario("the catalogue is searched and browsed by place, date, board and family", async ({ page, open, tab }) => {
  const shown = () =>
    page.locator('.card:not([data-game$=".sow"])').evaluateAll((all) => all.map((it) => it.dataset.game));
  const listed = (...flags) => JSON.parse(command(["list", "--json", ...flags])).map(({ name }) => name);
  await open({});
  await page.locator('.card[data-game="abalalae"] .board').waitFor();
  const searches = {
    "four row": ["--rows", "4"],
    "4x8": ["--rows", "4", "--columns", "8"],
    Cardinall: ["--source", "cardinall"],
  };
  for (const [words, flags] of Object.entries(searches)) {
    await page.getByLabel("Find").fill(words);
    assert.deepEqual(await shown(), listed(...flags), words);
  }
  // Cardinall saw Wari in Ghana in 1927. Bao is East African.
  await page.getByLabel("Find").fill("West Africa before 1928");
  assert.ok((await shown()).includes("wari") && !(await shown()).includes("bao"));
  await page.getByLabel("Find").fill("West Africa after 1927");
  assert.ok((await shown()).length > 0 && !(await shown()).includes("wari"));
  await page.getByLabel("Find").fill("");
  await page.getByLabel("Place").selectOption("Eritrea");
  await page.getByLabel("Board", { exact: true }).selectOption("3 rows");
  await page.getByLabel("Date", { exact: true }).selectOption("1950 to 1974");
  const eritrean = listed("--region", "eritrea", "--rows", "3", "--date", "1950..1974");
  assert.ok(eritrean.length > 1);
  await open({ view: "about", game: "wari" });
  await tab("Catalogue");
  assert.deepEqual(await shown(), eritrean);
  for (const name of ["Place", "Board", "Date"]) await page.getByLabel(name, { exact: true }).selectOption("");
  const shelves = {
    Place: ["Ghana", "wari"],
    Date: ["1925 to 1949", "wari"],
    Board: ["2 × 20", "azigo"],
    Family: ["Sowing into stores", "kalah"],
  };
  for (const [grouping, [name, game]] of Object.entries(shelves)) {
    await page.getByLabel("Arrange by").selectOption(grouping);
    const shelf = page.locator(".shelves section", { has: page.locator(`h2:text-is("${name}")`) });
    assert.equal(await shelf.locator(`[data-game="${game}"]`).count(), 1, grouping);
    assert.equal(new Set(await shown()).size, listed().length);
  }
});

scenario(
  "a title that is a script tag stays text",
  async ({ page, open, sees }) => {
    for (const view of ["", "about", "play", "edit", "sources", "compare"]) {
      await open(view ? { view, game: "tag.sow" } : {});
      await sees("h1, h3", MARKUP);
      assert.equal(await page.locator("main script, main img").count(), 0);
    }
    await open({ view: "collate", game: "tag.sow", other: "<script>.sow" });
    await sees(".document", "<script>.sow", STUDY_PATIENCE);
    assert.equal(await page.locator("main script, main img").count(), 0);
    assert.equal(await page.evaluate(() => window.ran), undefined);
  },
  { files: { "tag.sow": MARKED_UP, "<script>.sow": SMALL } },
);

/** Opens a game and makes a move. It runs in the page, as driving each step from outside takes minutes in all. */
async function takeMove([game, patience]) {
  const deadline = performance.now() + patience;
  const found = async (selector) => {
    for (;;) {
      const element = document.querySelector(`main[data-game="${game}"] .view:not([inert]) :is(${selector})`);
      if (element && !document.querySelector("[aria-busy]")) return element;
      if (performance.now() > deadline) throw new Error(`${game} shows no ${selector}`);
      await new Promise((resolve) => setTimeout(resolve, 5));
    }
  };
  /** Clicks whatever is on top of an element's middle, as a finger would. */
  const tap = (element) => {
    element.scrollIntoView({ block: "center", inline: "center" });
    const { x, y, width, height } = element.getBoundingClientRect();
    const target = document.elementFromPoint(x + width / 2, y + height / 2);
    target.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  };
  location.hash = `view=play&game=${game}`;
  tap(await found(".place.playable, .chooser button"));
  const option = document.querySelector(".chooser:has(> span) .option");
  if (option) tap(option);
  await found(".log [aria-current]");
  return document.documentElement.scrollWidth <= innerWidth ? "played" : "too wide";
}

scenario(
  "every playable game of the catalogue draws and takes a move, at a phone's width",
  async ({ page, open }) => {
    await open({});
    const cards = page.locator('.card:not([data-game$=".sow"])[data-playable]');
    const games = await cards.evaluateAll((all) => all.map((it) => it.dataset.game));
    assert.equal(games.length, JSON.parse(command(["list", "--json"])).filter((game) => game.playable).length);
    for (const game of games) assert.equal(await page.evaluate(takeMove, [game, PATIENCE]), "played", game);
  },
  { viewport: { width: 390, height: 844 } },
);
