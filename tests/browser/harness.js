// Runs each test as a user in a browser profile of its own, once against the server and once against the static folder.
// A test also fails on any error in the browser's console. docs/testing.md lists the settings.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { SMALL } from "./samples.js";
import { MEDIA_TYPES, PAGE_SOURCE, onPath, serverSite, staticSite } from "./sites.js";

export const MARKUP = "</script><script>window.ran = true</script><img src=x onerror='window.ran = true'>";
export const MARKED_UP = `game "${MARKUP}"\nregion "${MARKUP}"\nsource book "${MARKUP}"\nextends "kalah"\n# ${MARKUP}\n`;
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };
/** How long a test waits for anything, and for a study. */
export const PATIENCE = Number(process.env.PATIENCE ?? 30) * 1000;
export const STUDY_PATIENCE = { timeout: 6 * PATIENCE };

export const SITES = { server: serverSite, static: staticSite };
/** The browser itself logs a request to a server that has stopped. */
const UNREACHABLE = /net::ERR_(CONNECTION_\w+|EMPTY_RESPONSE)/;

let launched;
after(async () => (await launched)?.close());

function launch() {
  const executablePath = process.env.CHROMIUM ?? onPath("chromium", "chromium-browser");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * A new browser profile, with whatever its pages log as an error.
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function profile(options = {}) {
  const browser = await (launched ??= launch());
  const context = await browser.newContext({
    viewport: { width: 1400, height: 900 },
    reducedMotion: "reduce",
    ...options,
  });
  const errors = [];
  context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  context.on("weberror", (failure) => errors.push(failure.error().stack ?? failure.error().message));
  context.setDefaultTimeout(PATIENCE);
  return { context, errors };
}

/** Runs in the page. */
export function isSettled() {
  return Boolean(document.querySelector(".view:not([inert]) > *") && !document.querySelector("[aria-busy]"));
}

/** What a test does to a page, in the words of a user. */
export function userOf(page, site) {
  const settled = () => page.waitForFunction(isSettled);
  const place = (name) => page.locator(`[data-place="${name}" i]`);
  const button = (name) => page.getByRole("button", { name, exact: true });
  const sees = (selector, text, options) => page.locator(selector, { hasText: text }).first().waitFor(options);
  /** Does something that leads to another view, and waits for that view. */
  const leave = async (act) => {
    await page.evaluate(() => document.querySelector(".view")?.setAttribute("data-left", ""));
    await act();
    await page.locator(".view:not([data-left])").waitFor({ state: "attached" });
    await settled();
  };
  const press = (name) => button(name).click().then(settled);
  return {
    page,
    site,
    place,
    button,
    settled,
    sees,
    leave,
    press,
    editor: page.getByLabel("Ruleset text"),
    open: (route) => leave(() => page.goto(`${site.url}#${new URLSearchParams(route)}`)),
    tab: (name) => leave(() => page.locator("nav").getByRole("link", { name, exact: true }).click()),
    reload: () => page.reload().then(settled),
    pick: (name) => place(name).click().then(settled),
    seat: (name, player) => page.getByLabel(name, { exact: true }).selectOption(player).then(settled),
    seeds: () => page.locator(".place").evaluateAll((places) => places.map((it) => Number(it.dataset.seeds))),
    moves: () => page.locator(".log button").allTextContents(),
    read: (name) => site.read(page, name),
    /** Changes a file behind the page's back. A text of `null` deletes it. */
    write: (name, text) => site.write(page, name, text),
    upload: (label, name, contents) =>
      page.getByLabel(label).setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(contents) }),
    /** Waits for the editor to hold this text. */
    holds: (text) =>
      page.waitForFunction((wanted) => document.querySelector(".sheet textarea")?.value === wanted, text),
    /** Waits for a study to reach a state, such as `finished`. */
    study: (kind, state) =>
      page.locator(`[data-study="${kind}"][data-state="${state}"]`).waitFor({ state: "attached", ...STUDY_PATIENCE }),
    async download(name, within = page) {
      const click = within.getByRole("button", { name, exact: true }).click();
      const [download] = await Promise.all([page.waitForEvent("download"), click]);
      return readFileSync(await download.path(), "utf8");
    },
    async secondTab() {
      return userOf(await page.context().newPage(), site);
    },
  };
}

/** Spares a rebuild after a change to a script or a style. */
function servePageFromSource(context) {
  return context.route(/\.(js|css)$/, (route) => {
    const name = new URL(route.request().url()).pathname.replace(/^\/workbench/, "");
    return route.fulfill({ contentType: MEDIA_TYPES[extname(name)], path: join(PAGE_SOURCE, name) });
  });
}

/**
 * @param {string} name
 * @param {(user: ReturnType<typeof userOf>) => Promise<void>} act
 * @param {{files?: Record<string, string>, only?: "server" | "static", stopsServer?: boolean}} options With any of Playwright's.
 */
export function scenario(name, act, { files = { "small.sow": SMALL }, only, stopsServer, ...options } = {}) {
  for (const [kind, serve] of Object.entries(SITES)) {
    if ([only, process.env.SITE].some((wanted) => wanted && wanted !== kind)) continue;
    test(`${name} (${kind})`, async () => {
      const site = await serve(files);
      const { context, errors } = await profile({ storageState: site.storageState, ...options });
      try {
        if (process.env.FROM_SOURCE) await servePageFromSource(context);
        await act(userOf(await context.newPage(), site));
        for (const page of context.pages()) assert.equal(await page.locator("#trouble").textContent(), "");
        assert.deepEqual(
          errors.filter((error) => !(stopsServer && UNREACHABLE.test(error))),
          [],
        );
      } catch (failure) {
        const shown = await context.pages()[0]?.locator(".notice:visible, .status, .caption").allInnerTexts();
        console.log(`${name} (${kind}) failed while the page said:`, shown, errors);
        throw failure;
      } finally {
        await context.close();
        await site.close();
      }
    });
  }
}
