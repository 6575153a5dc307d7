// These tests play each game in the Play view, against the engine, a bot or a second person.

import assert from "node:assert/strict";
import {
  ZERO_SEED,
  addressField,
  chooseGame,
  click,
  firstLegal,
  hasPlayed,
  mockBot,
  pageTest,
  press,
  pressInDialog,
  shows,
} from "./harness.js";

const moveCount = (page) => page.locator("#play-moves li").count();
const topOf = async (page, selector) => (await page.locator(selector).first().boundingBox()).y;

pageTest("a Reversi game is played to its end, by rating, and reviewed", { address: "/" }, async (page) => {
  await shows(page, "#play-status", "Your move");
  await page.selectOption("#play-opponent", "By rating");
  await page.fill("#play-rating", "100");
  await shows(page, "#play-players", "Rated 100");
  await page.reload();
  await shows(page, "#play-players", "Rated 100");
  assert.equal(await page.locator("#play-board .dot").count(), 4);
  for (;;) {
    await shows(page, "#play-status", /Your move|wins|draw/);
    if ((await page.textContent("#play-status")) !== "Your move") break;
    const before = await moveCount(page);
    await page.locator("#play-board").press("Enter");
    await page.locator("#play-moves li").nth(before).waitFor();
  }
  const verdict = await page.textContent("#play-status");
  assert.match(verdict, /^(Black|White) wins \d+–\d+$|^A draw$/);
  assert.equal(addressField(page, "transcript").length, 2 * (await moveCount(page)));

  await page.selectOption("#play-side", "white");
  await shows(page, "#play-pending", "next game");
  assert.equal(addressField(page, "you"), "black");

  await page.locator("#play-graph svg").click();
  await shows(page, "#replay-players", "Rated 100");
  await page.keyboard.press("End");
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
  await pressInDialog(page, "Cancel");
  await press(page, "Resign");
  await pressInDialog(page, "Resign");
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
  "a typed move that is refused stays, with the cause beside it",
  { address: "/", refusals: [422] },
  async (page) => {
    await shows(page, "#play-status", "Your move");
    await page.fill("#play-typed", "a1");
    await press(page, "Move");
    await shows(page, "#play-moves-problem", "a1");
    assert.equal(await page.inputValue("#play-typed"), "a1");
    await click(page, "f5");
    await hasPlayed(page, 2);
    assert.ok(await page.isHidden("#play-moves-problem"));
  },
);

pageTest(
  "a bot's protocol is found, and a click straight after its URL counts",
  { address: "/#play?opponent=bot" },
  async (page, t) => {
    let isMended = false;
    const url = await mockBot(t, (request) => (isMended ? firstLegal(request) : "<b>oops</b>"));
    await shows(page, "#play-status", "Your move");
    await page.fill("#play-url", `${url}?key=secret`);
    await click(page, "f5");
    await shows(page, "#play-problem", "<b>oops</b>");
    isMended = true;
    await press(page, "Try again");
    await hasPlayed(page, 2);
    assert.doesNotMatch(page.url(), /secret/);

    await page.selectOption("#play-protocol", "fragment");
    await chooseGame(page, "play", "Checkers");
    await page.waitForURL(/checkers/);
    await page.selectOption("#play-protocol", "json");
    await page.goBack();
    await hasPlayed(page, 2);
    assert.equal(await page.inputValue("#play-protocol"), "fragment");
  },
);

pageTest(
  "a change of side in mid-game waits for the next",
  { address: "/#play?transcript=f5d6" },
  async (page) => {
    await shows(page, "#play-status", "Your move");
    await page.selectOption("#play-side", "white");
    await shows(page, "#play-pending", "next game");
    await click(page, "c3");
    await hasPlayed(page, 4);
    await press(page, "New game");
    await shows(page, "#play-players", /Level 3.*You/);
  },
);

pageTest(
  "a score says where the empty squares went",
  { address: "/#play?transcript=e6f4e3f6g5d6e7f5c5" },
  async (page) => {
    await shows(page, "#play-status", "Black wins 64–0");
    await shows(page, "#play-players", "13 discs");
    await shows(page, "#play-remark", "The winner is given the 51 empty squares.");
  },
);

pageTest(
  "discs turn, and pieces move",
  { address: "/#play?you=both", reducedMotion: "no-preference" },
  async (page) => {
    await page.evaluate(() => {
      const { animate } = Element.prototype;
      window.animated = [];
      Element.prototype.animate = function (frames, timing) {
        window.animated.push(Object.keys(frames).join());
        return animate.call(this, frames, timing);
      };
    });
    const animated = () => page.evaluate(() => window.animated.splice(0).sort());

    await click(page, "f5");
    await hasPlayed(page, 1);
    assert.deepEqual(await animated(), ["scale", "scale", "scale,opacity"]);
    await page.locator(".leaving").waitFor({ state: "detached" });

    await chooseGame(page, "play", "Checkers");
    await click(page, "11", "15");
    await shows(page, "#play-moves li", "11-15");
    assert.deepEqual(await animated(), ["translate"]);
  },
);

const jumps = { address: "/#play?game=checkers&board=B:W6,15,24,32,29:B1,4" };
pageTest("checkers: a hint has every leg, and the user's end is at the bottom", jumps, async (page) => {
  await press(page, "Hint");
  await shows(page, "#play-remark", "1x10x19x28");
  assert.equal(await page.locator("#play-board .arrow").count(), 3);
  assert.ok((await topOf(page, '[data-spot="1"]')) > (await topOf(page, '[data-spot="32"]')));
  await click(page, "1", "28");
  await shows(page, "#play-moves li", "1x10x19x28");
});

pageTest("checkers: a step, and the engine's reply", { address: "/" }, async (page) => {
  await shows(page, "#play-status", "Your move");
  await chooseGame(page, "play", "Checkers");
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
    await page.locator('[data-die="6"][opacity="0.25"]').waitFor();
    await shows(page, "#play-board text", "161 pips");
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
    await shows(page, "#play-remark", "Black passed");
    await press(page, "Pass");
    await shows(page, "#play-remark", "dead stones");
    await page.locator('#play-board [data-spot="J9"]').click();
    await click(page, "A1");
    await shows(page, "#play-remark", "As marked, Black wins by 74.5.");
    await shows(page, "#play-players", /80 points.*5.5 points/);
    assert.equal(await moveCount(page), 5);

    await press(page, "Mark a seki");
    await click(page, "J9");
    await shows(page, "#play-players", /Black0 points/);
    // Any sooner, a second click on the same point would be half of a double click.
    await page.waitForTimeout(500);
    await click(page, "J9");
    await hasPlayed(page, 7);
    await page.reload();
    await press(page, "Done");
    await shows(page, "#play-remark", "Accept if");
    await press(page, "Accept");
    await shows(page, "#play-status", "Black wins");
  },
);

for (const spots of [
  ["24", "18", "15"],
  ["24", "15"],
  ["24", "21", "21", "15"],
]) {
  const address = `/#play?game=backgammon&seed=${ZERO_SEED}&you=both`;
  pageTest(`backgammon: one checker goes ${spots.join(", ")}`, { address }, async (page) => {
    await click(page, ...spots);
    await shows(page, "#play-moves li", /63: 24\/(18 18|21 21)\/15/);
  });
}

const unseeded = { address: "/#play?game=backgammon&transcript=1.+black+63:+24/15" };
pageTest("backgammon: a link with no seed rolls, and keeps its roll", unseeded, async (page) => {
  await shows(page, "#play-status", /Your move: \d and \d/);
  const status = await page.textContent("#play-status");
  await page.reload();
  await shows(page, "#play-status", status);
});
