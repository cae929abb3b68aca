// The game on the board is never lost, and the computer never left idle.

import assert from "node:assert/strict";
import { scenario } from "./harness.js";
import { command } from "./sites.js";

const KALAH = { view: "play", game: "kalah" };
const FOUR_MOVES = ["A1", "B1", "A2", "B2"];
const UNDER_WAY = { ...KALAH, moves: FOUR_MOVES.join(" ") };
const PICTURE = Buffer.from("89504e470d0a1a0a0000000d49484452", "hex");

scenario(
  "the game outlives its view, a reload and its tab",
  async ({ page, open, pick, tab, reload, moves, secondTab }) => {
    await open(KALAH);
    await pick("A1");
    await tab("About");
    await tab("Edit");
    await pick("B1");
    await reload();
    assert.deepEqual(await moves(), ["A1", "B1"]);
    const other = await secondTab();
    await page.close();
    await other.open(KALAH);
    assert.deepEqual(await other.moves(), ["A1", "B1"]);
  },
);

scenario("an address of the first release opens at its move", async ({ page, open, moves, seeds }) => {
  await open({ ...KALAH, choices: "seeds=3", moves: "A1 B1 A2", at: "1" });
  assert.deepEqual(await moves(), ["A1", "B1", "A2"]);
  assert.deepEqual((await seeds()).slice(0, 6), [0, 4, 4, 4, 3, 3]);
  assert.equal(await page.locator(".log [aria-current]").textContent(), "A1");
});

scenario("a text or a picture loaded as a record leaves the game alone", async ({ open, upload, sees, moves }) => {
  await open(UNDER_WAY);
  await upload("Record to load", "letter.txt", "Dear colleague, here is the game.\n");
  await sees(".notice.error", /Nothing was loaded.*letter\.txt/);
  await upload("Record to load", "board.png", PICTURE);
  await sees(".notice.error", "board.png");
  assert.deepEqual(await moves(), FOUR_MOVES);
});

scenario("later moves outlast a step back, a seated computer and a saved record", async (user) => {
  const { open, press, seat, moves, download, button, sees } = user;
  await open(UNDER_WAY);
  await press("A1");
  await seat("North", "easy");
  await button("Let North play from here").waitFor();
  assert.deepEqual(await moves(), FOUR_MOVES);
  assert.match(await download("Save record"), /1\. A1 B1 2\. A2 B2/);
  await press("Let North play from here");
  await sees(".status", "South to move");
  await press("Back to the game before");
  assert.deepEqual(await moves(), FOUR_MOVES);
});

scenario(
  "a new game can be taken back, even after a reload",
  async ({ page, open, press, pick, reload, moves, settled }) => {
    await open(UNDER_WAY);
    await press("New game");
    await reload();
    assert.deepEqual(await moves(), []);
    await pick("A5");
    await press("Back to the game before");
    assert.deepEqual(await moves(), FOUR_MOVES);
    await press("Earlier games");
    await page.getByRole("dialog").getByRole("button", { name: "1 move" }).click().then(settled);
    assert.deepEqual(await moves(), ["A5"]);
  },
);

scenario("a position that is typed outlasts a slip, a click and a reload", async (user) => {
  const { page, open, press, pick, sees, seeds, reload } = user;
  await open(KALAH);
  await press("Set up a position");
  const box = page.getByLabel("Position", { exact: true });
  await box.fill("1,2,3,4,5/6,5,4,3,2,1 0,0 north");
  await press("Play from here");
  await sees(".setup .notice", "6 numbers");
  await pick("A1");
  await reload();
  assert.equal(await box.inputValue(), "1,2,3,4,5/6,5,4,3,2,1 0,0 north");
  await box.fill("1,2,3,4,5,6/6,5,4,3,2,1 0,0 north");
  await pick("A1");
  assert.equal(await box.inputValue(), "2,2,3,4,5,6/6,5,4,3,2,1 0,0 north");
  await press("Play from here");
  await sees(".status", "North to move");
  assert.deepEqual(await seeds(), [2, 2, 3, 4, 5, 6, 6, 5, 4, 3, 2, 1, 0, 0]);
});

