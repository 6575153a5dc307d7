// These tests check that the page loses no game, record or tournament unless the user deletes it.

import assert from "node:assert/strict";
import {
  addressField,
  chooseGame,
  click,
  downloaded,
  failOnce,
  fillArenaForm,
  hasPlayed,
  heldBot,
  journalOnPage,
  pageTest,
  press,
  pressInDialog,
  shows,
} from "./harness.js";

const arena = { address: "/#arena" };

pageTest(
  "a game outlasts another game's tab, Back, and the tab itself",
  { address: "/#play?you=both" },
  async (page) => {
    await click(page, "f5", "d6", "c3");
    await hasPlayed(page, 3);
    await page.getByRole("link", { name: "Outflank" }).click();
    await page.waitForURL(/transcript=f5d6c3/);
    await chooseGame(page, "play", "Go");
    await click(page, "E5");
    await shows(page, "#play-remark", "E5");
    await page.selectOption('#play-game [name="size"]', "13");
    await shows(page, "#play-pending", "next game");
    await hasPlayed(page, 1);
    await press(page, "New game");
    await page.waitForURL(/size=13/);

    await page.goBack();
    await shows(page, "#play-remark", "E5");
    await page.goBack();
    await shows(page, "#play-remark", "c3");
    await click(page, "d3");
    await hasPlayed(page, 4);

    const later = await page.context().newPage();
    await later.goto("/");
    await later.getByText("Your games").click();
    await later.getByRole("button", { name: /^Reversi.*4 moves/ }).click();
    await shows(later, "#play-remark", "d3");
    assert.equal(await later.locator("#play-kept li").count(), 2);

    await later.getByRole("button", { name: /^Delete Go/ }).click();
    await pressInDialog(later, "Delete");
    await later.locator("#play-kept li").nth(1).waitFor({ state: "detached" });
  },
);

for (const [view, status] of [
  ["play", "Your move"],
  ["replay", "2. White played d6"],
]) {
  const address = `/#${view}?game=reversi&transcript=f5d6`;
  pageTest(
    `${view}: a failed request and a bad link both keep the address`,
    { address, refusals: [503, 422] },
    async (page) => {
      for (const route of ["**/v1/games", "**/state"]) {
        await shows(page, `#${view}-status`, status);
        await failOnce(page, route);
        await page.reload();
        await page.getByRole("button", { name: "Try again" }).waitFor();
        assert.equal(addressField(page, "transcript"), "f5d6");
        await press(page, "Try again");
      }
      await shows(page, `#${view}-status`, status);

      await page.goto(`${address}a1`);
      await shows(page, `#${view} [role=alert]`, /a1.*Try again/);
      assert.equal(addressField(page, "transcript"), "f5d6a1");
      await page.goto(`/#${view}?game=reversi&log=cut`);
      await shows(page, `#${view} [role=alert]`, "cannot be read");
    },
  );
}

pageTest("a reload resumes a tournament, and plays no game twice", arena, async (page, t) => {
  // A game takes about 25 calls, so this holds up the second one.
  const { url, release } = await heldBot(t, 45);
  await fillArenaForm(page, 4, `slow=${url} json`, "level:0");
  await press(page, "Start");
  await shows(page, "#arena-count", /^[12] of 4 games/);
  await shows(page, "#arena-live figcaption", "slow");
  const [first] = JSON.parse(await downloaded(page, "Download JSON")).games;

  await page.reload();
  await shows(page, "#arena-status", "Playing");
  await press(page, "Stop");
  await shows(page, "#arena-status", "Stopped");
  release();
  await press(page, "Resume");
  await shows(page, "#arena-status", "Finished");
  await page.reload();
  await shows(page, "#arena-count", "4 of 4 games");
  assert.deepEqual(JSON.parse(await downloaded(page, "Download JSON")).games[first.index], first);
});

