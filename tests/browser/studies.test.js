// Audits, simulations and comparisons: they outlive their views, can be stopped, and say what the command says.

import assert from "node:assert/strict";
import { STUDY_PATIENCE, scenario } from "./harness.js";
import { SMALL } from "./samples.js";
import { command } from "./sites.js";

const READINGS = `${SMALL}reading laps "Is there a second lap?" {\n  single { }\n  relay { sow { laps relay } }\n}\n`;
const findingsOn = (page) => page.locator(".finding").evaluateAll((all) => all.map((it) => it.dataset.id));

/** Starts a simulation that would run for hours. */
async function simulateLong({ page, open, study, press }, choices) {
  await open({ view: "audit", game: "kalah", choices });
  await page.getByLabel("Games", { exact: true }).selectOption("1000000");
  for (const seat of ["South", "North"]) await page.getByLabel(seat, { exact: true }).selectOption("medium");
  await press("Simulate");
  await study("simulate", "running");
}

scenario(
  "an audit is the command's, and its witness plays side by side",
  async ({ page, open, sees, study, download, leave }) => {
    await open({ view: "audit", game: "azigo" });
    await study("audit", "finished");
    await sees(".matrix", "chain-direction");
    const matrix = page.getByRole("region", { name: "Readings matrix" });
    await page.setViewportSize({ width: 390, height: 844 });
    const verdict = await matrix.getByRole("cell", { name: "stands", exact: true }).first().boundingBox();
    assert.ok(verdict.x >= 0 && verdict.x + verdict.width <= 390, "a phone shows the verdict");
    await page.setViewportSize({ width: 1280, height: 800 });
    assert.ok(await matrix.evaluate((box) => box.scrollWidth <= box.clientWidth), "the matrix is not cut off");
    assert.equal(await download("Download the appendix"), command(["audit", "azigo", "--html"]));
    await leave(() => page.locator('.finding[data-id="chain-direction"] .witness').first().click());
    await page.locator(".sides .place.differs").first().waitFor();
    const readings = await page.getByLabel("chain-direction").evaluateAll((all) => all.map((it) => it.value));
    assert.deepEqual(readings, ["mover", "opponent"]);
  },
);

scenario("a witness's patch never reaches an audit", async ({ page, open, study, leave, tab, sees, download }) => {
  await open({ view: "audit", game: "njombwa" });
  await study("audit", "finished");
  const [findings, appendix] = [await findingsOn(page), await download("Download the appendix")];
  assert.equal(appendix, command(["audit", "njombwa", "--html"]));
  await leave(() =>
    page.locator(".finding", { hasText: "landing seed taken } is excluded" }).locator(".witness").click(),
  );
  await sees(".heading .tag", "landing seed taken");
  await tab("Audit");
  assert.deepEqual(await findingsOn(page), findings);
  await open({ view: "audit", game: "njombwa", patch: "capture { landing seed taken }" });
  assert.deepEqual(await findingsOn(page), findings);
});

scenario("an answer says where its line goes, or that it is a choice", async ({ page, open, study, sees, leave }) => {
  await open({ view: "audit", game: "wari" });
  await study("audit", "finished");
  await sees(".instruction", /^Write .+ in the block (capture|sow)\.$/);
  await sees(".instruction", /^Write .+ outside any block\.$/);
  assert.equal(await page.locator(".instruction code", { hasText: "=" }).count(), 0);
  await leave(() => page.getByRole("link", { name: "Choose the option last-seed of the reading timing" }).click());
  assert.equal(await page.getByLabel("timing", { exact: true }).inputValue(), "last-seed");
});

scenario(
  "an audit is held against records",
  async ({ open, study, upload, sees, reload, download }) => {
    const record = '[Notation "sower"]\nA1 B2\n';
    await open({ view: "audit", game: "small.sow" });
    await upload("Records to add", "data.json", '{"moves": []}');
    await sees(".evidence .notice.error", "data.json");
    await upload("Records to add", "seen.txt", record);
    await sees(".evidence li", "seen.txt");
    await sees(".legend", "seen.txt, game 1", STUDY_PATIENCE);
    await reload();
    await study("audit", "finished");
    const files = { "small.sow": READINGS, "seen.txt": record };
    assert.equal(
      await download("Download the appendix"),
      command(["audit", "small.sow", "--records", "seen.txt", "--html"], files),
    );
  },
  { files: { "small.sow": READINGS } },
);

