// The catalogue, and every game in it.

import assert from "node:assert/strict";
import { MARKED_UP, MARKUP, scenario } from "./harness.js";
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

scenario(
  "a title that is a script tag stays text",
  async ({ page, open, sees }) => {
    for (const view of ["", "about", "play", "edit", "compare"]) {
      await open(view ? { view, game: "tag.sow" } : {});
      await sees("h1, h3", MARKUP);
      assert.equal(await page.locator("main script, main img").count(), 0);
    }
    assert.equal(await page.evaluate(() => window.ran), undefined);
  },
  { files: { "tag.sow": MARKED_UP } },
);

scenario(
  "every playable game of the catalogue draws and takes a move, at a phone's width",
  async ({ page, open, sees }) => {
    await open({});
    const cards = page.locator('.card:not([data-game$=".sow"]):has(.board)');
    const games = await cards.evaluateAll((all) => all.map((it) => it.dataset.game));
    assert.equal(games.length, JSON.parse(command(["list", "--json"])).filter((game) => game.playable).length);
    for (const game of games) {
      await open({ view: "play", game });
      await page.locator(".place.playable, .chooser button").first().click();
      const option = page.locator(".chooser:has(> span) .option");
      if (await option.count()) await option.first().click();
      await sees(".log [aria-current]", /./);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${game} overflows`);
    }
  },
  { viewport: { width: 390, height: 844 } },
);
