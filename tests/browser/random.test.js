// A seeded run of random clicks, typing, reloads, a second tab and a server's restart.
// After each step no text and no game has been lost, and the computer is not idle. `SEED` and `STEPS` vary it.

import assert from "node:assert/strict";
import { scenario } from "./harness.js";

const SEED = Number(process.env.SEED ?? 1);
const STEPS = Number(process.env.STEPS ?? 100);
/** The ways to each view that has no board to play on. */
const DETOURS = [
  ["Test", "Snapshot"],
  ["Audit", "Fit to play"],
  ["Compare", "Collation"],
  ["Audit", "Sources"],
  ["Test"],
  ["Compare", "Relatives"],
  ["About"],
  ["Compare"],
  ["Audit"],
];
const START = 'game "Mine"\nextends "kalah:holes=4,seeds=3"\n';

/** Whole numbers below a bound, by a linear congruential generator. */
function generator(seed) {
  let state = seed;
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

/** Runs in the page. The click does not wait for the page to be ready, as a user's would not. */
function clickAmong([selector, number]) {
  const all = document.querySelectorAll(selector);
  all[number % all.length]?.dispatchEvent(new MouseEvent("click"));
}

/** Runs in the page. The computer plays only North, so its turn must end, or wait at a button that says so. */
function computerIsNotIdle() {
  const isSeated = document.querySelector('select[aria-label="North"]')?.value !== "person";
  const isItsTurn = document.querySelector(".status").textContent.match(/^North (to|is|plays)/);
  const isWaitingToBeTold = document.querySelector(".chooser").textContent.includes("Let North play");
  return !document.querySelector("[aria-busy]") && (!isSeated || !isItsTurn || isWaitingToBeTold);
}

/** Runs in the page. The moves of each game that "Earlier games" can bring back. */
function listedGames() {
  const key = Object.keys(localStorage).find((it) => it.includes(":games:"));
  return JSON.parse(localStorage[key] ?? "[]").map(({ moves }) => `${moves.join(" ")} `);
}

async function wander(first) {
  const below = generator(SEED);
  const users = [first, await first.secondTab()];
  for (const user of users) await user.open({ view: "edit", game: "mine.sow" });
  const [games, taken] = [new Set(), []];
  let [user, text, detours] = [first, START, SEED];
  const clickOne = (selector) => user.page.evaluate(clickAmong, [selector, below(1000)]);
  const toEditor = async () => (await user.editor.count()) || user.tab("Edit");
  const acts = {
    moves: async () => {
      for (let left = 1 + below(4); left > 0; left -= 1) await clickOne(below(3) ? ".place.playable" : ".place");
    },
    control: () => clickOne(".steps button:not([hidden])"),
    step: () => clickOne(".log button"),
    prompt: () => clickOne(".chooser button"),
    seat: () => user.seat("North", ["person", "random", "easy"][below(3)]),
    pace: () => user.page.getByLabel("Pace").selectOption(["instant", "instant", "quick"][below(3)]),
    view: async () => {
      for (const tab of DETOURS[detours++ % DETOURS.length]) await user.tab(tab);
      // Whatever the view offers to start or to accept is pressed, and left to run.
      await clickOne(".page .primary, .page .standing button, .page .change button");
      await user.tab(["Play", "Edit"][below(2)]);
    },
    type: async () => {
      await toEditor();
      await user.holds(text);
      const line = `# ${taken.length}\n`;
      await user.editor.press("Control+End");
      await user.page.keyboard.type(line);
      text += line;
    },
    complete: async () => {
      await toEditor();
      await user.holds(text);
      await user.editor.press("Control+End");
      await user.page.keyboard.type("omi");
      await user.page.getByRole("option", { name: /^omits/ }).click();
      await user.page.keyboard.type(` "${taken.length}"\n`);
      text += `omits "${taken.length}"\n`;
    },
    save: async () => {
      await toEditor();
      await user.holds(text);
      await user.press("Save");
      await user.sees(".state", /^Saved$/);
      assert.equal(await user.read("mine.sow"), text);
    },
    reload: () => user.reload(),
    otherTab: async () => {
      user = users[1 - users.indexOf(user)];
      await user.page.bringToFront();
    },
    restart: async () => {
      await user.site.stop?.();
      await clickOne(".place.playable");
      await user.site.restart?.();
    },
  };
  const names = [...Object.keys(acts), "moves", "moves", "moves", "type", "control", "seat", "view"];
  for (let step = 0; step < STEPS; step += 1) {
    taken.push(names[below(names.length)]);
    try {
      await acts[taken.at(-1)]();
      await user.settled();
      await user.page.waitForFunction(computerIsNotIdle);
      if (await user.editor.count()) await user.holds(text);
      games.add(`${(await user.moves()).join(" ")} `.trimStart());
      const listed = ["", ...(await user.page.evaluate(listedGames))];
      for (const game of games)
        assert.ok(
          listed.some((it) => it.startsWith(game)),
          `the game ${game}is lost`,
        );
    } catch (failure) {
      console.log(`seed ${SEED}, after: ${taken.join(" ")}`);
      throw failure;
    }
  }
  for (user of users) await toEditor().then(() => user.holds(text));
  assert.deepEqual(
    Object.keys(acts).filter((name) => !taken.includes(name)),
    [],
    "every act was tried",
  );
  assert.ok(games.size > 5 && detours - SEED >= DETOURS.length, "every view was visited");
}

scenario("random use loses nothing", wander, { files: { "mine.sow": START }, stopsServer: true });
