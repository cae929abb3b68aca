// The main jobs in Firefox, which Playwright cannot drive as it is installed. Puppeteer does so over WebDriver BiDi.

import assert from "node:assert/strict";
import { writeFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { SITES, STUDY_PATIENCE, isSettled } from "./harness.js";
import { SOURCED, UNRULED } from "./samples.js";
import { command, folderWith, onPath } from "./sites.js";

let browser;
before(async () => {
  const executablePath = process.env.FIREFOX ?? onPath("firefox-esr", "firefox");
  browser = await puppeteer.launch({
    browser: "firefox",
    executablePath,
    extraPrefsFirefox: { "ui.prefersReducedMotion": 1 },
  });
});
after(() => browser?.close());

/** Runs in the page. */
function elementWith(selector, text) {
  return [...document.querySelectorAll(selector)].find((it) => it.textContent.includes(text) && !it.closest("[inert]"));
}

/** Runs in the page. A download is kept there to be read, and is not saved. */
function keepDownloads() {
  URL.createObjectURL = (blob) => ((window.downloaded = blob.text()), "#");
  HTMLAnchorElement.prototype.click = () => {};
}

async function newUser() {
  const [page, errors] = [await browser.newPage(), []];
  await page.setViewport({ width: 1280, height: 900 });
  page.setDefaultTimeout(STUDY_PATIENCE.timeout / 2);
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  const sees = (selector, text = "") =>
    page.waitForFunction(elementWith, {}, selector, text).catch((cause) => {
      throw new Error(`the page shows no ${selector} with "${text}" ${errors}`, { cause });
    });
  const settled = () => page.waitForFunction(isSettled);
  const click = async (selector, text) => {
    await settled();
    await (await sees(selector, text)).click();
  };
  const download = async (label) => {
    await page.evaluate(() => delete window.downloaded);
    await click("button", label);
    return (await page.waitForFunction(() => window.downloaded)).jsonValue();
  };
  const open = (route) => page.evaluate((hash) => void (location.hash = hash), String(new URLSearchParams(route)));
  return { page, errors, sees, settled, click, download, open };
}

async function playAgainstComputer({ page, click, sees }) {
  await sees('select[aria-label="North"]');
  await page.select('select[aria-label="North"]', "easy");
  await click('[data-place="A1"]');
  await sees(".log li:nth-child(2)", "B");
  await sees(".status", "South to move");
}

for (const [kind, serve] of Object.entries(SITES).filter(([kind]) => (process.env.SITE ?? kind) === kind)) {
  test(`the main jobs in Firefox (${kind})`, async (context) => {
    const [site, user] = [await serve({ "sourced.sow": SOURCED, "unruled.sow": UNRULED }), await newUser()];
    const { page, errors, sees, settled, click, download, open } = user;
    const folder = folderWith({});
    context.after(() =>
      page
        .close()
        .then(site.close)
        .then(() => rmSync(folder, { recursive: true })),
    );
    await page.goto(site.url);
    const stored = site.storageState?.origins[0].localStorage ?? [];
    await page.evaluate((items) => items.forEach(({ name, value }) => localStorage.setItem(name, value)), stored);

    await (await sees("input[type=search]")).type("Cardinall");
    await sees('.card[data-game="wari"] .board');
    await click('.card[data-game="wari"]');
    await sees(".prose", "Captures");
    await click(".tabs a", "Play");
    await playAgainstComputer(user);
    await page.reload();
    await sees(".log li:nth-child(2)", "B");
    await page.evaluate(keepDownloads);

    await open({ view: "audit", game: "sourced.sow" });
    assert.equal(
      await download("Download the appendix"),
      command(["audit", "sourced.sow", "--html"], { "sourced.sow": SOURCED }),
    );
    await click('[aria-label="Write it in: in opponent holes"]');
    await click("a", "See it in the editor");
    await sees(".line", "in opponent holes");
    await settled();
    await page.$eval(".sheet textarea", (box) => box.setSelectionRange(box.value.length, box.value.length));
    await page.keyboard.type("stu");
    await sees(".completions li", "stuck");
    await page.keyboard.press("Tab");
    await page.keyboard.type(" pases\n");
    await click(".fix", "Change to passes");
    await sees(".difference", "Your changes show");
    await click(".pane-bar .primary", "Save");
    await sees(".state", "Saved");
    assert.match(await site.read(page, "sourced.sow"), /in opponent holes[^]*\nstuck passes\n$/);

    await open({ view: "snapshot", game: "sourced.sow" });
    await click("button", "Write sourced.snap");
    await sees(".standing", "plays as");
    await open({ view: "fit", game: "unruled.sow" });
    await sees('select[aria-label="Effort"]');
    await page.select('select[aria-label="Effort"]', "0.1");
    await click("button", "Fit rules");
    await click("button", "Open as a ruleset");
    await sees(".diagnostics", "1 example holds");
    await open({ view: "compare", game: "kalah", other: "kalah", otherChoices: "capture=empty", watch: "search" });
    await sees(".place.differs");

    await open({ view: "about", game: "oware" });
    await click("button", "Publish as a page");
    await sees("dialog");
    await page.evaluate(() => delete window.downloaded);
    await click("dialog .primary");
    writeFileSync(join(folder, "oware.html"), await (await page.waitForFunction(() => window.downloaded)).jsonValue());
    assert.equal(await page.$eval("#trouble", (it) => it.textContent), "");
    await page.goto(pathToFileURL(join(folder, "oware.html")).href);
    await playAgainstComputer(user);
    assert.deepEqual(errors, []);
  });
}