scenario("a simulation of two players is still there after another view and a reload", async (user) => {
  const { page, open, press, sees, tab, reload, editor } = user;
  await open({ view: "audit", game: "small.sow" });
  await page.getByLabel("Games", { exact: true }).selectOption("100");
  await page.getByLabel("North", { exact: true }).selectOption("easy");
  await press("Simulate");
  await sees(".plots", /100 games.*South wins \(random\).*North wins \(easy\)/);
  const plots = await page.locator(".plots").textContent();
  await tab("Play");
  await tab("Audit");
  await reload();
  assert.equal(await page.locator(".plots").textContent(), plots);
  await tab("Edit");
  await editor.fill(SMALL.replace("2 each", "1 each"));
  await tab("Audit");
  await sees('[data-study="simulate"] .notice', "The rules have changed");
});

scenario("a stopped audit stays stopped, with what it found", async ({ page, open, study, tab, reload, sees }) => {
  await open({ view: "audit", game: "bao" });
  await page.locator('[data-study="audit"] progress[value]').waitFor();
  await page.locator('[data-study="audit"]').getByRole("button", { name: "Stop" }).click();
  await study("audit", "stopped");
  await tab("Play");
  await tab("Audit");
  await reload();
  await sees('[data-study="audit"][data-state="stopped"] .notice', "Stopped early");
});

scenario("reloads do not pile simulations up, and each can be stopped from any view or tab", async (user) => {
  const { page, reload, study, tab, sees, secondTab } = user;
  await simulateLong(user, "holes=3,seeds=2");
  await study("audit", "finished");
  for (let time = 0; time < 3; time += 1) await reload();
  await sees("#studies summary", "1 study running");
  await page.waitForFunction(() => document.querySelector('[data-study="simulate"] progress')?.value > 0);
  await tab("Play");
  const other = await secondTab();
  await other.open({ view: "audit", game: "small.sow" });
  await other.study("audit", "finished");
  await other.page.locator("#studies summary").click();
  await other.page.locator("#studies li", { hasText: "Simulation of Kalah" }).getByRole("button").click();
  await page.locator("#studies").waitFor({ state: "hidden" });
  await tab("Audit");
  await sees('[data-study="simulate"][data-state="stopped"]', /Stopped early.*South wins \(medium\)/);
});

scenario(
  "a browser that cannot suspend WebAssembly stops a study all the same",
  async (user) => {
    await user.page.addInitScript(() => delete WebAssembly.Suspending);
    await user.page.context().route(/worker\.js$/, async (route) => {
      const response = await route.fetch();
      await route.fulfill({ response, body: `delete WebAssembly.Suspending;\n${await response.text()}` });
    });
    await simulateLong(user, "holes=3,seeds=2");
    await user.study("audit", "finished");
    await user.press("Stop");
    await user.sees('[data-study="simulate"] .notice', "Stopped with no result");
  },
  { only: "static" },
);

scenario(
  "a comparison uses the unsaved text of both sides",
  async ({ open, editor, press, sees, reload, study, page }) => {
    await open({ view: "edit", game: "twin.sow" });
    await editor.fill(SMALL.replace("<3>", "<4>"));
    await open({ view: "compare", game: "small.sow", other: "twin.sow" });
    await sees(".sides .tag", "unsaved changes");
    await press("Find where they part");
    await study("diff", "finished");
    await page.locator(".place.differs").first().waitFor();
    await reload();
    await sees(".seeker", "They part after 1 move");
  },
  { files: { "small.sow": SMALL, "twin.sow": SMALL } },
);

scenario("moves that neither side allows are not said to go alike", async ({ open, sees }) => {
  const sides = { view: "compare", game: "kalah", other: "kalah", moves: "A1 B6" };
  await open(sides);
  await sees(".verdict", "go alike under both");
  await open({ ...sides, choices: "holes=4", otherChoices: "holes=4" });
  await sees(".verdict", "Move 2, B6, cannot be played under either");
});
