// These tests open records and links in the Replay view, and step through them.

import assert from "node:assert/strict";
import { ZERO_SEED, addressField, click, drop, pageTest, press, reportOf, shows } from "./harness.js";

/** This game of the 1977 World Championship comes from the French Othello Federation's WTHOR database. */
const REAL_GAME = `[Black "Inoue Hiroshi"]
[White "Heiberg Thomas"]
[Result "34-30"]
1. F5 D6 2. C3 F3 3. F4 D3 4. C4 G6 5. F6 E6 6. C5 C6 7. D7 D8 8. E7 G5 9. E3 D2 10. G4 H3
11. F7 B5 12. H5 G3 13. B4 B6 14. C8 B8 15. C7 E8 16. F8 G8 17. H4 H6 18. E2 D1 19. C1 A3 20. A6 A5
21. E1 F2 22. G7 C2 23. A4 H8 24. A2 B7 25. F1 B3 26. B1 B2 27. H7 A7 28. A8 A1 29. G1 G2 30. H2 H1
`;
const address = "/#replay";

async function open(page, record) {
  await page.fill("#replay-text", record);
  await press(page, "Open");
}

pageTest("a real record is stepped through and reviewed", { address }, async (page) => {
  await open(page, REAL_GAME);
  await shows(page, "#replay-remark", /Black wins 34–30.*White’s chances are 0%/);
  await shows(page, "#replay-players", "Inoue Hiroshi34");

  for (const key of ["Home", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"])
    await page.keyboard.press(key);
  await shows(page, "#replay-status", "2. White played d6");
  await shows(page, "#replay-players", "Inoue Hiroshi3 discsHeiberg Thomas3 discs");

  await page.locator("#replay-worst button:has(.white)").first().click();
  await shows(page, "#replay-remark", "was better");
  await page.locator("#replay-board .hint").waitFor();
  await press(page, "Play from here");
  await shows(page, "#play-status", "Your move");
});

pageTest("a variation is tried, outlasts a reload, and is left", { address }, async (page) => {
  await page.goto("/#replay?game=reversi&transcript=f5d6c3d3&move=1");
  await press(page, "Try a variation");
  await click(page, "f6", "e6");
  await shows(page, "#replay-remark", /^After f6, e6\. With \w\d, White’s chances are \d+%/);
  await page.reload();
  await shows(page, "#replay-remark", "After f6, e6.");
  await press(page, "Back");
  await shows(page, "#replay-remark", "After f6.");

  await press(page, "Forward");
  await shows(page, "#replay-remark", "After f6, e6.");
  await press(page, "Try a variation");
  await shows(page, "#replay-status", "1. Black played f5");
  await page.goBack();
  await shows(page, "#replay-remark", "After f6, e6.");
  await press(page, "Play from here");
  await page.waitForURL(/#play.*transcript=f5f6e6&/);
});

const copying = { address, permissions: ["clipboard-read", "clipboard-write"] };
pageTest("a link holds the result, the names and the move", copying, async (page) => {
  await open(page, "(;SZ[9]PB[Ann]PW[Bo]EV[Spring Cup]RE[W+R];B[ee];W[cc];B[gg])");
  await shows(page, "#replay-remark", "W+R");
  await page.keyboard.press("ArrowLeft");
  await press(page, "Copy link");
  await shows(page, "#replay-share", "Copied");

  const other = await page.context().newPage();
  await other.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await shows(other, "#replay-status", "2. White played C7");
  await shows(other, "#replay-players", /Ann.*Bo/);
  await shows(other, "#replay-about", "Spring Cup");
  await other.keyboard.press("End");
  await shows(other, "#replay-remark", "W+R");
});

pageTest("a dropped file is searched, and its menu agrees with the board", { address }, async (page) => {
  const others = '[Black "Zoë"]\n[Event "Oslo"]\n[Date "1999"]\n1. F5 D6 2. A1\n\n[Variant "Anti"]\n1. F5\n';
  await drop(page, "games.pgn", Buffer.from(`\uFEFF${REAL_GAME}\n${others}`, "utf16le"));
  await shows(page, "#replay-remark", "Black wins 34–30");

  await page.fill("#replay-search", "oslo 1999");
  await page.selectOption("#replay-entry", "2. Zoë – White · Oslo · 1999 · has a fault");
  await shows(page, "#replay-note", /a1/i);
  await shows(page, "#replay-status", "2. White played d6");
  await page.reload();
  await shows(page, "#replay-found", "On the board: 2. Zoë");

  await page.selectOption("#replay-entry", "3");
  await shows(page, "#replay-link-problem", "Anti");
  assert.ok(await page.isHidden("#replay-board"));
  await page.goBack();
  await shows(page, "#replay-found", "On the board: 2. Zoë");

  const later = await page.context().newPage();
  await later.goto(address);
  await later.getByText("Your records").click();
  await later.getByRole("button", { name: /^games.pgn/ }).click();
  await shows(later, "#replay-players", "Inoue");
});

pageTest(
  "untagged games are set apart, and a bare list takes a size",
  { address, refusals: [400] },
  async (page) => {
    await open(page, "f5d6c3\nf5f6e6\nf5f4e3");
    await shows(page, "#replay-found", "3 games");

    await open(page, "E5 C3 G4");
    await shows(page, "#replay-open-problem", "Kind of game");
    await page.selectOption("#replay-kind", "go");
    await page.selectOption('#replay-settings [name="size"]', "9");
    await page.waitForURL(/size=9&/);
    await shows(page, "#replay-status", "3. Black played G4");
  },
);

pageTest("a backgammon move has its names, its roll and its mover's numbers", { address }, async (page) => {
  await open(
    page,
    " 1 point match\n\n Game 1\n Ann : 0             Bo : 0\n  1) 31: 8/5 6/5       42: 8/4 6/4\n",
  );
  await shows(page, "#replay-players", /Ann.*Bo|Bo.*Ann/);
  await shows(page, "#replay-status", /2\. \w+ rolled 4 and 2, and played 8\/4 6\/4/);
  await page.locator('#replay-board [data-die="4"]').waitFor();

  const [point, ring] = await Promise.all(
    ['[data-spot="4"]', 'circle[stroke="#ffc933"]'].map((part) =>
      page.locator(`#replay-board ${part}`).first().boundingBox(),
    ),
  );
  assert.ok(ring.y >= point.y && ring.y < point.y + point.height);

  await page.goto(`/#replay?game=backgammon&seed=${ZERO_SEED}`);
  await press(page, "Try a variation");
  await click(page, "24", "15");
  await shows(page, "#replay-status", "White to move: 6 and 6");
});

pageTest("a game of checkers is marked where it was lost, and not after", { address }, async (page) => {
  const { games } = await reportOf(..."match level:5 elo:0 --game checkers --seed 01".split(" "));
  // The browser does not always keep a stream's body, so it is read on its way to the page.
  let stream = "";
  await page.route(/review$/, async (route) => {
    const response = await route.fetch();
    stream = await response.text();
    await route.fulfill({ response });
  });
  await open(page, games[0].transcript);
  await page.locator("#replay-worst button").first().waitFor();
  const { moves } = JSON.parse(stream.trim().split("\n").at(-1)).report;

  const marked = (await page.locator("#replay-worst button").allTextContents()).map(
    (text) => moves[parseInt(text) - 1],
  );
  assert.ok(
    marked.every(
      ({ loss, win_probability, win_probability_loss }) =>
        loss > 0 && win_probability + win_probability_loss >= 0.03,
    ),
  );
  assert.ok(marked.some(({ side }) => side !== games[0].result.winner));
  assert.equal(addressField(page, "game"), "checkers");
});
