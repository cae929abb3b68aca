// Playing by hand: the board, the kinds of move, and what is said of them.

import assert from "node:assert/strict";
import { scenario } from "./harness.js";
import { ROUND_ENDING, ROW_END, SMALL } from "./samples.js";

scenario("azigo: a hole, the reserve, a refusal and undo", async ({ page, open, pick, press, sees, seeds }) => {
  await open({ view: "play", game: "azigo" });
  await pick("A1");
  assert.deepEqual((await seeds()).slice(0, 6), [1, 6, 6, 6, 6, 5]);
  await sees(".line.used", "keep 1 unless single");
  await pick("A2");
  await sees(".refusal", "South's");
  await page.getByRole("button", { name: "North's store" }).click();
  await press("3");
  assert.deepEqual((await seeds()).slice(-6), [5, 6, 6, 6, 10, 7]);
  await press("Undo");
  assert.deepEqual((await seeds()).slice(-2), [10, 10]);
});

scenario("bao: a hole and a direction, by keyboard alone", async ({ page, open, place, sees, seeds }) => {
  await open({ view: "play", game: "bao" });
  await place("A1").focus();
  for (const key of ["ArrowUp", ...Array(5).fill("ArrowRight"), "Enter"]) await page.keyboard.press(key);
  await sees(".chooser", "From B6");
  await page.locator('[data-move="B6:ccw"]').press("Enter");
  await sees(".status", "North to move");
  // A seed from the store makes three, which run leftwards along the front row: B5, B4, B3.
  assert.deepEqual((await seeds()).slice(8, 16), [0, 0, 1, 1, 7, 0, 2, 0]);
  assert.deepEqual((await seeds()).slice(-2), [21, 22]);
});

scenario("a circular game is drawn round, and played", async ({ page, open, pick, seeds }) => {
  await open({ view: "play", game: "sat-gol" });
  const boxes = await page
    .locator('[data-place^="A"] .hollow')
    .evaluateAll((all) => all.map((it) => it.getBoundingClientRect().toJSON()));
  const mean = (key) => boxes.reduce((sum, box) => sum + box[key], 0) / boxes.length;
  const radii = boxes.map(({ x, y }) => Math.hypot(x - mean("x"), y - mean("y")));
  assert.ok(radii.length === 7 && Math.max(...radii) - Math.min(...radii) < 3);
  const before = await seeds();
  await pick("A1");
  assert.notDeepEqual(await seeds(), before);
  assert.equal(
    (await seeds()).reduce((sum, count) => sum + count),
    28,
  );
});

scenario(
  "a move is stepped seed by seed, and the line that acts lights up",
  async ({ page, open, place, sees, seeds, settled }) => {
    await open({ view: "play", game: "small.sow" });
    await page.getByLabel("Pace").selectOption("step by step");
    await place("A1").click();
    await sees(".caption", "2 seeds lifted from A1");
    const step = () => page.getByRole("button", { name: "Step", exact: true }).click();
    await step();
    await step();
    assert.deepEqual(await seeds(), [0, 3, 2, 2, 2, 2, 0, 0]);
    await sees(".line.lit", "direction anticlockwise");
    await step();
    await step();
    await sees(".line.lit", "capture <3>");
    await page.getByRole("button", { name: "Skip" }).click();
    await settled();
    assert.deepEqual(await seeds(), [0, 3, 0, 2, 2, 2, 3, 0]);
  },
  { reducedMotion: "no-preference" },
);

scenario(
  "lots are drawn at a button, and by the computer itself",
  async ({ open, pick, press, sees, moves, seat, button }) => {
    await open({ view: "play", game: "lots.sow" });
    await pick("A1");
    await sees(".status", "Lots are to be drawn");
    await pick("A2");
    assert.deepEqual(await moves(), ["A1"]);
    await press("Draw lots");
    assert.match((await moves())[1], /^(heads|tails)$/);
    assert.equal(await button("Draw lots").count(), 0);
    await seat("North", "random");
    await sees(".log li:nth-child(4)", /heads|tails/);
    await sees(".status", "South to move");
  },
  {
    files: { "lots.sow": `${SMALL}rule toss {\n  on move end\n  by lot\n  option heads { }\n  option tails { }\n}\n` },
  },
);

