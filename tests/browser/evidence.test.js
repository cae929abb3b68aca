// The historian's and the designer's studies: answers, fit, collation, relatives, balance and snapshots.
// Each must say what its command says.

import assert from "node:assert/strict";
import { scenario } from "./harness.js";
import { LEFTOVERS, SMALL, SOURCED, TWICE_EDITED, UNRULED } from "./samples.js";
import { command } from "./sites.js";

const SOURCED_FILES = { "sourced.sow": SOURCED };

scenario(
  "an answer is written in its block at a click, and can be taken back",
  async ({ page, open, study, leave, button, sees, editor, holds, tab, download }) => {
    await open({ view: "audit", game: "sourced.sow" });
    await study("audit", "finished");
    assert.equal(
      await download("Download the field sheet"),
      command(["audit", "sourced.sow", "--field-sheet", "--html"], SOURCED_FILES),
    );
    await leave(() => button("Write it in: laps relay").click());
    await study("audit", "finished");
    assert.equal(await page.locator('.finding[data-id="lap-continuation"]').count(), 0);
    await leave(() => button("Undo").click());
    await sees('.finding[data-id="any-time"] blockquote', "As soon as a seed");
    await leave(() => page.locator('.finding[data-id="any-time"] > button').click());
    await page.getByLabel("any-time", { exact: true }).waitFor();
    await leave(() => button("Write it in: in opponent holes").click());
    await leave(() => page.getByRole("link", { name: "See it in the editor" }).click());
    assert.match(
      await editor.inputValue(),
      /capture <3> \{ in opponent holes @editor "[^"]+" \} @book 3[^]*reading any-time/,
    );
    for (let times = 0; times < 2; times += 1) await page.keyboard.press("Control+z");
    await holds(SOURCED);
    await tab("About");
    assert.equal(
      await download("Download the rules to print"),
      command(["explain", "sourced.sow", "--sheet", "--html"], SOURCED_FILES),
    );
  },
  { files: SOURCED_FILES },
);

scenario(
  "rules are fitted to an example and a typed game, and a candidate opens as a ruleset",
  async ({ page, open, press, study, sees, download, leave, button, editor, read }) => {
    await open({ view: "fit", game: "unruled.sow" });
    await press("Type a game");
    await page.getByLabel("Moves").fill("A1 B3");
    await press("Keep");
    await page.getByLabel("Effort").selectOption("0.1");
    await press("Fit rules");
    await study("fit", "finished");
    await sees(".document", "Fits all 3 moves");
    const files = { "unruled.sow": UNRULED, "typed-1.txt": "A1 B3" };
    const flags = ["--records", "typed-1.txt", "--effort", "0.1", "--html"];
    assert.equal(await download("Download the fit"), command(["fit", "unruled.sow", ...flags], files));
    await press("Remove");
    await sees(".notice", "the records have changed");
    await leave(() => button("Open as a ruleset: candidate 1").click());
    await sees(".pane-bar", "unruled-fitted-2.sow");
    assert.match(await editor.inputValue(), /direction clockwise/);
    await sees(".diagnostics", "1 example holds");
    assert.equal(await read("unruled-fitted.sow"), SMALL);
  },
  { files: { "unruled.sow": UNRULED, "unruled-fitted.sow": SMALL } },
);

scenario("a typed game outlasts a closed dialog, its removal and another tab", async (one) => {
  const other = await one.secondTab();
  const type = async ({ page, press }, moves) => {
    await press("Type a game");
    await page.getByLabel("Moves").fill(moves);
  };
  for (const user of [one, other]) await user.open({ view: "fit", game: "small.sow" });
  await type(one, "A1 B1");
  await one.page.keyboard.press("Escape");
  await one.press("Type a game");
  assert.equal(await one.page.getByRole("dialog").getByLabel("Moves").inputValue(), "A1 B1");
  await one.press("Keep");
  await type(other, "A2 B2");
  await other.press("Keep");
  await one.press("Remove");
  await one.press("Put it back");
  await one.sees(".evidence li", "typed-1.txt");
  assert.match(await one.page.locator(".evidence ul").textContent(), /typed-2\.txt.*typed-1\.txt/);
});

