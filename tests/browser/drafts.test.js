// Unsaved text is never lost, and what is said of it is true.

import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { scenario } from "./harness.js";
import { SMALL } from "./samples.js";

const EDITOR = { view: "edit", game: "small.sow" };
const MINE = `${SMALL}# mine\n`;

scenario("a ruleset is broken, mended and saved", async ({ open, pick, press, sees, reload, editor, read }) => {
  await open(EDITOR);
  await pick("A1");
  await editor.fill(SMALL.replace("capture", "captrue"));
  await sees(".diagnostics .error", /Line 5.*captrue.*capture/);
  await sees(".line.has-error", "captrue");
  await reload();
  assert.match(await editor.inputValue(), /captrue/);
  await editor.fill(SMALL);
  await sees(".status", "North to move");
  await editor.fill(SMALL.replace("<3>", "<4>"));
  await sees(".difference", "Move 1 now differs. A3: 3 (was 0); South's store: 0 (was 3)");
  assert.equal(await read("small.sow"), SMALL);
  await press("Save");
  await sees(".state", /^Saved$/);
  assert.equal(await read("small.sow"), SMALL.replace("<3>", "<4>"));
});

scenario(
  "a change made elsewhere is picked up, and never overwritten",
  async ({ open, press, sees, editor, read, write }) => {
    await open(EDITOR);
    await write("small.sow", SMALL.replace("Small", "Second"));
    await sees("h1", "Second");
    await editor.fill(MINE);
    await write("small.sow", SMALL.replace("Small", "Third"));
    await sees(".notice", "changed elsewhere");
    await press("Save");
    await sees(".notice.error", "Not saved");
    assert.match(await read("small.sow"), /Third/);
    await press("Replace it with my text");
    await sees(".state", /^Saved$/);
    assert.equal(await read("small.sow"), MINE);
  },
);