scenario("a choice in mid-move, and a figure of all its laps", async ({ page, open, pick, press, sees, moves }) => {
  await open({ view: "play", game: "bao", moves: "B7:ccw C4:cw B6:ccw C4:ccw" });
  await pick("B2");
  await sees(".status", "South to choose");
  assert.deepEqual((await page.locator(".chooser button").allTextContents()).sort(), ["safari", "stop"]);
  const choice = page.getByRole("group", { name: /^South has a choice because/ });
  await choice.getByRole("button", { name: "stop", description: "The move ends." }).waitFor();
  await press("safari");
  await sees(".status", "North to move");
  assert.deepEqual((await moves()).slice(-2), ["B2", "safari"]);
  await press("Figure");
  await page.getByLabel("Show").selectOption("laps");
  const image = await page.locator('.proof img[src*="Lap"]').getAttribute("src");
  const figure = decodeURIComponent(image);
  for (const lap of [1, 2, 3, 4]) assert.ok(figure.includes(`Lap ${lap}:`), `lap ${lap}`);
  // The laps are of 1, 2, 3 and 9 seeds. The first two begin off the board, so their first seeds have no arrow.
  assert.equal(figure.match(/M-4 -5L5 0/g).length, 0 + 1 + 3 + 9);
});

scenario(
  "a round ends, and closes the holes that cannot be filled",
  async ({ page, open, pick, sees, place, moves }) => {
    await open({ view: "play", ...ROUND_ENDING });
    await pick("A1");
    await sees(".caption", "Round 1 goes to South (68-30)");
    assert.doesNotMatch(await page.locator(".caption").textContent(), /moves again/);
    await sees(".notes", "round 2");
    assert.equal(await page.locator(".place .closed").count(), 3);
    assert.match(await place("B1").getAttribute("aria-label"), /closed/);
    await pick("B1");
    await sees(".refusal", "B1");
    assert.deepEqual(await moves(), ["A1"]);
  },
);

scenario("a win is given with its score only if the score decides it", async ({ page, open }) => {
  const rows = "0,0,0,0,0,0,0,0/0,1,0,0,0,0,0,0/0,1,0,0,0,0,0,0/2,2,2,0,0,0,0,0";
  await open({ view: "play", game: "bao", position: `${rows} 17,17 south`, moves: "B2" });
  assert.match(await page.locator(".status").textContent(), /^South wins\. Play stopped/);
  await open({ view: "play", game: "kalah", position: "0,0,0,0,0,1/1,0,0,0,0,0 24,22 south", moves: "A6" });
  assert.match(await page.locator(".status").textContent(), /^South wins \(25-2\d\)/);
  assert.doesNotMatch(await page.locator(".caption").textContent(), /moves again/);
});

scenario("a param that is refused stays in its field", async ({ page, open, leave, sees, seeds }) => {
  await open({ view: "play", game: "kalah" });
  const holes = page.getByLabel("holes", { exact: true });
  const type = (number) => leave(() => holes.fill(number).then(() => holes.blur()));
  await type("0");
  await sees(".notice", "must be a whole number");
  assert.equal(await holes.inputValue(), "0");
  await type("3");
  assert.equal((await seeds()).length, 8);
});

scenario(
  "the end of a round stays on show through the computer's reply, and is marked among the moves",
  async (user) => {
    const { page, open, seat, pick, sees, settled } = user;
    await open({ view: "play", ...ROUND_ENDING });
    await seat("North", "easy");
    await pick("A1");
    await sees(".log li:nth-child(2)", /B/);
    await sees(".status", "South to move").then(settled);
    assert.equal(await page.locator(".results").textContent(), "Round 1 goes to South (68-30).");
    await sees(".log .round-end", "A1Round 1 goes to South");
  },
);

