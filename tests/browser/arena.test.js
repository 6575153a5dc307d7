import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { SERVICE, firstLegal, mockBot, pageTest, press, shows } from "./harness.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const address = "/#arena";

async function enter(page, gamesPerPair, ...bots) {
  await page.fill("#arena-bots", bots.join("\n"));
  await page.fill("#arena-games", `${gamesPerPair}`);
  await page.fill("#arena-time", "60000");
}

async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return text(await download.createReadStream());
}

pageTest("a tournament with one broken bot", { address }, async (page, t) => {
  const isLate = ({ board }) => board.replaceAll(".", "").length > 20;
  const broken = await mockBot(t, (request) => (isLate(request) ? MARKUP : firstLegal(request)));
  await enter(page, 2, `own=${SERVICE}/bot/reversi?level=1`, "level:0", `<i>broken</i>=${broken} json`);

  await press(page, "Check bots");
  await shows(page, ".check", /own.*ready/);
  await shows(page, ".check", /<i>broken<\/i>.*failed/);

  await press(page, "Start");
  await shows(page, "#arena-status", "Finished");
  assert.equal(await page.textContent("#arena-count"), "6 of 6 games");
  assert.match(await page.textContent(".standings tbody tr:last-child"), /<i>broken<\/i>.*0–0–4/);
  assert.equal(await page.locator(".error-bar").count(), 3);
  assert.deepEqual((await page.locator(".cross tr:last-child td").allTextContents()).slice(-3), [
    "0–2",
    "0–2",
    "·",
  ]);
  assert.equal((await downloaded(page, "Download CSV")).trim().split("\n").length, 4);
  const report = await downloaded(page, "Download JSON");
  const { fault } = JSON.parse(report).games.find((game) => game.fault);

  await page.check("#arena-faults");
  assert.equal(await page.locator("#arena-list button").count(), 4);
  await page.locator("#arena-list button").first().click();
  await page.locator("#detail-board svg").waitFor();
  assert.deepEqual(await page.locator("#detail dd").allTextContents(), [
    fault.board,
    fault.legal.join(", "),
    MARKUP,
  ]);
  assert.equal(await page.locator("main img, main i, dialog img, dialog i").count(), 0);
  await page.getByRole("link", { name: "Replay this game" }).click();
  await shows(page, "#replay-players", "<i>broken</i>");

  await page.fill("#replay-text", report);
  await press(page, "Open");
  await page.locator("#replay-entry option").nth(5).waitFor({ state: "attached" });
});

pageTest("a bot that never moves is left out", { address }, async (page, t) => {
  await enter(page, 2, "level:0", "level:1", `mute=${await mockBot(t, () => "no")} json`);
  await press(page, "Start");
  await page.getByRole("button", { name: "mute was left out" }).click();
  await shows(page, "#detail dd", /^no$/);
  assert.equal(await page.textContent("#arena-count"), "2 of 2 games");
});

pageTest("a reload resumes, and plays no game twice", { address }, async (page, t) => {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  let calls = 0;
  // A game takes about 25 calls, so this holds up the second one.
  const slow = await mockBot(t, async (request) => {
    calls += 1;
    if (calls > 40) await released;
    return firstLegal(request);
  });
  await enter(page, 4, `slow=${slow} json`, "level:0");
  await press(page, "Start");
  await shows(page, "#arena-count", /^[12] of 4 games/);
  await page.locator("#arena-live svg").first().waitFor();

  const [resumed] = await Promise.all([page.waitForRequest(/tournament$/), page.reload()]);
  const { finished } = resumed.postDataJSON();
  assert.ok(finished.length > 0);
  await shows(page, "#arena-status", "Playing");
  await press(page, "Stop");
  await shows(page, "#arena-status", "Stopped");
  release();
  await press(page, "Resume");
  await shows(page, "#arena-status", "Finished");
  await page.reload();
  await shows(page, "#arena-count", "4 of 4 games");
  const { games } = JSON.parse(await downloaded(page, "Download JSON"));
  assert.deepEqual(games[finished[0].index], finished[0]);
});

for (const game of ["Checkers", "Backgammon", "Go"]) {
  pageTest(`a match of ${game}`, { address }, async (page) => {
    await page.locator("#arena-game").getByText(game, { exact: true }).click();
    await enter(page, 2, "level:0", "level:1");
    await press(page, "Start");
    await shows(page, "#arena-status", "Finished");
    await page.locator("#arena-list button").first().click();
    await page.getByRole("link", { name: "Replay this game" }).click();
    await page.locator("#replay-graph svg").waitFor();
  });
}

pageTest("a line that is no bot is named", { address }, async (page) => {
  await enter(page, 2, "level:0", "", "bob");
  await press(page, "Start");
  await shows(page, "#alert", "Line 3 is not a bot");
});

const guarded = { address, service: process.env.GUARDED_URL, refusals: [401] };
pageTest("a server with a token asks for it", guarded, async (page) => {
  await enter(page, 2, "level:0", "level:1");
  await press(page, "Start");
  await page.fill("#token-text", "open-sesame");
  await page.keyboard.press("Enter");
  await shows(page, "#arena-status", "Finished");
});
