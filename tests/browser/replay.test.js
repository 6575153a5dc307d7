import assert from "node:assert/strict";
import { test } from "node:test";
import { entriesIn } from "../../web/assets/replay/files.js";
import { pageTest, press, shows } from "./harness.js";

/** A game of the 1977 World Championship, as the French Othello Federation's WTHOR database has it. */
const REAL_GAME = `[Black "Inoue Hiroshi"]
[White "Heiberg Thomas"]
[Result "34-30"]
1. F5 D6 2. C3 F3 3. F4 D3 4. C4 G6 5. F6 E6 6. C5 C6 7. D7 D8 8. E7 G5 9. E3 D2 10. G4 H3
11. F7 B5 12. H5 G3 13. B4 B6 14. C8 B8 15. C7 E8 16. F8 G8 17. H4 H6 18. E2 D1 19. C1 A3 20. A6 A5
21. E1 F2 22. G7 C2 23. A4 H8 24. A2 B7 25. F1 B3 26. B1 B2 27. H7 A7 28. A8 A1 29. G1 G2 30. H2 H1
`;
const address = "/#replay";

pageTest("a real record is stepped through and reviewed", { address }, async (page) => {
  await page.fill("#replay-text", REAL_GAME);
  await press(page, "Open");
  await shows(page, "#replay-remark", "Black wins 34–30");
  await shows(page, "#replay-players", "Inoue Hiroshi34");

  for (const key of ["Home", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"])
    await page.keyboard.press(key);
  await shows(page, "#replay-status", "2. White plays d6");
  await shows(page, "#replay-players", "Inoue Hiroshi3Heiberg Thomas3");

  await page.locator("#replay-worst button").first().click();
  await shows(page, "#replay-remark", "was better");
  assert.equal(await page.locator("#replay-graph .worst").count(), 3);
  await press(page, "Play from here");
  await shows(page, "#play-status", "Your move");
});

pageTest("a dropped UTF-16 file offers each of its games", { address, refusals: [422] }, async (page) => {
  await page.locator("#replay-open").waitFor();
  const bytes = [...Buffer.from(`\uFEFF${REAL_GAME}\n[Black "Zoë"]\n1. F5 A1\n`, "utf16le")];
  const dataTransfer = await page.evaluateHandle((bytes) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], "games.pgn"));
    return transfer;
  }, bytes);
  await page.dispatchEvent("#replay-empty", "drop", { dataTransfer });
  await shows(page, "#replay-remark", "Black wins 34–30");
  await page.selectOption("#replay-entry", "2. Zoë – White");
  await shows(page, "#alert", /a1/i);
});

test("a record's format tells its game, and where each game of it begins", () => {
  const cases = [
    ["f5d6c3", "reversi", 1],
    ["1. f5-d6 2. c3-d3", "reversi", 1],
    ["1 (;GM[Othello]B[d3];)\n1 (;GM[Othello]B[f5];)", "reversi", 2],
    ["11-15 23x18", "checkers", 1],
    ['[Event "a"]\n1. 11-15 {see [Event "b"]} 0-1[Event "c"] 9-13 *', "checkers", 2],
    ["(;SZ[9]C[a \\] (b];B[aa](;W[bb])(;W[cc]))(;B[dd])", "go", 2],
    ["D4 Q16 pass", "go", 1],
    ["1. white 31: 8/5 6/5", "backgammon", 1],
    ["3 point match\r\n Game 1\r\n 1) 31: 8/5 6/5\r\n Game 2\r\n 1) 42: 8/4 6/4", "backgammon", 2],
    ['{"type":"start"}\n{"type":"game","game":{"transcript":"f5d6"}}', "reversi", 1],
    ["hello", undefined, 1],
  ];
  for (const [record, game, count] of cases) {
    assert.deepEqual(
      entriesIn(record).map((entry) => entry.game),
      Array(count).fill(game),
      record,
    );
  }
});
