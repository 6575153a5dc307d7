// These tests show every view at four widths, in light and dark. Nothing may be cut off, and axe-core may
// have no serious finding. If SCREENSHOTS names a folder, a screenshot of each is saved there.

import assert from "node:assert/strict";
import { join } from "node:path";
import axe from "axe-core";
import {
  ZERO_SEED,
  brokenBot,
  click,
  drop,
  fillArenaForm,
  heldBot,
  mockBot,
  pageTest,
  press,
  shows,
} from "./harness.js";

const WIDTHS = [320, 390, 1280, 1920];
const LONG_NAME = "Wolfeschlegelsteinhausenbergerdorff the Elder";

/** Finds text that sticks out of the page or of its own box, unless the box scrolls. */
function findCutOff() {
  const isCut = (element) => {
    if (!element.checkVisibility() || element.closest(".scroll, .visually-hidden, svg")) return false;
    const { left, right } = element.getBoundingClientRect();
    const overflows = element.scrollWidth > element.clientWidth + 1 && element.clientWidth > 0;
    return left < 0 || right > innerWidth || (overflows && !element.matches("input, textarea, select"));
  };
  return [...document.body.querySelectorAll("*")]
    .filter(isCut)
    .map((element) => element.outerHTML.slice(0, 90));
}

async function assertLooksRight(page, name) {
  await page.evaluate(axe.source);
  for (const [index, width] of WIDTHS.entries()) {
    await page.setViewportSize({ width, height: width < 1000 ? 700 : (width * 9) / 16 });
    assert.deepEqual(await page.evaluate(findCutOff), [], `${name} at ${width} px`);

    // The layout does not depend on the colours, so the narrow pair and the wide pair each have both.
    const colorScheme = index % 2 ? "dark" : "light";
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
    const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
    assert.deepEqual(
      serious.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 150)}`),
      [],
      `${name}, ${width} px, ${colorScheme}`,
    );

    const { SCREENSHOTS } = process.env;
    if (SCREENSHOTS)
      await page.screenshot({ path: join(SCREENSHOTS, `${name}-${width}.png`), fullPage: true });
  }
}

pageTest(
  "Play",
  { address: "/#play?game=go&size=9&transcript=E5+A1+pass+pass&opponent=elo:300" },
  async (page) => {
    await shows(page, "#play-remark", "dead stones");
    await assertLooksRight(page, "marking");

    await page.goto(`/#play?game=backgammon&seed=${ZERO_SEED}&opponent=bot`);
    await click(page, "24", "18", "13");
    await assertLooksRight(page, "backgammon");

    await page.goto("/#play?transcript=e6f4e3f6g5d6e7f5&opponent=1");
    await click(page, "c5");
    await page.locator("#play-graph svg").waitFor();
    await page.getByText("Your games").click();
    await page.locator("#play-kept li").waitFor();
    await assertLooksRight(page, "ending");
  },
);

pageTest("Replay", { address: "/#replay" }, async (page) => {
  const game = `[Event "Spring Open"]\n[Black "${LONG_NAME}"]\n[White "Bo"]\n1. 11-15 24-20 2. 15-19 23x16 3. 12x19 22-18 4. 19-23 26x19 5. 1-2\n\n`;
  await drop(page, "open.pdn", game.repeat(2));
  await page.locator("#replay-graph svg").waitFor();
  await assertLooksRight(page, "replay");
});

pageTest("Arena", { address: "/#arena" }, async (page, t) => {
  const { url, release } = await heldBot(t, 45);
  const broken = await brokenBot(t);
  const mute = await mockBot(t, () => "no");
  await fillArenaForm(
    page,
    2,
    `${LONG_NAME}=${url}`,
    broken,
    `Mute=${mute}`,
    "level:1",
    "level:2",
    "Ann=elo:300",
  );
  await press(page, "Start");
  await page.locator("#arena-live svg").first().waitFor();
  await page.locator(".cross").waitFor();
  await assertLooksRight(page, "playing");

  release();
  await shows(page, "#arena-status", "Finished");
  await page.selectOption("#arena-format", "knockout");
  await press(page, "Check bots");
  await shows(page, ".check", /Mute.*failed/);
  await press(page, "Start");
  await shows(page, ".stage:nth-child(3) .ahead", /./);
  await assertLooksRight(page, "bracket");

  await page.locator("#arena-list button:has(.bad)").first().click();
  await page.getByRole("dialog").waitFor();
  await assertLooksRight(page, "forfeit");

  await page.keyboard.press("Escape");
  const version = "0123456789".repeat(10);
  const versioned = await mockBot(t, ({ legal }) => JSON.stringify({ move: legal[0], version }));
  await fillArenaForm(page, 2, `Bo=${versioned}`, "level:1", "Ann=elo:300");
  await page.selectOption("#arena-format", "swiss");
  await press(page, "Start");
  await page.locator(".swiss .stage:nth-child(2)").waitFor();
  await shows(page, "#arena-status", "Finished");
  await assertLooksRight(page, "byes");
});

/** Presses Tab until an element has the focus. */
async function tabTo(page, selector) {
  for (let presses = 0; presses < 80; presses++) {
    if (await page.evaluate((selector) => document.activeElement.matches(selector), selector)) return;
    await page.keyboard.press("Tab");
  }
  assert.fail(`Tab does not reach ${selector}`);
}

pageTest("each view works by keyboard alone", { address: "/#play?game=checkers&you=both" }, async (page) => {
  const use = async (selector, ...keys) => {
    await tabTo(page, selector);
    for (const key of keys) await page.keyboard.press(key);
  };

  await shows(page, "#play-status", "Black to move");
  await use("#play-board", "ArrowLeft", "Enter", "Enter");
  await shows(page, "#play-remark", /Black played 10-/);
  await use("#play-resign", "Enter");
  await use("#confirm-yes", "Enter");
  await shows(page, "#play-status", "by resignation");

  await use("#to-arena", "Enter");
  await use("#arena-start", "Enter");
  await shows(page, "#arena-status", "Finished");
  await use("#arena-list button", "Enter");
  await page.getByRole("dialog").waitFor();
  await use("#detail a", "Enter");

  await shows(page, "#replay-remark", /wins|draw/);
  await page.keyboard.press("Home");
  await page.locator("#replay-try:enabled").waitFor();
  await use("#replay-try", "Enter");
  await shows(page, "#replay-remark", "Make a move");
  await page.keyboard.press("Enter");
  await shows(page, "#replay-remark", "After");
});

pageTest(
  "the API browser has Outflank's title, and no raw backticks",
  { address: "/docs/" },
  async (page) => {
    await page.locator(".opblock").first().waitFor();
    assert.equal(await page.title(), "API · Outflank");
    await page.getByText("Make one move").click();
    await shows(page, ".opblock-body", "f5d6");
    assert.doesNotMatch(await page.innerText("body"), /`/);
  },
);
