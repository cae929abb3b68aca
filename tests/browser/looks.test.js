// Every view has no serious fault of accessibility, light or dark, and can be read on a phone. So can the pages to print.
// `PICTURES=folder` also saves each as it looks wide, narrow and printed.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import axe from "axe-core";
import { profile, scenario } from "./harness.js";
import { command } from "./sites.js";
import { TOUR_FILES, tour } from "./tour.js";

const [WIDE, NARROW] = [
  { width: 1280, height: 800 },
  { width: 390, height: 844 },
];
const SMALLEST_PIXELS = 10;

/** Runs in the page. */
async function seriousFaults(rules) {
  const { violations } = await window.axe.run({
    resultTypes: ["violations"],
    preload: false,
    ...(rules && { runOnly: rules }),
  });
  const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  return serious.map(({ id, nodes }) => `${id} at ${nodes[0].target}: ${nodes[0].failureSummary}`);
}

/** Runs in the page. A drawing's text is scaled with it. An owner's initial is only a second sign beside its colour. */
async function illegibleParts(smallest) {
  await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  const size = (text) =>
    parseFloat(getComputedStyle(text).fontSize) * Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b);
  const texts = [...document.querySelectorAll("svg text:not(.initial)")].filter((text) => text.checkVisibility());
  const tiny = texts
    .filter((text) => size(text) < smallest)
    .map((text) => `"${text.textContent}" is ${size(text).toFixed(1)} px`);
  return [
    ...tiny.slice(0, 1),
    ...(document.documentElement.scrollWidth > innerWidth ? ["it is wider than the window"] : []),
  ];
}

async function faultsOf(page, name) {
  const faults = [];
  const note = (state, found) => faults.push(...found.map((fault) => `${name}, ${state}: ${fault}`));
  const picture = (state) =>
    process.env.PICTURES &&
    page.screenshot({ path: join(process.env.PICTURES, `${name}-${state}.png`), fullPage: true });
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  note("wide", await page.evaluate(illegibleParts, SMALLEST_PIXELS));
  note("light", await page.evaluate(seriousFaults));
  await picture("wide");
  await page.setViewportSize(NARROW);
  await page.emulateMedia({ colorScheme: "dark" });
  // A board is folded anew for the narrower window.
  await page.evaluate(illegibleParts, 0);
  await page.waitForFunction(() => !document.querySelector("[aria-busy]"));
  note("narrow", await page.evaluate(illegibleParts, SMALLEST_PIXELS));
  note(
    "dark",
    await page.evaluate(seriousFaults, ["color-contrast", "link-in-text-block", "scrollable-region-focusable"]),
  );
  await picture("narrow");
  await page.emulateMedia({ colorScheme: "light" });
  await page.setViewportSize(WIDE);
  if (process.env.PICTURES) await page.pdf({ path: join(process.env.PICTURES, `${name}.pdf`), format: "A4" });
  return faults;
}

scenario(
  "each view is accessible, and fits a phone",
  async (user) => {
    const faults = [];
    for await (const name of tour(user)) faults.push(...(await faultsOf(user.page, name)));
    assert.deepEqual(faults, []);
  },
  { files: TOUR_FILES, only: "server", viewport: WIDE },
);

test("the pages to print are accessible, fit a phone, and print no text under 8 pt", async () => {
  const pages = { appendix: ["audit", "azigo", "--effort", "0.05"], sheet: ["explain", "bao", "--sheet"] };
  for (const [name, words] of Object.entries(pages)) {
    const { context } = await profile({ viewport: WIDE });
    const page = await context.newPage();
    await page.setContent(command([...words, "--html"]));
    assert.deepEqual(await faultsOf(page, name), []);
    // A4 within the page's margins is 680 px wide, and 8 pt is 10.67 px.
    await page.setViewportSize({ width: 680, height: 980 });
    await page.emulateMedia({ media: "print" });
    assert.deepEqual(await page.evaluate(illegibleParts, 10.66), []);
    await context.close();
  }
});
