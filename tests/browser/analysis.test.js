// These tests check what the page shows of the engine's thinking: lines, depth, openings and gammons.

import assert from "node:assert/strict";
import { addressField, click, hasPlayed, pageTest, press, shows } from "./harness.js";

const numbersOn = (page, board) => page.locator(`${board} .later text`).allTextContents();

const OUT_OF_BOOK = "/#play?game=reversi&you=both&transcript=f5f6e6f4g7c6g5h8";

pageTest("a hint deepens, and shows its line on the board", { address: OUT_OF_BOOK }, async (page) => {
  await shows(page, "#play-setting", "Opening: X-square");
  await page.evaluate(() => {
    const remark = document.getElementById("play-remark");
    globalThis.remarks = [];
    const keep = (changes) =>
      globalThis.remarks.push(...changes.map(({ addedNodes }) => addedNodes[0]?.data));
    new MutationObserver(keep).observe(remark, { childList: true });
  });
  await press(page, "Hint");
  await shows(page, "#play-remark", /^Try \w\d: .* at depth \d\d\)\. Then \w\d, \w\d, /);
  assert.deepEqual((await numbersOn(page, "#play-board")).slice(0, 2), ["2", "3"]);
  const remarks = await page.evaluate(() => globalThis.remarks);
  assert.ok(new Set(remarks.map((remark) => remark.match(/depth \d+/)[0])).size >= 10);

  // The search is still going on, and must not mark the next position.
  await click(page, (await page.textContent("#play-remark")).slice(4, 6));
  await hasPlayed(page, 9);
  assert.deepEqual(await numbersOn(page, "#play-board"), []);
});

pageTest(
  "a deepening hint leaves a half-made move alone",
  { address: "/#play?game=checkers" },
  async (page) => {
    await press(page, "Hint");
    await shows(page, "#play-remark", "Then");
    await click(page, "9");
    await page.locator("#play-board .later").first().waitFor();
    await shows(page, "#play-remark", /depth \d\d/);
    await click(page, "13");
    await shows(page, "#play-moves", "9-13");
  },
);

const WITH_MISTAKE = "/#replay?game=reversi&transcript=f5f6e6f4g7c6&move=5";

pageTest("a mistake shows the line that was better", { address: WITH_MISTAKE }, async (page) => {
  await shows(page, "#replay-remark", /was better, at \d+%\. Then \w\d/);
  await page.locator("#replay-board .later").first().waitFor();
  await shows(page, "#replay-setting", "Opening: X-square");
  await press(page, "Start");
  await page.locator("#replay-setting:empty").waitFor({ state: "attached" });
});

const AT_A_SCORE =
  "/#play?game=backgammon&you=both&board=XGID=-b----E-C---eE---c-e----B-:0:0:1:43:3:5:0:7:10";

pageTest("backgammon shows its gammons, and keeps a pasted score", { address: AT_A_SCORE }, async (page) => {
  await shows(page, "#play-setting", "Match to 7: Black 5, White 3, cube at 1");
  assert.equal(addressField(page, "board"), null);
  await page.reload();
  await press(page, "Hint");
  await shows(page, "#play-remark", /Gammons: \d+% won, \d+% lost\. The match: [23]\d%\./);
});
