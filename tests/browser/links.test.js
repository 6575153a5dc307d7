// These tests open links that release 0.1.0 wrote. People keep links, so each must open as it did then.

import assert from "node:assert/strict";
import { pageTest, shows } from "./harness.js";

const LINKS = {
  "a resignation": {
    query:
      "game=reversi&log=eJx1kN0KgzAMRt8l195M2I--yhgjzujKYuvaqoj03ZcyWHXgXU6aHL50ARpJewfldQF8eGOhBDc7yOCldB3Bo_WCPc5sUDoLNMo6L0-VtEe0CnUk45_EbCCELKmqJOoZZ6HOjCTUHP-crPqYIr_cMnDvAa1M5cVGNu3J6tOO7LySHYq9ZJacanXS_TgpN6ub_2mxoztJuUkgioH92jUprel7RQgxFpFM6oE5fABhf339&opponent=3&you=black",
    status: "White wins by resignation",
    moves: 2,
    settings: { variant: "othello" },
  },
  "Go with settings": {
    query:
      "game=go&size=9&komi=5.5&handicap=0&ko=simple&transcript=%28%3BFF%5B4%5DGM%5B1%5DSZ%5B9%5DKM%5B5.5%5DRU%5BJapanese%5D%0A%3BB%5Bee%5D%3BW%5Bai%5D%29&opponent=3&you=both",
    status: "Black to move",
    moves: 2,
    settings: { size: "9", komi: "5.5", handicap: "", ko: "simple", scoring: "territory" },
  },
  "Go with a marked stone": {
    query:
      "game=go&log=eJyVkMEKwjAQRH9F9lykPVgwNw9-hXjYtpGGpknIxkot_Xe3UIhVInicye682UwgB2kCgbhMgHWwHgTQSJBBp0yziIA-sHQ4aovsTHBTngI_VWy3aBpVowOR84pl11lSQVmDegmxvQJR7g8ZkHpKEMd5ziKpihyncWTV24Gn4HzYIpmwdLyyyeQy36Q8Uimn4ldKkefJMkgUY1YVg5L0P9Y-Ptm69OhbsR59FwmL2n0d2aIy63V8KUnJtrlrPb8AiU2bag&opponent=3&you=both",
    status: "Black to move",
    moves: 5,
    settings: { size: "9", komi: "", handicap: "", ko: "positional", scoring: "territory" },
  },
  backgammon: {
    query: `game=backgammon&transcript=%5Bseed+${"00".repeat(32)}%5D%0A1.+black+63%3A+24%2F18+13%2F10%0A&opponent=3&you=both`,
    status: "White to move: 6 and 6",
    moves: 1,
    settings: {},
  },
  checkers: {
    query:
      "game=checkers&transcript=%5BEvent+%22%3F%22%5D%0A%5BGameType+%2221%22%5D%0A%5BResult+%22*%22%5D%0A%0A1.+11-15+*%0A&opponent=3&you=both",
    status: "White to move",
    moves: 1,
    settings: {},
  },
};

const settingsInForm = (page) =>
  page.$$eval("#play-game .fields [name]", (controls) =>
    Object.fromEntries(controls.map(({ name, value }) => [name, value])),
  );

for (const [name, { query, status, moves, settings }] of Object.entries(LINKS)) {
  pageTest(`a released link opens: ${name}`, { address: `/#play?${query}` }, async (page) => {
    await shows(page, "#play-status", status);
    assert.equal(await page.locator("#play-moves li").count(), moves);
    assert.deepEqual(await settingsInForm(page), settings);

    await page.goto(`/#replay?${query}`);
    await shows(page, "#replay-status", new RegExp(`^${moves}\\. `));
  });
}
