// Files that are made from a game, opened, downloaded, and carried by a link.

import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { profile, scenario, userOf } from "./harness.js";
import { SMALL } from "./samples.js";
import { command } from "./sites.js";

const FILES = {
  "kalah.sow": SMALL,
  "headed.sow": SMALL.replace("game", "Game"),
  "deep/base.sow": `${SMALL}variant wide { board 2 x 5 }\n`,
  "deep/heir.sow": 'game "Heir"\nextends "base"\nstart 5 each\n',
};

/** Starts a file from the game of this route, and checks that it has the same board. */
async function startOwn({ page, open, press, leave, button, seeds, sees }, route, name, kind) {
  await open({ view: "about", ...route });
  const shown = await seeds();
  await press("Start my own from this");
  await page.getByLabel("Title").fill("Own");
  await page.getByLabel("File name").fill(name);
  await page.getByLabel("It holds").selectOption(kind);
  await leave(() => button("Create").click());
  await sees("h1", /^Own$/);
  await sees(".diagnostics", "No mistakes");
  assert.deepEqual(await seeds(), shown, name);
}

scenario(
  "a game of one's own starts as the game that was shown",
  async (user) => {
    await startOwn(user, { game: "azigo", choices: "item,reserve=nine" }, "a", "copy");
    assert.match(await user.read("a.sow"), /lift all/);
    await startOwn(user, { game: "deep/base.sow", choices: "wide" }, "deep/b", "patch");
    await startOwn(user, { game: "deep/heir.sow" }, "c", "patch");
    await startOwn(user, { game: "deep/heir.sow" }, "d", "copy");
    assert.match(await user.read("d.sow"), /extends "deep\/base.sow"/);
    await startOwn(user, { game: "headed.sow" }, "e", "copy");
    await startOwn(user, { game: "kalah" }, "f", "copy");
    await startOwn(user, { game: "oware", patch: "start 2 each" }, "g", "patch");
    await user.open({ view: "edit", game: "headed.sow" });
    await user.editor.fill(SMALL.replace("2 each", "7 each"));
    await startOwn(user, { game: "headed.sow" }, "h", "copy");
    assert.match(await user.read("h.sow"), /7 each/);
  },
  { files: FILES },
);

scenario(
  "a patch is not made where it would extend another file than the game shown",
  async ({ open, press, sees, read }) => {
    await open({ view: "about", game: "kalah" });
    await press("Start my own from this");
    await press("Create");
    await sees("dialog .notice.error", "would extend your kalah.sow");
    assert.equal(await read("my-kalah.sow"), null);
  },
  { files: FILES },
);

scenario(
  "a file is opened in any encoding, kept in the browser, downloaded and deleted",
  async ({ page, open, upload, leave, holds, editor, press, sees, reload, download, read, button }) => {
    const text = SMALL.replace("Small", "Awélé");
    await open({});
    await upload("Rulesets to open", "photo.sow", Buffer.from("89504e470d0a1a0a0000000d49484452", "hex"));
    await sees("#trouble", "photo.sow");
    await leave(() =>
      upload("Rulesets to open", "small.sow", Buffer.from(`\uFEFF${text.replaceAll("\n", "\r\n")}`, "utf16le")),
    );
    await holds(text);
    assert.equal(await read("small.sow"), SMALL);
    await editor.fill(`${text}# kept\n`);
    await press("Save");
    await sees(".state", /^Saved$/);
    await reload();
    const downloaded = await download("Download");
    assert.equal(downloaded, `${text}# kept\n`);
    assert.match(command(["check", "it.sow"], { "it.sow": downloaded }), /ok/);
    await press("Delete");
    await leave(() => page.getByRole("dialog").locator(button("Delete")).click());
    assert.equal(await read("small-2.sow"), null);
  },
  { only: "static" },
);

scenario(
  "a link carries a ruleset, its parent's rules and its position to another browser",
  async ({ page, site, open, editor, sees, press, seeds }) => {
    await open({ view: "edit", game: "deep/heir.sow", position: "1,2,3/3,2,1 0,0 south", moves: "A2" });
    await editor.fill('game "Sent"\nextends "base"\nsow { direction clockwise }\n');
    await sees(".difference", "Move 1 now differs");
    await press("Share a link");
    const link = await page.getByRole("textbox", { name: "Link" }).inputValue();
    const { context, errors } = await profile();
    const reader = userOf(await context.newPage(), site);
    await reader.leave(() => reader.page.goto(link));
    await reader.reload();
    await reader.sees("h1", "Sent");
    assert.deepEqual([await reader.seeds(), await reader.moves()], [await seeds(), ["A2"]]);
    await reader.leave(() => reader.page.goto(link.replace(/(carried=.{30})[^&]*/, "$1")));
    await reader.sees(".notice.error", "cut short");
    await context.close();
    assert.deepEqual(errors, []);
  },
  { files: FILES },
);

scenario("a ruleset that is too large for a link is neither sent nor stored", async (user) => {
  const { page, open, sees, press, write } = user;
  const text = `${SMALL}# ${"long ".repeat(30_000)}\n`;
  await open({ view: "play", carried: gzipSync(JSON.stringify({ name: "long", text })).toString("base64url") });
  await sees(".notice.error", "over 128 KiB");
  assert.doesNotMatch(await page.evaluate(() => Object.keys(localStorage).join()), /:draft:/);
  await write("long.sow", text);
  await open({ view: "play", game: "long.sow" });
  await press("Share a link");
  await sees(".notice.error", "up to 128 KiB");
});
