// These tests check bots and run tournaments in the Arena view.

import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import {
  SERVICE,
  brokenBot,
  chooseGame,
  downloaded,
  drop,
  fillArenaForm,
  firstLegal,
  folder,
  heldBot,
  mockBot,
  pageTest,
  press,
  pressInDialog,
  reportOf,
  runToItsEnd,
  shows,
} from "./harness.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const address = "/#arena";

const isLate = ({ board }) => board.replaceAll(".", "").length > 20;
const namesInStandings = (page) => page.locator(".standings tbody th .name").allTextContents();

/** Waits until the standings have `bots` rows, and account for `games` games. */
const waitForStandings = (page, bots, games) =>
  page.waitForFunction(
    ([bots, games]) => {
      const cells = [...document.querySelectorAll('[data-label="W–D–L"]')];
      const results = cells.flatMap((cell) => cell.textContent.split("–").map(Number));
      return cells.length === bots && results.reduce((a, b) => a + b) === 2 * games;
    },
    [bots, games],
  );

pageTest("a tournament with one broken bot", { address }, async (page, t) => {
  const broken = await mockBot(t, (request) => (isLate(request) ? MARKUP : firstLegal(request)));
  await fillArenaForm(page, 2, `own=${SERVICE}/bot/reversi?level=1`, "level:0", `<i>broken</i>=${broken}`);

  await press(page, "Check bots");
  await shows(page, ".check", /own.*ready/);
  await shows(page, ".check", /<i>broken<\/i>.*failed/);

  await runToItsEnd(page);
  await waitForStandings(page, 3, 6);
  assert.equal(await page.textContent("#arena-count"), "6 of 6 games");
  assert.match(await page.textContent(".standings tbody tr:last-child"), /^3<i>broken<\/i>.*0–0–4/);
  assert.equal(await page.locator(".error-bar").count(), 3);
  assert.deepEqual((await page.locator(".cross tr:last-child td").allTextContents()).slice(-3), [
    "0–2",
    "0–2",
    "·",
  ]);
  const { fault } = JSON.parse(await downloaded(page, "Download JSON")).games.find((game) => game.fault);
  const journal = await downloaded(page, "Download journal");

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
  await shows(page, "#replay-remark", "by forfeit");

  await drop(page, "games.ndjson", journal + '{"type":"game","game":{"ind');
  await shows(page, "#replay-found", "7 games");
  await page.fill("#replay-search", "forfeit");
  await page.selectOption("#replay-entry", { index: 3 });
  await shows(page, "#replay-note", "<i>broken</i> lost by an unusable reply");
});

pageTest(
  "a roster goes through a Swiss, a rerun and a withdrawal, to the command line",
  { address },
  async (page, t) => {
    const broken = await mockBot(t, (request) => (isLate(request) ? "no" : firstLegal(request)));
    const mended = await mockBot(t, firstLegal);
    const rows = [
      ["Zoë", broken],
      ["Mute", await mockBot(t, () => "no")],
      ...[1, 2, 3, 4, 5].map((n) => [`=Bot ${n}`, `elo:${100 * n}`]),
    ];
    const roster = () =>
      ["Email;Name;Bot", ...rows.map((row, at) => `${at}@example.org;${row.join(";")}`)].join("\r\n");

    await fillArenaForm(page, 2);
    await drop(page, "sign-up.csv", Buffer.from(roster(), "latin1"));
    await shows(page, "#arena-read", /7 bots.*Zoë/);
    await page.selectOption("#arena-format", "swiss");
    await runToItsEnd(page);
    await waitForStandings(page, 6, 18);
    assert.deepEqual(await page.locator(".stage h3").allTextContents(), ["Stage 1", "Stage 2", "Stage 3"]);
    const pairings = await page.locator(".stage .name").allTextContents();
    await shows(page, "#arena-list", "Lost by");

    await page.selectOption("#arena-bot", "Zoë");
    await press(page, "Rerun…");
    await page.fill("#rerun-url", mended);
    await pressInDialog(page, "Play them again");
    await page.locator("#arena-list .bad").first().waitFor({ state: "detached" });
    await shows(page, "#arena-status", "Finished");
    await waitForStandings(page, 6, 18);
    assert.deepEqual(await page.locator(".stage .name").allTextContents(), pairings);

    await page.selectOption("#arena-bot", "=Bot 3");
    await press(page, "Withdraw…");
    await pressInDialog(page, "Withdraw");
    await shows(page, "#arena-excluded", "=Bot 3 has withdrawn");
    await shows(page, "#arena-status", "Finished");
    await page.reload();
    await page.locator(".standings").waitFor();

    await writeFile(join(folder, "swiss.ndjson"), await downloaded(page, "Download journal"));
    const report = await reportOf("report", "swiss.ndjson", "--csv", "swiss.csv", "--export", "swiss.pgn");
    assert.deepEqual(
      await namesInStandings(page),
      report.standings.map(({ name }) => name),
    );
    assert.deepEqual(await downloaded(page, "Download CSV"), await readFile(join(folder, "swiss.csv")));
    assert.deepEqual(await downloaded(page, "Download games"), await readFile(join(folder, "swiss.pgn")));

    rows[0][1] = mended;
    await writeFile(join(folder, "roster.csv"), roster());
    const again = "match --bots roster.csv --format swiss --time-ms 60000 --out swiss.ndjson";
    assert.deepEqual((await reportOf(...again.split(" "))).games, report.games);
  },
);