scenario(
  "a faulty record's error stays, and the computer waits",
  async ({ open, seat, upload, sees, moves, reload, button }) => {
    await open(KALAH);
    await seat("North", "random");
    await upload("Record to load", "faulty.txt", '[Notation "sower"]\n1. A1 A2\n');
    await sees(".notice.error", /as far as move 1\. Line 2 of faulty\.txt/);
    await reload();
    await button("Let North play from here").waitFor();
    await sees(".notice.error", "faulty.txt");
    assert.deepEqual(await moves(), ["A1"]);
  },
);

scenario(
  "a record is loaded under the choices that it was saved under",
  async ({ page, open, upload, sees, moves, leave }) => {
    const record = command(["replay", "kalah:holes=4,seeds=3", "game.txt", "--record"], {
      "game.txt": '[Notation "sower"]\nA1 B1\n',
    });
    await open(KALAH);
    await leave(() => upload("Record to load", "saved.txt", record));
    await sees(".notice:not(.error)", "holes=4,seeds=3");
    assert.equal(await page.getByLabel("holes", { exact: true }).inputValue(), "4");
    assert.deepEqual(await moves(), ["A1", "B1"]);
  },
);

scenario("a hint is given, the computer replies, and the record comes back", async (user) => {
  const { open, press, pick, sees, seat, seeds, download, upload, settled } = user;
  await open(KALAH);
  await press("Hint");
  await sees(".caption", /Try A\d/);
  await seat("North", "easy");
  await pick("A1");
  await sees(".status", "South to move");
  const [reached, record] = [await seeds(), await download("Save record")];
  await press("New game");
  await upload("Record to load", "saved.txt", record);
  await sees(".log", /B\d/).then(settled);
  assert.deepEqual(await seeds(), reached);
});

scenario(
  "clicks on the computer's turn neither stop it nor move for it",
  async ({ page, open, pick, seat, sees, moves }) => {
    await open({ view: "play", game: "oware" });
    await seat("North", "easy");
    // The clicks are made in the page, in the instant that the computer begins to think.
    const refusals = page.evaluate(async () => {
      while (!/thinking/.test(document.querySelector(".status").textContent))
        await new Promise((next) => setTimeout(next));
      return ["A2", "B3"].map((name) => {
        document.querySelector(`[data-place="${name}"]`).dispatchEvent(new MouseEvent("click"));
        return document.querySelector(".caption").textContent;
      });
    });
    await pick("A1");
    for (const refusal of await refusals) assert.match(refusal, /the computer plays North/);
    await sees(".status", "South to move");
    assert.equal((await moves()).length, 2);
  },
);

scenario("Undo and Redo never leave the computer idle", async ({ page, open, press, seat, sees, button, moves }) => {
  await open({ view: "play", game: "oware", moves: "A1 B1 A2 B2" });
  await seat("North", "easy");
  await press("Undo");
  await sees(".log [aria-current]", "B1");
  await press("Redo");
  await sees(".log [aria-current]", "B2");
  await sees(".status", "South to move");
  await press("New game");
  await seat("North", "person");
  await seat("South", "easy");
  await sees(".status", "North to move");
  await press("Undo");
  await button("Let South play from here").click();
  await sees(".status", "North to move");
  assert.equal((await moves()).length, 1);
  assert.equal(await page.locator(".place.playable").count(), 6);
});

scenario(
  "the page answers while the computer learns, and says why it waits",
  async ({ open, pick, seat, sees, press }) => {
    await open({ view: "play", game: "oware" });
    await seat("North", "expert");
    await pick("A1");
    await sees(".status", "North is learning this game");
    await press("Figure");
    await press("Close");
    await seat("North", "easy");
    await sees(".status", "South to move");
  },
);
