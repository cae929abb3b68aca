// Connects the page to Sower, and shows the view that the address names.

import { byId, fill, html, messageOf, worded } from "./dom.js";
import { keep, recall } from "./owners/storage.js";
import { Study } from "./owners/study.js";
import { arrive, remember } from "./route.js";
import { clearComplaint, complain, surround } from "./shell.js";
import { Browser } from "./transport/browser.js";
import { Server } from "./transport/server.js";
import { Refusal, connect, greeting } from "./transport/transport.js";
import { about } from "./views/about.js";
import { audit } from "./views/audit.js";
import { balance } from "./views/balance.js";
import { catalogue } from "./views/catalogue.js";
import { collate } from "./views/collate.js";
import { compare } from "./views/compare.js";
import { edit } from "./views/edit.js";
import { fit } from "./views/fit.js";
import { heading, takesPatch } from "./views/heading.js";
import { play } from "./views/play.js";
import { relatives } from "./views/relatives.js";
import { unpackLink } from "./views/sharing.js";
import { snapshot } from "./views/snapshot.js";
import { sources } from "./views/sources.js";
import { listRunningStudies } from "./views/studies.js";
import { Workspace } from "./views/workspace.js";

/** @type {Map<string, (workspace: Workspace, into: HTMLElement) => unknown>} */
const VIEWS = new Map(
  Object.entries({ about, play, edit, audit, sources, fit, compare, collate, relatives, balance, snapshot }),
);

const main = byId("main");
let leaving = new AbortController();

async function show() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const focused = document.activeElement?.id;
  const into = html("div", { class: "view" });
  clearComplaint();
  main.setAttribute("aria-busy", "true");
  // The view that is being left no longer follows its game or its text, so it must take no more input.
  main.querySelector(".view")?.setAttribute("inert", "");
  try {
    let route = arrive();
    if (route.carried) {
      const game = await unpackLink(route.carried);
      if (signal.aborted) return;
      route = remember({ game, carried: "" });
    }
    const name = VIEWS.has(route.view) ? route.view : "about";
    if (route.patch && !takesPatch(name)) route = remember({ patch: "" });
    const workspace = route.game ? await Workspace.open(route, signal) : null;
    if (signal.aborted) return;
    const isSameGame = main.dataset.game === route.game;
    document.title = workspace ? `${workspace.inspection.title} · ${name} · Sower` : "Sower";
    fill(main, [workspace && heading(workspace, name), into]).dataset.game = route.game;
    (document.getElementById(focused ?? "") ?? main).focus({ preventScroll: true });
    if (!isSameGame) scrollTo(0, 0);
    await (workspace ? VIEWS.get(name)?.(workspace, into) : catalogue(into, signal));
  } catch (error) {
    if (signal.aborted) return;
    if (!into.isConnected) fill(main, [into]);
    into.prepend(html("p", { class: "notice error unopened", role: "alert" }, worded(messageOf(error))));
    if (!(error instanceof Refusal)) reportError(error);
  } finally {
    if (!signal.aborted) main.removeAttribute("aria-busy");
  }
}

/** @param {string | null} chosen `null` follows the system. */
function dye(chosen) {
  const isDark = chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  if (chosen) document.documentElement.dataset.theme = chosen;
  byId("theme").textContent = isDark ? "Light" : "Dark";
  byId("theme").setAttribute("aria-label", `${isDark ? "Light" : "Dark"} colours`);
  byId("theme").onclick = () => {
    keep("theme", isDark ? "light" : "dark");
    dye(isDark ? "light" : "dark");
  };
}

async function backend() {
  const module = document.querySelector("meta[name=sower-module]")?.getAttribute("content");
  if (!module) return new Server((isStopped) => (byId("stopped").hidden = !isStopped));
  const response = await fetch(module).catch(() => null);
  if (!response?.ok) throw new Refusal(`\`${module}\` could not be fetched from this site; reload to try again`);
  return Browser.start(new Uint8Array(await response.arrayBuffer()), new URL("transport/worker.js", import.meta.url));
}

async function start() {
  await connect(await backend());
  arrive();
  if (greeting.opening && !location.href.includes("#")) remember({ view: "edit", game: greeting.opening });
  listRunningStudies(byId("studies"));
  addEventListener("hashchange", show);
  await Promise.all([show(), Study.resume()]);
}

surround(main);
dye(recall("theme"));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => dye(recall("theme")));
start().catch(complain);
