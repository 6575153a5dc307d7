// These tests check that what an action changes is in view, on a phone in either orientation and on a laptop.

import { click, drop, hasPlayed, pageTest, shows } from "./harness.js";

const GAME = "e6f4e3f6g5d6e7f5c5";

/** Waits until each of the elements is wholly inside the window. */
const areInView = (page, ...selectors) =>
  page.waitForFunction(
    (selectors) =>
      selectors.every((selector) => {
        const { top, bottom } = document.querySelector(selector)?.getBoundingClientRect() ?? {};
        return top >= 0 && bottom <= innerHeight && bottom > top;
      }),
    selectors,
  );

for (const viewport of [
  { width: 360, height: 640 },
  { width: 740, height: 360 },
]) {
  const size = `${viewport.width}x${viewport.height}`;

  pageTest(
    `a chosen game and a tapped mistake are in view at ${size}`,
    { address: "/#replay", viewport },
    async (page) => {
      await drop(page, "games.txt", `f5d6c3d3c4f4c5b3c2\n${GAME}\n`);
      await page.getByRole("option", { name: /^2\./ }).click();
      await shows(page, "#replay-status", "played c5");
      await areInView(page, "#replay-board svg", "#replay-status");

      await page.locator("#replay-worst button").first().click();
      await shows(page, "#replay-remark", "was better");
      await areInView(page, "#replay-board svg", "#replay-status", "#replay-remark");
    },
  );

  pageTest(
    `the end of a game is in view at ${size}`,
    { address: `/#play?transcript=${GAME.slice(0, -6)}&you=both`, viewport },
    async (page) => {
      await click(page, "e7", "f5");
      await hasPlayed(page, 8);
      await page.fill("#play-typed", "c5");
      await page.keyboard.press("Enter");
      await shows(page, "#play-status", "Black wins");
      await areInView(page, "#play-board svg", "#play-status");
    },
  );
}

pageTest(
  "a long file's list is in view beside the board",
  { address: "/#replay", viewport: { width: 1280, height: 800 } },
  async (page) => {
    await drop(page, "games.txt", `${GAME}\n`.repeat(2010));
    await shows(page, "#replay-found", "2010 games");
    await areInView(page, "#replay-board svg", "#replay-entry", "#replay-status");
  },
);
