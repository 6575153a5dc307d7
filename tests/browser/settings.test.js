// These tests check that the page offers whatever settings the catalog declares, with no list of its own.

import assert from "node:assert/strict";
import { pageTest, press, shows } from "./harness.js";

const NEW_CONTROLS = [
  { name: "pace", label: "Pace", type: "number", choices: [], step: 0.25 },
  {
    name: "rows",
    label: "Rows",
    type: "integer",
    step: 1,
    choices: [
      { value: "3", title: "Three" },
      { value: "2", title: "Two" },
    ],
  },
];

pageTest(
  "Go's settings reach the game and its link",
  { address: "/#play?game=go&you=both" },
  async (page) => {
    await page.waitForURL(/size=9&/);
    await page.locator("#play-game").getByLabel("Size").selectOption("13×13");
    await page.waitForURL(/size=13&/);
    await page.locator("#play-game").getByLabel("Komi").fill("0.5");
    await press(page, "New game");
    await page.waitForURL(/komi=0.5&/);
    await page.locator('#play-board [data-spot="N13"]').waitFor();
  },
);

const handicap = { address: "/#play?game=go&size=9&handicap=2&you=both" };
pageTest("a komi that came with a handicap goes with it, after a reload too", handicap, async (page) => {
  await page.waitForURL(/log=/);
  await page.reload();
  await shows(page, "#play-status", "White to move");
  await page.fill('#play-game [name="handicap"]', "0");
  await page.keyboard.press("Tab");
  await page.waitForURL(/komi=6.5&/);
});

pageTest(
  "a setting that is refused says why, and the game stays",
  { ...handicap, refusals: [400] },
  async (page) => {
    await page.waitForURL(/log=/);
    const before = page.url();
    await page.locator("#play-game").getByLabel("Komi").fill("5000");
    await press(page, "New game");
    await shows(page, "#play-setup-problem", /^[^`]*komi[^`]*$/i);
    assert.equal(page.url(), before);
  },
);

const arena = { address: "/#arena", refusals: [400] };
pageTest("a setting that the page has never met is drawn and sent", arena, async (page) => {
  await page.route("**/v1/games", async (route) => {
    const catalog = await (await route.fetch()).json();
    catalog.games.find(({ name }) => name === "checkers").controls = NEW_CONTROLS;
    await route.fulfill({ json: catalog });
  });
  await page.reload();

  const chooser = page.locator("#arena-game");
  await chooser.getByText("Checkers").click();
  await chooser.getByLabel("Pace").fill("1.25");
  await chooser.getByLabel("Rows").selectOption("Two");
  const [request] = await Promise.all([page.waitForRequest(/tournament$/), press(page, "Start")]);

  const { pace, rows } = request.postDataJSON();
  assert.deepEqual({ pace, rows }, { pace: 1.25, rows: 2 });
  // The real checkers has no such setting.
  await shows(page, "#arena-setup-problem", "pace");
});