pageTest("nothing stops or replaces a tournament unasked", { ...arena, refusals: [400] }, async (page, t) => {
  const { url } = await heldBot(t, 45);
  await fillArenaForm(page, 4, `slow=${url} json`, "level:0");
  await press(page, "Start");
  await shows(page, "#arena-count", /^[12] of 4 games/);
  const id = addressField(page, "tournament");

  await page.press("#arena-games", "Enter");
  await page.getByRole("link", { name: "Outflank" }).click();
  await shows(page, "#play-status", "Your move");
  await page.getByRole("link", { name: "Arena" }).click();
  await press(page, "Start");
  await pressInDialog(page, "Cancel");

  await fillArenaForm(page, 2_000_000, "level:0", "level:1");
  await press(page, "Start");
  await pressInDialog(page, "Stop it");
  await shows(page, "#arena-setup-problem", /^[^`]+$/);
  assert.deepEqual(
    [await page.textContent("#arena-status"), addressField(page, "tournament")],
    ["Playing…", id],
  );

  await fillArenaForm(page, 2, "level:0", "level:1");
  await press(page, "Start");
  await pressInDialog(page, "Stop it");
  await shows(page, "#arena-status", "Finished");
  await page.goBack();
  await shows(page, "#arena-status", "Stopped");
  await shows(page, "#arena-standings", "slow");
});

pageTest("a second tab does not play a tournament over again", arena, async (page, t) => {
  const { url, release } = await heldBot(t, 45);
  await fillArenaForm(page, 4, `slow=${url} json`, "level:0");
  await press(page, "Start");
  await shows(page, "#arena-count", /^[12] of 4 games/);

  const second = await page.context().newPage();
  await second.goto(page.url());
  await shows(second, "#arena-status", "Playing in another tab");
  await press(second, "Resume");
  await shows(second, "#arena-problem", "Another tab");
  release();
  await shows(page, "#arena-status", "Finished");
  assert.equal(await journalOnPage(second), await journalOnPage(page));
  await shows(second, "#arena-status", "Finished");
  assert.deepEqual(await downloaded(second, "Download JSON"), await downloaded(page, "Download JSON"));
});

pageTest("a bot's key is not kept beyond the tab, and is asked for again", arena, async (page, t) => {
  const { url, release } = await heldBot(t, 45);
  const bots = [`slow=${url}?key=s3cret json`, "level:0"];
  await fillArenaForm(page, 4, ...bots);
  await press(page, "Start");
  await shows(page, "#arena-count", /^[12] of 4 games/);
  await press(page, "Stop");
  release();
  assert.doesNotMatch(JSON.stringify(await page.context().storageState({ indexedDB: true })), /s3cret/);

  const later = await page.context().newPage();
  await later.goto("/#arena");
  await later.getByText("Your tournaments").click();
  await later.getByRole("button", { name: /^Reversi.*unfinished/ }).click();
  await press(later, "Resume");
  await shows(later, "#arena-problem", "Give the list of bots again");
  await fillArenaForm(later, 4, ...bots);
  await press(later, "Resume");
  await shows(later, "#arena-count", "4 of 4 games");
});

pageTest("5,000 games survive a reload, in the middle and at the end", arena, async (page) => {
  await fillArenaForm(page, 500, ...["a", "b", "c", "d", "e"].map((name) => `${name}=elo:0`));
  await press(page, "Start");
  await shows(page, "#arena-count", /^\d{4} of 5000/);
  await page.reload();
  await page.locator("#arena-status", { hasText: "Finished" }).waitFor({ timeout: 240_000 });

  await page.reload();
  await shows(page, "#arena-count", "5000 of 5000 games");
  await page.locator(".standings").waitFor();
  const results = await page.locator('[data-label="W–D–L"]').allTextContents();
  assert.deepEqual(
    results.map((text) => text.split("–").reduce((sum, games) => sum + Number(games), 0)),
    Array(5).fill(2000),
  );
  assert.equal(await page.locator("#arena-list button").count(), 101);
});

pageTest("a browser that keeps nothing says so, and works", { address: "/#replay" }, async (page) => {
  await page.addInitScript(() => Object.defineProperty(window, "indexedDB", { value: undefined }));
  await page.goto("/#play");
  await page.reload();
  await click(page, "f5");
  await hasPlayed(page, 2);
  await shows(page, "#storage-problem", "not keeping your work");
});
