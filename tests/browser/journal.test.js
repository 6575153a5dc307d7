// These tests check that the Arena only appends to a tournament's journal, and shows what that journal says.

import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import {
  brokenBot,
  fillArenaForm,
  firstLegal,
  folder,
  heldBot,
  journalOnPage,
  mockBot,
  pageTest,
  press,
  pressInDialog,
  reportOf,
  reportOnPage,
  runToItsEnd,
  shows,
} from "./harness.js";

const arena = { address: "/#arena", refusals: [400, 422] };

/** Asks for a rerun by pressing Enter in the URL's field. */
async function rerun(page, name, url) {
  await page.selectOption("#arena-bot", name);
  await press(page, "Rerun…");
  await page.fill("#rerun-url", url);
  await page.keyboard.press("Enter");
  await page.getByRole("dialog").waitFor({ state: "hidden" });
}

async function withdraw(page, name) {
  await page.selectOption("#arena-bot", name);
  await press(page, "Withdraw…");
  await pressInDialog(page, "Withdraw");
}

async function waitForNoForfeits(page) {
  await page.locator("#arena-list .bad").first().waitFor({ state: "detached" });
  await shows(page, "#arena-status", "Finished");
}

/** Checks that the page counts and lists just the games of its report, and returns that report. */
async function assertListsItsReport(page) {
  const report = await reportOnPage(page);
  const { length } = report.games;
  await shows(page, "#arena-count", new RegExp(`^${length} of ${length} games$`));
  const listed = await page
    .locator("#arena-list button")
    .evaluateAll((rows) =>
      rows.map((row) => [...row.querySelectorAll(".number, .name")].map((part) => part.textContent)),
    );
  assert.equal(new Set(listed.map(([number]) => number)).size, length);
  assert.deepEqual(
    listed.map(([, ...names]) => names),
    report.games.map(({ black, white }) => [black, white]),
  );
  return report;
}

pageTest("a rerun that needs more rounds of a knockout overwrites nothing", arena, async (page, t) => {
  // Two bots that play alike stay level, however many rounds they play.
  const [good, broken] = [await mockBot(t, firstLegal), await brokenBot(t)];
  await fillArenaForm(page, 2, `a=${good}`, "b=level:4", "c=elo:0", `d=${broken}`);
  await page.selectOption("#arena-format", "knockout");
  await runToItsEnd(page);
  const before = await assertListsItsReport(page);
  const journal = await journalOnPage(page);

  await rerun(page, "d", good);
  await waitForNoForfeits(page);
  await assertListsItsReport(page);
  await page.reload();
  const after = await assertListsItsReport(page);

  const isOfD = ({ black, white }) => black === "d" || white === "d";
  const others = ({ games }) => games.filter((game) => !isOfD(game)).map((game) => ({ ...game, index: 0 }));
  assert.ok(after.games.filter(isOfD).length > before.games.filter(isOfD).length);
  assert.ok(others(before).some(({ stage }) => stage === 1));
  assert.deepEqual(others(after), others(before));

  const longer = await journalOnPage(page);
  assert.ok(longer.startsWith(journal));
  await page.getByText("Your tournaments").click();
  await shows(page, "#arena-kept", `4 bots, ${after.games.length} games ·`);
  await writeFile(join(folder, "knockout.ndjson"), longer);
  assert.deepEqual(await reportOf("report", "knockout.ndjson"), after);
});