scenario("the lot of Qelat says who won it, and a long move of sat-gol is told briefly", async (user) => {
  const { page, open, pick, press, sees, moves } = user;
  await open({ view: "play", game: "qelat", position: "0,0,0,0,0,1/0,0,0,0,0,3 22,22 south", moves: "A6" });
  await press("Draw lots");
  await sees(".results", `${(await moves())[1] === "to-south" ? "South" : "North"} wins the lot`);
  await open({ view: "play", game: "sat-gol" });
  await pick("A1");
  assert.match(
    await page.locator(".caption").textContent(),
    /^South sows 4 seeds from A1 anticlockwise, and \d+ more laps, to A\d\.[^.]*\.?$/,
  );
});

scenario(
  "a choice at the row's end is in sight, with the hand where the last seed fell",
  async ({ page, open, pick, place, button }) => {
    await open({ view: "play", ...ROW_END });
    await pick("A18");
    const [hand, last] = [await page.locator(".hand circle").boundingBox(), await place("A20").boundingBox()];
    assert.ok(Math.hypot(hand.x - last.x, hand.y - last.y) < last.width);
    const { y, height } = await button("cross").boundingBox();
    assert.ok(y > 0 && y + height <= 600);
  },
  { viewport: { width: 390, height: 600 } },
);

scenario(
  "a race is played by hand, with each hand on the board",
  async ({ page, open, pick, sees, moves }) => {
    await open({ view: "play", game: "race.sow" });
    await sees(".prompt", "This is a race");
    await pick("A1");
    assert.deepEqual(await page.locator(".racer").allTextContents(), ["S 2"]);
    await pick("B3");
    await sees(".caption", /South sows 2 seeds.*North sows 2 seeds/);
    assert.deepEqual([await moves(), await page.locator(".racer, .prompt").count()], [["A1", "B3"], 0]);
  },
  { files: { "race.sow": `${SMALL}race { on first turn }\n` } },
);

scenario("special seeds are drawn as such, and dropped by choice", async ({ open, pick, press, sees, place }) => {
  await open({ view: "play", game: "glass-bead-game" });
  await sees(".kinds", "yellow");
  await pick("A5");
  await sees(".prompt", "Which seed falls in B5?");
  await press("yellow");
  assert.equal(await place("B5").locator('.special[fill="yellow"]').count(), 1);
  assert.match(await place("B5").getAttribute("aria-label"), /3 seeds, 1 of them yellow, 1 of them purple/);
});

scenario(
  "seeds are laid out a handful at a click, or all at once by lot",
  async (user) => {
    const { page, open, pick, press, sees, seeds } = user;
    await open({ view: "play", game: "free.sow" });
    await pick("A1");
    await page.getByLabel("Seeds for each click").fill("4");
    for (const hole of ["A2", "A3", "B1", "B2"]) await pick(hole);
    assert.deepEqual(await seeds(), [1, 4, 1, 4, 2, 0, 0, 0]);
    await sees(".status", "South to move");
    await open({ view: "play", game: "kalah", choices: "layout=random" });
    await press("Draw lots");
    await sees(".status", "South to move");
    assert.deepEqual((await seeds()).slice(-2), [0, 0]);
  },
  { files: { "free.sow": SMALL.replace("2 each", "{ 6 freely in own holes }") } },
);

scenario("a board is folded for a window that narrows in mid-move", async ({ page, open, place, button }) => {
  await open({ view: "play", game: "azigo" });
  await page.getByLabel("Pace").selectOption("step by step");
  await place("A1").click();
  await button("Resume").waitFor();
  await page.setViewportSize({ width: 390, height: 844 });
  await button("Skip").click();
  await page.locator(".slab").nth(2).waitFor();
});