const KALAHS = { "mine.sow": 'extends "kalah:seeds=3"\n' };

scenario(
  "a game's relatives lead to a collation, to which another reading is added",
  async ({ page, open, study, leave, sees, download, button, reload }) => {
    await open({ view: "relatives", game: "kalah" });
    await study("similar", "finished");
    const { games } = JSON.parse(command(["similar", "kalah", "mine.sow", "--json"], KALAHS));
    const shown = await page.locator(".relatives > li").evaluateAll((all) => all.map((it) => it.dataset.game));
    assert.deepEqual(
      shown,
      games.slice(0, 8).map(({ name }) => name),
    );
    await leave(() => page.locator('[data-game="mine.sow"]').getByRole("link", { name: "Collate them" }).click());
    await page.getByLabel("Another account").selectOption("kalah");
    await leave(() => button("Add").click());
    await leave(() => page.locator("#account-1-capture").selectOption("empty"));
    await reload();
    await study("collate", "finished");
    await sees(".document", "Contradictions");
    assert.equal(
      await download("Download the collation"),
      command(["collate", "kalah", "mine.sow", "kalah:capture=empty", "--html"], KALAHS),
    );
  },
  { files: KALAHS },
);

scenario("the balance is the command's", async ({ open, press, study, sees, download }) => {
  await open({ view: "balance", game: "small.sow" });
  await press("Study the balance");
  await study("balance", "finished");
  await sees(".document", "Is it fair?");
  assert.equal(
    await download("Download the report"),
    command(["balance", "small.sow", "--effort", "0.1", "--html"], { "small.sow": SMALL }),
  );
});

scenario(
  "a snapshot is written, and one of two changes is accepted",
  async ({ page, open, press, sees, tab, editor, read, leave, button, download }) => {
    await open({ view: "snapshot", game: "mine.sow" });
    await press("Write mine.snap");
    await sees(".standing", "plays as");
    assert.match(
      command(["test", "mine.sow"], { "mine.sow": LEFTOVERS, "mine.snap": await read("mine.snap") }),
      /matches/,
    );
    await tab("Edit");
    await editor.fill(TWICE_EDITED);
    await tab("Test");
    await tab("Snapshot");
    await sees(".standing", "2 changes");
    await sees(".change ins", "capture <3,4>");
    assert.equal(await page.locator(".change button").count(), 0);
    await leave(() => button("Save").click());
    await press("Accept capture");
    await sees(".standing", "1 change to review");
    const files = { "mine.sow": TWICE_EDITED, "mine.snap": await download("Download the snapshot") };
    const [{ failures }] = JSON.parse(command(["test", "mine.sow", "--json"], files)).rulesets;
    assert.deepEqual(
      failures.map(({ edit }) => edit.rules),
      [["leftovers"]],
    );
    await press("Accept leftovers");
    await sees(".standing", "plays as");
  },
  { files: { "mine.sow": LEFTOVERS } },
);

scenario(
  "a snapshot is opened from the computer, unless it is none",
  async ({ page, open, upload, sees, read, write, press, download }) => {
    await open({ view: "snapshot", game: "small.sow" });
    await upload("Snapshot to open", "notes.snap", "A1 B2");
    await sees(".notice.error", "notes.snap");
    assert.equal(await read("small.snap"), null);
    await press("Write small.snap");
    const text = await download("Download the snapshot");
    await write("small.snap", null);
    await page.reload();
    await sees(".standing", "no snapshot yet");
    await upload("Snapshot to open", "small.snap", Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le"));
    await sees(".standing", "plays as");
  },
  { only: "static" },
);
