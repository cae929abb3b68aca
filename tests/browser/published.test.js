// The one file that `sower publish` and the workbench's button write, opened from disk with no network.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { MARKED_UP, MARKUP, PHONE, profile, scenario, userOf } from "./harness.js";
import { SMALL } from "./samples.js";
import { BINARY, STATIC_FOLDER, folderWith } from "./sites.js";

const folder = folderWith({
  "tag.sow": MARKED_UP,
  "private/base.sow": SMALL,
  "private/heir.sow": 'game "Heir"\nextends "base"\nstart 5 each\n',
});
after(() => rmSync(folder, { recursive: true }));

function publish(name, ...games) {
  const env = { ...process.env, SOWER_STATIC: STATIC_FOLDER };
  execFileSync(BINARY, ["publish", ...games, "--output", name], { cwd: folder, env, stdio: "pipe" });
  return join(folder, name);
}

/** Opens the file, and afterwards checks that it asked for nothing else and logged no error. */
async function visit(path, act, options) {
  const { context, errors } = await profile({ offline: true, ...options });
  const [url, requests] = [pathToFileURL(path).href, []];
  context.on("request", (request) => /^(blob|data):/.test(request.url()) || requests.push(request.url()));
  try {
    const user = userOf(await context.newPage());
    await user.page.goto(url);
    await user.settled();
    await act(user);
    assert.deepEqual([...new Set(requests)], [url]);
    assert.equal(await user.page.locator("#trouble").textContent(), "");
  } finally {
    await context.close();
    assert.deepEqual(errors, []);
  }
}

test("a published Azigo is small, and plays to a capture by touch on a phone", async (context) => {
  const path = publish("azigo.html", "azigo");
  assert.ok(statSync(path).size < 5e6);
  const play = async ({ page, sees, place, settled, moves, reload }) => {
    // Other tests share the machine, so a slow start is tried again.
    const age = () => page.evaluate(() => Math.round(performance.now()));
    const times = [await age()];
    while (times.at(-1) >= 2000 && times.length < 20) times.push(await reload().then(age));
    context.diagnostic(`${statSync(path).size} bytes, ready after ${times.join(", ")} ms`);
    assert.ok(Math.min(...times) < 2000);
    await sees(".prose", /captures/);
    await sees("aside", "Murray");
    for (let turn = 0; !(await page.locator(".place.taken").count()); turn += 1) {
      assert.ok(turn < 60, "nothing was captured");
      const holes = await page.locator('.place.playable[data-place^="A"]').all();
      await (holes.at(-1) ?? place("store").first()).tap();
      await sees(`.log li:nth-child(${2 * turn + 1})`, /./);
      if (await page.locator(".place.taken").count()) break;
      await sees(`.log li:nth-child(${2 * turn + 2})`, /./).then(settled);
    }
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    await sees(".status", /South to move|wins/);
    const played = await moves();
    await reload();
    assert.deepEqual(await moves(), played);
  };
  await visit(path, play, PHONE);
});

test("markup stays text, parents are carried, and a strong player says that it is learning", async () => {
  await visit(publish("three.html", "tag.sow", "private/heir.sow", "oware"), async (user) => {
    const { page, sees, seeds, leave, seat, pick } = user;
    for (const selector of ["h1", ".titles p", "aside li"]) await sees(selector, MARKUP);
    assert.ok((await page.title()).includes(MARKUP));
    assert.equal(await page.locator("main script, img").count(), 0);
    assert.equal(await page.evaluate(() => window.ran), undefined);
    assert.doesNotMatch(await page.locator("#contents").getAttribute("data-games"), /private/);
    const choose = (label) => leave(() => page.locator("#game").selectOption({ label }));
    await choose("Heir");
    assert.deepEqual(await seeds(), [5, 5, 5, 5, 5, 5, 0, 0]);
    await choose("Oware");
    await seat("North", "expert");
    await pick("A1");
    await sees(".status", "North is learning");
    await seat("North", "easy");
    await sees(".status", "South to move");
  });
});

scenario(
  "the button publishes unsaved text with another game",
  async ({ page, open, editor, tab, press, download }) => {
    await open({ view: "edit", game: "small.sow" });
    await editor.fill(SMALL.replace("2 each", "1 each"));
    await tab("About");
    await press("Publish as a page");
    await page.getByLabel("Add a game").selectOption("kalah");
    writeFileSync(join(folder, "button.html"), await download("Download"));
    await visit(join(folder, "button.html"), async (reader) => {
      assert.deepEqual(await reader.seeds(), [1, 1, 1, 1, 1, 1, 0, 0]);
      assert.deepEqual(await reader.page.locator("#game option").allTextContents(), ["Small", "Kalah"]);
      await reader.pick("A1");
      await reader.sees(".log", /B\d/);
    });
  },
);
