// These tests check that one action has one effect, even if the user taps twice.

import assert from "node:assert/strict";
import { ZERO_SEED, click, hasPlayed, pageTest, press, shows } from "./harness.js";

/**
 * Taps a button's place twice. The second tap comes once `answered` resolves, with the page's timers paused.
 */
async function doubleTap(page, name, answered) {
  const control = page.getByRole("button", { name, exact: true }).last();
  await control.click({ trial: true });
  const { x, y, width, height } = await control.boundingBox();

  await page.clock.pauseAt(Date.now() + 3_600_000);
  await page.mouse.click(x + width / 2, y + height / 2);
  await answered();
  const under = await page.evaluate(
    (at) => document.elementFromPoint(...at).tagName,
    [x + width / 2, y + height / 2],
  );
  assert.equal(under, "HTML");
  await page.mouse.click(x + width / 2, y + height / 2);
  await page.clock.resume();
}

/** Declares a test whose page has a clock that can be paused. */
const tapTest = (name, address, body) =>
  pageTest(name, { address: "/#replay" }, async (page) => {
    await page.clock.install();
    await page.goto(address);
    await page.reload();
    await body(page);
  });

const placeOf = (page, selector) =>
  page.$eval(selector, (element) => Math.round(element.getBoundingClientRect().top + scrollY));

tapTest("a double tap on Pass passes once", "/#play?game=go&you=both", async (page) => {
  await doubleTap(page, "Pass", () => shows(page, "#play-status", "White to move"));
  await click(page, "E5");
  await shows(page, "#play-remark", "White played E5");
});

tapTest(
  "a double tap on an offered move makes one",
  `/#play?game=backgammon&seed=${ZERO_SEED}&you=both`,
  async (page) => {
    await click(page, "24", "18", "13");
    await doubleTap(page, "24/18 13/10", () => shows(page, "#play-status", "White to move"));
    await hasPlayed(page, 1);
  },
);

tapTest("a double tap on Resign only asks", "/#play?transcript=f5d6", async (page) => {
  await shows(page, "#play-status", "Your move");
  await doubleTap(page, "Resign", () => page.getByRole("dialog").waitFor());
  await page.keyboard.press("Escape");
  assert.equal(await page.textContent("#play-status"), "Your move");
});

for (const width of [320, 1280]) {
  const options = { address: "/#play?game=go&you=both", viewport: { width, height: 900 } };
  pageTest(`the controls stay where they are through a count, at ${width} px`, options, async (page) => {
    await shows(page, "#play-status", "Black to move");
    const places = () => Promise.all(["#play-undo", "#play-setup .primary"].map((id) => placeOf(page, id)));
    const before = await places();

    for (const [index, name] of ["Pass", "Pass", "Done", "Accept"].entries()) {
      await press(page, name);
      await hasPlayed(page, index + 1);
      assert.deepEqual(await places(), before, name);
    }
  });
}

const phone = {
  address: "/#play?game=go&size=19&you=both",
  viewport: { width: 390, height: 800 },
  hasTouch: true,
};
pageTest("on a phone, a tap on the large board can be corrected", phone, async (page) => {
  await page.tap('.target[data-spot="K10"]');
  await page.tap('.target[data-spot="K11"]');
  await press(page, "Confirm K11");
  await shows(page, "#play-remark", "Black played K11");

  await page.tap('.target[data-spot="D4"]');
  await page.tap('.target[data-spot="D4"]');
  await hasPlayed(page, 2);
});
