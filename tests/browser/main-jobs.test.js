// These tests do the main job of each view. They use only what Firefox's driver has too, and are run in both
// browsers.

import assert from "node:assert/strict";
import {
  click,
  fillArenaForm,
  firstLegal,
  hasPlayed,
  mockBot,
  openLatestGame,
  pageTest,
  press,
  runToItsEnd,
  shows,
} from "./harness.js";

pageTest(
  "Play: a move, a hint, a reload and a second tab",
  { address: "/#play?opponent=1" },
  async (page) => {
    await click(page, "f5");
    await hasPlayed(page, 2);
    await press(page, "Hint");
    await shows(page, "#play-remark", "Try ");
    await page.reload();
    await hasPlayed(page, 2);

    const other = await openLatestGame(page.context());
    await press(other, "Undo");
    await hasPlayed(page, 0);
  },
);

pageTest("Arena: a tournament is played, kept, and replayed", { address: "/#arena" }, async (page, t) => {
  await fillArenaForm(page, 2, `Ann=${await mockBot(t, firstLegal)}`, "level:1");
  await runToItsEnd(page);
  await page.reload();
  await shows(page, "#arena-count", "2 of 2 games");
  await shows(page, ".standings", "Ann");

  await page.locator("#arena-list button").first().click();
  await page.getByRole("link", { name: "Replay this game" }).click();
  await shows(page, "#replay-remark", /wins|draw/);
});

pageTest(
  "Replay: a record is reviewed, stepped through and varied",
  { address: "/#replay" },
  async (page) => {
    await page.fill("#replay-text", "e6f4e3f6g5d6e7f5c5");
    await press(page, "Open");
    await page.locator("#replay-worst button").first().waitFor();
    await page.keyboard.press("Home");
    await shows(page, "#replay-status", "The start");
    await press(page, "Try a variation");
    await click(page, "f5");
    await shows(page, "#replay-remark", "After f5");

    await page.reload();
    await shows(page, "#replay-remark", "After f5");
    await page.getByText("Your records").click();
    await shows(page, "#replay-kept li", "1 game");
    assert.equal(await page.locator("#replay-kept li").count(), 1);
  },
);