pageTest("the games that are listed are those that the service counts", arena, async (page) => {
  // The stream has each game twice. No ruling says so, and the service counts it once.
  await page.route("**/tournament", async (route) => {
    const response = await route.fetch();
    const body = (await response.text()).replace(/^\{"type":"game".*\n/gm, "$&$&");
    await route.fulfill({ response, body });
  });
  await fillArenaForm(page, 2, "a=level:0", "b=level:1");
  await runToItsEnd(page);
  assert.equal((await journalOnPage(page)).match(/"type":"game"/g).length, 4);
  assert.equal((await assertListsItsReport(page)).games.length, 2);
  await page.reload();
  await assertListsItsReport(page);
});

pageTest("a rerun with a mistyped URL changes nothing", arena, async (page, t) => {
  await fillArenaForm(page, 2, `a=${await mockBot(t, firstLegal)}`, "b=level:0");
  await runToItsEnd(page);
  const stored = () => page.context().storageState({ indexedDB: true });
  const [journal, storage] = [await journalOnPage(page), await stored()];

  await rerun(page, "a", await mockBot(t, () => "<html>Not a bot</html>"));
  await shows(page, "#arena-bot-problem", "nothing has changed");
  assert.equal(await page.textContent("#arena-status"), "Finished");
  assert.equal(await page.textContent("#arena-count"), "2 of 2 games");
  assert.equal(await journalOnPage(page), journal);
  assert.deepEqual(await stored(), storage);
});

/** Starts a tournament of `a` and `b` that cannot finish until the returned function is called. */
async function startHeldRun(page, t, b) {
  const { url, release } = await heldBot(t, 45);
  await fillArenaForm(page, 4, `a=${url} json`, `b=${b}`);
  await press(page, "Start");
  await shows(page, "#arena-count", /^[1-3] of 4 games/);
  return release;
}

pageTest("a rerun with a bad URL does not stop a run", arena, async (page, t) => {
  const release = await startHeldRun(page, t, "level:0");
  await rerun(page, "a", "ftp://127.0.0.1/bot");
  await shows(page, "#arena-bot-problem", /“a”.*http:.*Nothing has changed/);
  await rerun(page, "a", await mockBot(t, () => "<html>Not a bot</html>"));
  await shows(page, "#arena-bot-problem", "failed its warm-up call");
  assert.equal(await page.textContent("#arena-status"), "Playing…");

  release();
  await shows(page, "#arena-status", "Finished");
  // A run that had stopped and resumed would have a second `start` line.
  const types = (await journalOnPage(page)).match(/(?<=^\{"type":")\w+/gm);
  assert.deepEqual(types, ["start", "game", "game", "game", "game"]);
});

pageTest("a run goes on after a ruling that the service refuses", arena, async (page, t) => {
  const release = await startHeldRun(page, t, "level:0");
  const refusal = { status: 400, json: { detail: "No." } };
  await page.route("**/tournament", (route) => route.fulfill(refusal), { times: 1 });
  await withdraw(page, "b");
  release();
  await shows(page, "#arena-bot-problem", "No.");
  await shows(page, "#arena-status", "Finished");
  assert.equal((await assertListsItsReport(page)).games.length, 4);
});

pageTest("a rerun during a run replaces only that bot's games", arena, async (page, t) => {
  await startHeldRun(page, t, "level:0");
  const journal = await journalOnPage(page);
  await rerun(page, "a", `${await brokenBot(t)}?key=s3cret`);
  await shows(page, "#arena-status", "Finished");

  const { games } = await assertListsItsReport(page);
  assert.equal(games.filter(({ fault }) => fault).length, 4);
  assert.ok((await journalOnPage(page)).startsWith(journal));
  assert.doesNotMatch(JSON.stringify(await page.context().storageState({ indexedDB: true })), /s3cret/);
});

pageTest("a bot with no name is still unnamed after it moves", arena, async (page, t) => {
  await fillArenaForm(page, 2, await brokenBot(t), "b=level:0");
  await runToItsEnd(page);
  const { unnamed } = await reportOnPage(page);
  await rerun(page, unnamed[0], await mockBot(t, firstLegal));
  await waitForNoForfeits(page);
  assert.deepEqual((await reportOnPage(page)).unnamed, unnamed);
});

pageTest("a tournament cannot be deleted under the tab that plays it", arena, async (page, t) => {
  await startHeldRun(page, t, "level:0");
  const second = await page.context().newPage();
  await second.goto("/#arena");
  await second.getByText("Your tournaments").click();
  await second.getByRole("button", { name: /^Delete/ }).click();
  await pressInDialog(second, "Delete");
  await shows(second, "#arena-setup-problem", "Another tab");

  await press(page, "Stop");
  await second.getByRole("button", { name: /^Delete/ }).click();
  await pressInDialog(second, "Delete");
  await second.locator("#arena-kept li").waitFor({ state: "detached" });
  const { origins } = await page.context().storageState({ indexedDB: true });
  assert.deepEqual(
    origins[0].indexedDB[0].stores.flatMap(({ records }) => records),
    [],
  );
});

pageTest("every table tells built-in bots and versions, and byes are explained", arena, async (page, t) => {
  const version = "<i>1.2</i>";
  const url = await mockBot(t, ({ legal }) => JSON.stringify({ move: legal[0], version }));
  async function assertLabels(...tables) {
    for (const table of tables) {
      await shows(page, `${table} .bot`, /^house built-in/);
      await shows(page, `${table} .bot`, /^guest version <i>1\.2<\/i>$/);
    }
    assert.equal(await page.locator("main i").count(), 0);
  }

  await fillArenaForm(page, 2, "house=level:0", `guest=${url}`, "third=level:0");
  await runToItsEnd(page);
  await assertLabels(".standings", ".cross", "#arena-list");
  assert.doesNotMatch(await page.textContent("#arena-standings"), /unplayed/i);
  await withdraw(page, "third");
  await shows(page, "#arena-excluded", "third has withdrawn");
  assert.equal((await assertListsItsReport(page)).games.length, 2);

  await page.selectOption("#arena-format", "swiss");
  await press(page, "Start");
  await page.locator(".stage:nth-child(2)").waitFor();
  await shows(page, "#arena-status", "Finished");
  await assertLabels(".standings", ".stages");
  await shows(page, "#arena-standings .note", "games of a bye");
  const withByes = (await assertListsItsReport(page)).standings.filter((bot) => bot.unplayed_wins);
  assert.equal(withByes.length, 2);
  for (const { name, points } of withByes)
    await shows(page, ".standings tr", new RegExp(`${name}.*${points} \\(2 unplayed\\)`));
});

pageTest("a report's notices are shown, also after a reload", arena, async (page) => {
  await fillArenaForm(page, 2, "a=level:0", "b=level:0");
  await page.selectOption("#arena-format", "knockout");
  await runToItsEnd(page);
  await withdraw(page, (await reportOnPage(page)).standings[0].name);
  await shows(page, "#arena-excluded", "has withdrawn");
  await shows(page, "#arena-status", "Finished");

  await page.reload();
  await page.locator(".standings").waitFor();
  const { notices } = await reportOnPage(page);
  assert.equal(notices.length, 1);
  assert.deepEqual(await page.locator("#arena-notices p").allTextContents(), notices);
});

pageTest("a bot that changes its version in a run is absent, with the cause", arena, async (page, t) => {
  let calls = 0;
  const url = await mockBot(t, ({ legal }) =>
    JSON.stringify({ move: legal[0], version: calls++ < 5 ? "1" : "2" }),
  );
  await fillArenaForm(page, 40, `a=${url} json`, "b=level:0");
  await press(page, "Start");
  await shows(page, "#arena-excluded", /a is absent.*version/);
  await shows(page, "#arena-status", "Stopped");
});