pageTest("a bot that withdraws from a round robin comes back with its games", { address }, async (page) => {
  await fillArenaForm(page, 2, "a=level:0", "b=level:1", "c=level:2");
  await runToItsEnd(page);
  await page.selectOption("#arena-bot", "a");
  await press(page, "Withdraw…");
  await pressInDialog(page, "Withdraw");
  await waitForStandings(page, 2, 2);
  await press(page, "Rerun…");
  await shows(page, "#rerun-title", "Rerun a?");
  await pressInDialog(page, "Keep its games");
  await waitForStandings(page, 3, 6);
});

pageTest("a knockout has its bracket", { address }, async (page) => {
  await fillArenaForm(page, 2, "top\tlevel:5", "b\telo:0", "c\telo:0");
  await page.selectOption("#arena-format", "knockout");
  await runToItsEnd(page);
  await shows(page, ".stage:last-child .ahead", "top");
  assert.deepEqual(await page.locator(".stage h3").allTextContents(), ["Semi-finals", "Final"]);
  await shows(page, ".stage li", "top built-inbye");
});

pageTest("a bot that never moves is left out at once, with the cause", { address }, async (page, t) => {
  const { url } = await heldBot(t, 5);
  await fillArenaForm(page, 2, "level:0", `slow=${url}`, `mute=${await mockBot(t, () => "no")} json`);
  await press(page, "Start");
  await page.getByRole("button", { name: "mute was left out" }).click();
  await shows(page, "#detail dd", /^no$/);
  assert.equal(await page.textContent("#arena-status"), "Playing…");
});

pageTest("a forfeit in backgammon shows the dice", { address }, async (page, t) => {
  await chooseGame(page, "arena", "Backgammon");
  await fillArenaForm(page, 2, "level:0", await brokenBot(t));
  await runToItsEnd(page);
  await page.locator("#arena-list button").first().click();
  await shows(page, "#detail dd", /^\d and \d$/);
  assert.equal(await page.locator("#detail [data-die]").count(), 2);
});

pageTest("a game of Go is shown as it was counted", { address }, async (page, t) => {
  // It passes, marks one stone of the opening dead, and agrees to anything.
  const scripted = await mockBot(t, ({ legal, events }) => {
    const wanted = events.at(-1).kind === "mark" ? /^done/ : /^(pass|mark|accept)/;
    return JSON.stringify({ move: legal.find((move) => wanted.test(move)) });
  });
  await chooseGame(page, "arena", "Go");
  await fillArenaForm(page, 2, `a=${scripted}`, `b=${scripted}`);
  await runToItsEnd(page);
  await page.locator("#arena-list button").first().click();
  await page.locator('#detail [data-piece] [opacity="0.4"]').first().waitFor();
  await page.getByRole("link", { name: "Replay this game" }).click();
  await shows(page, "#replay-moves", /mark.*accept/);
});

pageTest("unnamed bots on one host are told apart", { address }, async (page, t) => {
  const url = await mockBot(t, firstLegal);
  await fillArenaForm(page, 2, `${url}?v=1`, `${url}?v=2`);
  await runToItsEnd(page);
  await waitForStandings(page, 2, 2);
  assert.equal(new Set(await namesInStandings(page)).size, 2);
});

pageTest("the page stays alive while six bots hang in their checks", { address }, async (page, t) => {
  const { url } = await heldBot(t, 0);
  await fillArenaForm(page, 2, ...[1, 2, 3, 4, 5, 6].map((number) => `${url}/${number} json`));
  await press(page, "Check bots");
  await shows(page, ".check", /line 6/);
  await page.getByRole("link", { name: "Play", exact: true }).click();
  await shows(page, "#play-status", "Your move");
});

pageTest("every line that is no bot is named", { address }, async (page) => {
  await fillArenaForm(page, 2, "level:0", "", "bob", "level:99");
  await press(page, "Start");
  await shows(page, "#arena-roster-problem", /Line 3: .*Line 4: [^`]*$/s);
});

const guarded = { address, service: process.env.GUARDED_URL, refusals: [401, 403] };
pageTest("a wrong token and a forbidden address are both explained", guarded, async (page) => {
  await fillArenaForm(page, 2, "level:0", "", "level:1", `Nearby=${SERVICE}/bot/reversi`);
  await press(page, "Start");
  await page.fill("#token-text", "guess");
  await page.keyboard.press("Enter");
  await shows(page, "#token-problem", "That token is wrong");
  await page.fill("#token-text", "open-sesame");
  await page.keyboard.press("Enter");
  await shows(page, "#arena-roster-problem", /Nearby/);

  await fillArenaForm(page, 2, "level:0", "level:1");
  await runToItsEnd(page);
  assert.doesNotMatch(JSON.stringify(await page.context().storageState({ indexedDB: true })), /sesame/);
});
