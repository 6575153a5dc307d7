// What release 88ba862's page kept in a browser is all still there.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { click, downloaded, field, hasPlayed, pageTest, press, shows } from "./harness.js";

const released = JSON.parse(await readFile(new URL("../stored/88ba862/browser.json", import.meta.url)));
const { runs, games } = released.database.stores;

/** Runs in the browser, and fills its storage as the release left it. A file's content was a Blob. */
async function fillStorage({ database: { name, version, stores }, sessionStorage: session }) {
  for (const [key, value] of Object.entries(session)) sessionStorage.setItem(key, value);

  const request = indexedDB.open(name, version);
  request.onupgradeneeded = () => {
    for (const [storeName, { keyPath, values }] of Object.entries(stores)) {
      const store = request.result.createObjectStore(storeName, { keyPath });
      for (const value of values)
        store.put(storeName === "files" ? { ...value, content: new Blob([value.content]) } : value);
    }
  };
  await new Promise((resolve, reject) => Object.assign(request, { onsuccess: resolve, onerror: reject }));
  request.result.close();
}

/** A test that opens a view once the storage is filled. No script of the page runs before that. */
function upgradeTest(name, view, body) {
  pageTest(name, { address: "about:blank" }, async (page) => {
    await page.route("/blank", (route) =>
      route.fulfill({ contentType: "text/html", body: '<link rel="icon" href="data:,">' }),
    );
    await page.goto("/blank");
    await page.evaluate(fillStorage, released);
    await page.goto(`/#${view}`);
    await body(page);
  });
}

async function openKept(page, view, name) {
  const list = page.locator(`#${view}-kept`);
  if ((await list.getAttribute("open")) === null) await list.locator("summary").click();
  await list.getByRole("button", { name }).click();
}

const reportOnPage = async (page) => JSON.parse(await downloaded(page, "Download JSON"));

/** Checks that a report has each game that was kept of a tournament, and returns how many those are. */
function countKeptGames(report, run) {
  const kept = games.values.filter((game) => game.run === run.id).map(({ json }) => JSON.parse(json));
  for (const game of kept) {
    const found = report.games.find(({ index }) => index === game.index);
    assert.deepEqual({ ...found, ...game }, found);
  }
  return kept.length;
}

/** Opens a kept tournament, and checks its games and standings. */
async function openTournament(page, run, name) {
  await openKept(page, "arena", name);
  await page.waitForURL(() => field(page, "tournament") === run.id);
  await page.locator(".standings").waitFor();

  const report = await reportOnPage(page);
  assert.equal(report.games.length, countKeptGames(report, run));
  assert.deepEqual(
    report.standings.map(({ name, rank, points, games, elo }) => ({ name, rank, points, games, elo })),
    released.standings[run.id],
  );
}

upgradeTest("the release's games in progress go on, with their settings", "play", async (page) => {
  await openKept(page, "play", /^Reversi.*3 moves/);
  await hasPlayed(page, 3);
  await click(page, "d3");
  await page.waitForURL(/transcript=f5d6c3d3/);

  await openKept(page, "play", /^Go/);
  await shows(page, "#play-remark", "C3");
  const setting = (name) => page.inputValue(`#play-game [name="${name}"]`);
  const settings = await Promise.all(["size", "komi", "handicap", "scoring"].map(setting));
  assert.deepEqual(settings, ["13", "2.5", "2", "area"]);
  await click(page, "K4");
  await shows(page, "#play-remark", "K4");
});

upgradeTest("the release's record opens with both of its games", "replay", async (page) => {
  await openKept(page, "replay", /^club\.pgn/);
  await shows(page, "#replay-found", /2 games.*Ada – Bob/);
  await page.selectOption("#replay-entry", { index: 1 });
  await shows(page, "#replay-players", "Zoé");
  await shows(page, "#replay-status", "4. White played f6");
});

upgradeTest("the release's finished tournament has its games and standings", "arena", async (page) => {
  await openTournament(
    page,
    runs.values.find(({ isFinished }) => isFinished),
    /^Go/,
  );
  await shows(page, "#arena-status", "Finished");
});

upgradeTest("the release's unfinished tournament resumes, and keeps its games", "arena", async (page) => {
  const run = runs.values.find(({ isFinished }) => !isFinished);
  await openTournament(page, run, /^Reversi.*unfinished/);
  await press(page, "Resume");
  await shows(page, "#arena-status", "Finished");

  const report = await reportOnPage(page);
  assert.equal(report.games.length, run.total);
  assert.ok(countKeptGames(report, run) < run.total);
});

upgradeTest("the Arena's form is as the release's tab left it", "arena", async (page) => {
  assert.equal(await page.locator("#arena-game").getByLabel("Komi").inputValue(), "4.5");
  const values = ["bots", "format", "games", "time"].map((name) => page.inputValue(`#arena-${name}`));
  assert.deepEqual(await Promise.all(values), ["eve=level:5\nfay=level:4", "knockout", "2", "60000"]);
});