scenario("two tabs share one unsaved text, through typing, an example and a change outside", async (one) => {
  const other = await one.secondTab();
  await one.open(EDITOR);
  await other.open({ ...EDITOR, moves: "A1" });
  await one.editor.fill(MINE);
  await other.holds(MINE);
  await other.editor.press("Control+End");
  await other.editor.pressSequentially("# yours");
  await one.holds(`${MINE}# yours`);
  await other.tab("Play");
  await other.leave(() => other.button("Make an example").click());
  const all = await other.editor.inputValue();
  assert.match(all, /# mine\n# yours\n\nexample/);
  await one.holds(all);
  await other.tab("About");
  await one.write("small.sow", SMALL.replace("Small", "Outside"));
  await other.sees(".titles", "the file has changed since");
  await one.reload();
  await one.holds(all);
});

scenario(
  "text that two tabs write at the same moment is all kept",
  async ({ page, open, editor, sees, leave, holds }) => {
    await open(EDITOR);
    await editor.fill(`${SMALL}# first\n`);
    // A tab is not told of its own writes to storage, so this is as a write of which it has not yet heard.
    await page.evaluate((text) => {
      const key = Object.keys(localStorage).find((it) => it.includes(":draft:"));
      localStorage.setItem(key, JSON.stringify({ ...JSON.parse(localStorage[key]), text, writes: { other: 1 } }));
      const box = document.querySelector("textarea");
      box.value += "# more\n";
      box.dispatchEvent(new Event("input"));
    }, `${SMALL}# theirs\n`);
    await sees(".notice", "small (set aside).sow");
    await holds(`${SMALL}# first\n# more\n`);
    await leave(() => page.getByRole("link", { name: "small (set aside).sow" }).click());
    await holds(`${SMALL}# theirs\n`);
  },
);

scenario("unsaved text outlives its file, and a new file of that name does not get it", async (user) => {
  const { page, open, editor, write, reload, sees, holds, tab, leave, press, read, button } = user;
  await open(EDITOR);
  await editor.fill(MINE);
  await write("small.sow", null);
  await reload();
  await holds(MINE);
  await sees(".notice", "There is no file of this name");
  await tab("Catalogue");
  await sees(".unsaved li", "small.sow has no file");
  await write("small.sow", 'extends "oware"\n');
  await open(EDITOR);
  await holds('extends "oware"\n');
  await leave(() => page.getByRole("link", { name: "small (set aside).sow" }).click());
  await press("Save");
  await page.getByLabel("File name").fill("rescued");
  await leave(() => page.getByRole("dialog").locator(button("Save")).click());
  assert.equal(await read("rescued.sow"), MINE);
});

scenario(
  "unsaved text that the first release left is still there",
  async ({ page, site, open, reload, holds, press, sees, read }) => {
    // Its key and its versions were FNV-1a hashes of the folder's path and of the file's text.
    const hash = (text) => {
      const step = (sum, byte) => BigInt.asUintN(64, (sum ^ BigInt(byte)) * 0x100000001b3n);
      return [...Buffer.from(text), 0xff].reduce(step, 0xcbf29ce484222325n).toString(16).padStart(16, "0");
    };
    await open({ view: "about", game: "kalah" });
    const draft = [`sower:1:draft:${hash(site.folder)}:small.sow`, JSON.stringify({ text: MINE, base: hash(SMALL) })];
    await page.evaluate(([key, value]) => localStorage.setItem(key, value), draft);
    await reload();
    await open(EDITOR);
    await holds(MINE);
    await press("Save");
    await sees(".state", /^Saved$/);
    assert.equal(await read("small.sow"), MINE);
  },
  { only: "server" },
);

scenario(
  "a browser that keeps nothing says so, and loses nothing while the page is open",
  async ({ page, open, editor, sees, tab, holds, study, pick, moves }) => {
    await page.addInitScript(() => {
      const get = () => {
        throw new DOMException("storage is turned off", "SecurityError");
      };
      for (const name of ["localStorage", "sessionStorage", "indexedDB"]) Object.defineProperty(window, name, { get });
      Object.defineProperty(navigator, "locks", { value: undefined });
    });
    await open(EDITOR);
    await editor.fill(MINE);
    await sees(".notice", "cannot keep unsaved text");
    await pick("A1");
    await tab("Audit");
    await study("audit", "finished");
    await tab("Edit");
    await holds(MINE);
    assert.deepEqual(await moves(), ["A1"]);
  },
  { only: "server" },
);

scenario("an example that fails is a mistake", async ({ page, open, editor, sees, leave, press, moves }) => {
  await open({ ...EDITOR, moves: "A1" });
  await press("Make an example");
  await sees(".diagnostics", "No mistakes. 1 example holds.");
  await editor.fill((await editor.inputValue()).replace("start 2", "start 3"));
  await sees(".diagnostics .error", 'The example "after 1 move" fails');
  await sees(".line.has-error", "expect");
  assert.doesNotMatch(await page.locator(".diagnostics").textContent(), /No mistakes/);
  await press("New game");
  await leave(() => page.getByRole("link", { name: "Put it on the board" }).click());
  assert.deepEqual(await moves(), ["A1"]);
});

scenario("an example that needs the solver is checked", async ({ open, editor, sees }) => {
  const withBest = (move) => `extends "kalah:holes=2,seeds=2"\nexample "opening" { expect best ${move} }\n`;
  await open(EDITOR);
  await editor.fill(withBest("A2"));
  await sees(".diagnostics", "1 example holds");
  await editor.fill(withBest("A1"));
  await sees(".diagnostics .error", "to be best");
});

scenario("an example is not made of play that only a patch allows", async ({ open, press, sees, tab, holds }) => {
  await open({ view: "play", game: "small.sow", patch: "sow { direction clockwise }", moves: "A1" });
  await press("Make an example");
  await sees(".notice.error", "the example would fail");
  await tab("Edit");
  await holds(SMALL);
});

scenario(
  "the page carries on after its server has been stopped",
  async ({ page, site, open, editor, sees, place, moves, holds }) => {
    await open(EDITOR);
    await site.stop();
    await editor.fill(MINE);
    await page.locator("#stopped").waitFor();
    await site.restart();
    await page.locator("#stopped").waitFor({ state: "hidden" });
    await sees(".line .comment", "# mine");
    await page.locator(".table:not([aria-busy])").waitFor();
    await place("A1").click();
    await sees(".status", "North to move");
    assert.deepEqual(await moves(), ["A1"]);
    await holds(MINE);
  },
  { only: "server", stopsServer: true },
);

scenario(
  "the reason for a failed save stays until a save succeeds",
  async ({ page, site, open, editor, press, sees, tab }) => {
    await open(EDITOR);
    await editor.fill(MINE);
    chmodSync(join(site.folder, "small.sow"), 0o444);
    await press("Save");
    await sees(".notice.error", "read-only");
    await editor.fill(`${MINE}# more\n`);
    await sees(".line .comment", "# more");
    await tab("Play");
    await tab("Edit");
    await sees(".notice.error", "read-only");
    chmodSync(join(site.folder, "small.sow"), 0o644);
    await press("Save");
    await sees(".state", /^Saved$/);
    assert.equal(await page.locator(".notice.error:visible").count(), 0);
  },
  { only: "server" },
);
