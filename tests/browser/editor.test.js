// What the editor does for an author: completion, fixes, indenting, undo, and the effect of a change.

import assert from "node:assert/strict";
import { scenario } from "./harness.js";
import { SMALL, SOURCED } from "./samples.js";

const EDITOR = { view: "edit", game: "small.sow" };

scenario("words are completed, a block is indented, and a mistake is mended at a click", async (user) => {
  const { page, open, editor, holds, press, sees } = user;
  const start = `# 𐐀 counts as two units\n${SMALL}`;
  await open(EDITOR);
  await editor.fill(start);
  await page.keyboard.type("move {\nfr");
  await sees(".completions li", /^from .+/);
  await page.keyboard.press("Tab");
  await page.keyboard.type(" own holes\n}\nstuck ");
  await page.keyboard.press("Control+Space");
  await page.getByRole("option", { name: /^passes/ }).click();
  const whole = `${start}move {\n  from own holes\n}\nstuck passes`;
  await holds(whole);
  await editor.fill(whole.replace("capture", "captrue"));
  await press("Change to capture");
  await holds(whole);
  await page.keyboard.press("Control+z");
  await holds(whole.replace("capture", "captrue"));
  await editor.fill('extends "tog');
  await page.getByRole("option", { name: "toguz-kumalak" }).click();
  await holds('extends "toguz-kumalak');
});

scenario(
  "Ctrl-Z takes back an example, wherever it was made",
  async ({ page, open, press, sees, holds, tab, leave, button }) => {
    await open({ ...EDITOR, moves: "A1" });
    await press("Make an example");
    await sees(".diagnostics", "1 example holds");
    await page.keyboard.press("Control+z");
    await holds(SMALL);
    await tab("Play");
    await leave(() => button("Make an example").click());
    await page.keyboard.press("Control+z");
    await holds(SMALL);
    await page.keyboard.press("Control+Shift+z");
    await sees(".line", "example");
  },
);

scenario("a change shows its effect before any move is played", async ({ open, editor, sees, press, moves }) => {
  await open(EDITOR);
  await editor.fill(SMALL.replace("<3>", "<4>"));
  await sees(".difference", "Your changes show after 1 move");
  await press("Show that play");
  await sees(".difference", "Move 1 now differs");
  assert.equal((await moves()).length, 1);
});

scenario(
  "a source's sentences stand beside their lines, and a long line hides nothing",
  async ({ page, open, sees, tab, leave }) => {
    await open({ view: "sources", game: "sourced.sow" });
    await sees(".pairs li", /^1 The board has two rows.*board 2 x 3.*start 2 each/);
    await sees(".pairs .unused", "4 The loser pays for the beer.No line rests");
    await sees(".pairs li", /No source says these.*leftovers to owner.*so that every seed counts/);
    await leave(() => page.getByRole("link", { name: "line 11" }).click());
    await sees(".gloss", "book 2 Seeds are sown to the right. (implied: to the player's right)");
    const fits = (box) => box.scrollWidth <= box.clientWidth && box.scrollHeight <= box.clientHeight;
    assert.ok(await page.locator(".sheet textarea").evaluate(fits));
    await tab("Play");
    await page.locator(".line", { hasText: "capture <3>" }).click();
    await sees(".gloss", "As soon as a seed makes three");
    assert.ok(await page.locator(".listing").evaluate((box) => box.scrollWidth <= box.clientWidth));
  },
  { files: { "sourced.sow": SOURCED }, viewport: { width: 390, height: 844 } },
);
