import assert from "node:assert/strict";
import { firstLegal, mockBot, pageTest, press, shows } from "./harness.js";

const ZERO_SEED = "00".repeat(32);

const moveCount = (page) => page.locator("#play-moves li").count();
const hasPlayed = (page, count) =>
  page
    .locator("#play-moves li")
    .nth(count - 1)
    .waitFor();
const field = (page, name) => new URLSearchParams(page.url().split("?")[1]).get(name);

async function click(page, ...spots) {
  for (const spot of spots) await page.locator(`#play-board .target[data-spot="${spot}"]`).click();
}

pageTest("a Reversi game is played to its end", { address: "/" }, async (page) => {
  await shows(page, "#play-status", "Your move");
  assert.equal(await page.locator("#play-board .dot").count(), 4);
  for (;;) {
    await shows(page, "#play-status", /Your move|wins|draw/);
    if ((await page.textContent("#play-status")) !== "Your move") break;
    const before = await moveCount(page);
    await page.locator("#play-board .target").first().click();
    await hasPlayed(page, before + 1);
  }
  const verdict = await page.textContent("#play-status");
  assert.match(verdict, /^(Black|White) wins \d+–\d+$|^A draw$/);
  assert.equal(field(page, "transcript").length, 2 * (await moveCount(page)));
  await page.getByRole("link", { name: "Review" }).click();
  await shows(page, "#replay-remark", verdict);
});

pageTest("hint, undo, resignation and reload", { address: "/#play?transcript=f5d6" }, async (page) => {
  await press(page, "Hint");
  await shows(page, "#play-remark", /^Try [a-h]\d/);
  assert.equal(await page.locator("#play-board .hint").count(), 1);
  await click(page, "c3");
  await hasPlayed(page, 4);
  await press(page, "Undo");
  await page.waitForURL(/transcript=f5d6&/);
  await press(page, "Resign");
  await shows(page, "#play-status", "White wins by resignation");
  await page.reload();
  await shows(page, "#play-status", "White wins by resignation");
  await press(page, "Undo");
  await shows(page, "#play-status", "Your move");
  assert.equal(await moveCount(page), 2);
});

pageTest(
  "the historic opening, by keyboard",
  { address: "/#play?variant=historic&you=both" },
  async (page) => {
    await shows(page, "#play-remark", "fill the centre");
    await page.focus("#play-board");
    for (const key of ["ArrowRight", "ArrowDown", "Enter"]) await page.keyboard.press(key);
    await shows(page, "#play-remark", "Black played e5.");
    await page.fill("#play-typed", "D4");
    await page.keyboard.press("Enter");
    await page.waitForURL(/transcript=e5d4&/);
  },
);

pageTest(
  "refusals are shown, and play goes on",
  { address: "/#play?log=cut", refusals: [422] },
  async (page) => {
    await shows(page, "#alert", "cannot be read");
    await shows(page, "#play-status", "Your move");
    await page.fill("#play-typed", "a1");
    await press(page, "Move");
    await shows(page, "#alert", "a1");
    await click(page, "f5");
    await hasPlayed(page, 2);
    assert.ok(await page.isHidden("#alert"));
  },
);

pageTest(
  "a bot at a URL is played, and may try again",
  { address: "/#play?opponent=bot" },
  async (page, t) => {
    // Each change of a control calls the bot, so the number of calls depends on timing.
    let isMended = false;
    const url = await mockBot(t, (request) => (isMended ? firstLegal(request) : "<b>oops</b>"));
    await click(page, "f5");
    await shows(page, "#play-status", "Give the bot’s URL");
    await page.selectOption("#play-protocol", "json");
    await page.fill("#play-url", `${url}?key=secret`);
    await page.keyboard.press("Enter");
    await shows(page, "#alert", "<b>oops</b>");
    isMended = true;
    await press(page, "Try again");
    await hasPlayed(page, 2);
    assert.doesNotMatch(page.url(), /secret/);
  },
);

pageTest("checkers: a step, and the engine's reply", { address: "/" }, async (page) => {
  await shows(page, "#play-status", "Your move");
  await page.locator("#play-game").getByText("Checkers").click();
  await click(page, "9");
  // Only 9's destinations are targets now; a click on another piece begins again with that one.
  await page.locator('#play-board [data-spot="11"]').click();
  await click(page, "15");
  await hasPlayed(page, 2);
  await shows(page, "#play-moves li", "11-15");
});

pageTest(
  "checkers: one of two jumps",
  { address: "/#play?game=checkers&board=B:W6,7,14,15:B2" },
  async (page) => {
    await click(page, "2");
    await shows(page, "#play-choices", "2x9x18");
    await click(page, "11", "18");
    await shows(page, "#play-moves li", "2x11x18");
  },
);

pageTest(
  "backgammon: a whole turn",
  { address: `/#play?game=backgammon&seed=${ZERO_SEED}` },
  async (page) => {
    await shows(page, "#play-status", "Your move: 6 and 3");
    await click(page, "24", "18");
    assert.equal(await page.locator("#play-board .arrow").count(), 1);
    await click(page, "13", "10");
    await hasPlayed(page, 2);
    await page.reload();
    await shows(page, "#play-status", "Your move: 5 and 2");
    await press(page, "Undo");
    await shows(page, "#play-status", "Your move: 6 and 3");
  },
);

pageTest(
  "Go: the engine opens a handicap game",
  { address: "/#play?game=go&size=9&handicap=2" },
  async (page) => {
    await hasPlayed(page, 1);
    await page.locator("#play-board .target").first().click();
    await hasPlayed(page, 3);
    await press(page, "Undo");
    await page.locator("#play-undo:disabled").waitFor();
    assert.equal(await moveCount(page), 1);
  },
);

pageTest(
  "Go: a dead stone is marked, across a reload",
  { address: "/#play?game=go&you=both" },
  async (page) => {
    await click(page, "E5", "A1");
    await shows(page, "#play-remark", "White played A1");
    await press(page, "Pass");
    await shows(page, "#play-remark", "Black played pass");
    await press(page, "Pass");
    await shows(page, "#play-remark", "dead stones");
    await click(page, "A1");
    await shows(page, "#play-moves li", "mark A1");
    await page.reload();
    await press(page, "Done");
    await press(page, "Accept");
    await shows(page, "#play-status", "Black wins");
  },
);

const phone = { address: "/", viewport: { width: 340, height: 700 }, colorScheme: "dark" };
pageTest("every view fits a phone", phone, async (page) => {
  const fits = async () => assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340);
  await click(page, "f5");
  await hasPlayed(page, 2);
  await fits();
  await page.getByRole("link", { name: "Review" }).click();
  await page.locator("#replay-graph svg").waitFor();
  await fits();
  await page.getByRole("link", { name: "Arena" }).click();
  await page.fill("#arena-bots", `${"long".repeat(12)}=level:0\nlevel:1`);
  await press(page, "Start");
  await shows(page, "#arena-status", "Finished");
  await fits();
});
