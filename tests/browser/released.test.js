// What release 88ba862's page kept in a browser is all still there.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import {
  addressField,
  click,
  hasPlayed,
  journalOnPage,
  pageTest,
  press,
  reportOnPage,
  shows,
} from "./harness.js";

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

/** Goes to a page of the service's origin that runs no script. */
async function goToBlank(page) {
  await page.route("/blank", (route) =>
    route.fulfill({ contentType: "text/html", body: '<link rel="icon" href="data:,">' }),
  );
  await page.goto("/blank");
}

/** A test that opens a view once the storage is filled. No script of the page runs before that. */
function upgradeTest(name, view, body, storage = released) {
  pageTest(name, { address: "about:blank" }, async (page) => {
    await goToBlank(page);
    await page.evaluate(fillStorage, storage);
    await page.goto(`/#${view}`);
    await body(page);
  });
}

async function openKept(page, view, name) {
  const list = page.locator(`#${view}-kept`);
  if ((await list.getAttribute("open")) === null) await list.locator("summary").click();
  await list.getByRole("button", { name }).click();
}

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
  await page.waitForURL(() => addressField(page, "tournament") === run.id);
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

  await page.reload();
  await shows(page, "#arena-count", "8 of 8 games");
  assert.deepEqual(await reportOnPage(page), report);
  assert.equal(await countOldGames(page, run), 0);
});

const unfinished = runs.values.find(({ isFinished }) => !isFinished);

/** Counts a tournament's games in the store in which the release kept them. */
async function countOldGames(page, run) {
  const { origins } = await page.context().storageState({ indexedDB: true });
  const { records } = origins[0].indexedDB[0].stores.find(({ name }) => name === "games");
  return records.filter((record) => JSON.stringify(record).includes(run.id)).length;
}

/** Each of these runs in the browser, and breaks every write until the next reload. */
const INTERRUPTIONS = {
  "the browser drops it at its end": () => {
    IDBTransaction.prototype.commit = function () {
      if (this.mode === "readwrite") this.abort();
    };
  },
  "it fails halfway": () => {
    const { add } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.add = function (line) {
      if (line.position === 4) throw new DOMException("Full", "QuotaExceededError");
      return add.call(this, line);
    };
  },
};

for (const [how, interrupt] of Object.entries(INTERRUPTIONS)) {
  upgradeTest(`a migration loses nothing if ${how}`, "arena", async (page) => {
    await openTournament(page, unfinished, /^Reversi.*unfinished/);
    await page.evaluate(interrupt);
    await press(page, "Resume");
    await shows(page, "#storage-problem", "not keeping your work");
    await shows(page, "#arena-status", "Finished");

    await page.reload();
    await openTournament(page, unfinished, /^Reversi.*unfinished/);
    assert.equal(await countOldGames(page, unfinished), 5);
    await press(page, "Resume");
    await shows(page, "#arena-status", "Finished");
    await page.reload();
    await shows(page, "#arena-count", "8 of 8 games");
    assert.equal(countKeptGames(await reportOnPage(page), unfinished), 5);
  });
}

// In this copy of the release's storage, one bot has withdrawn, and another has changed but keeps its games.
const withRulings = structuredClone(released);
const ruledOn = withRulings.database.stores.runs.values.find(({ id }) => id === unfinished.id);
Object.assign(ruledOn, { withdrawn: ["dee"], same: ["ada"] });
ruledOn.bots[0].level = 0;

upgradeTest(
  "the release's rulings stand, and each is written once",
  "arena",
  async (page) => {
    await openKept(page, "arena", /^Reversi.*unfinished/);
    await shows(page, "#arena-excluded", "dee has withdrawn");
    await press(page, "Resume");
    await shows(page, "#arena-status", "Finished");

    const report = await reportOnPage(page);
    assert.deepEqual([report.withdrawn, report.games.length], [["dee"], 7]);
    const rulings = (await journalOnPage(page)).match(/"type":"(same|withdraw)","name":"\w+"/g);
    assert.deepEqual(rulings, ['"type":"withdraw","name":"dee"', '"type":"same","name":"ada"']);
  },
  withRulings,
);

pageTest("a tab of the release is asked to close first", { address: "about:blank" }, async (page) => {
  const older = await page.context().newPage();
  await goToBlank(older);
  await older.evaluate(fillStorage, released);
  await older.evaluate(
    () =>
      new Promise((resolve) => ((window.held = indexedDB.open("outflank", 1)).onsuccess = () => resolve())),
  );

  await page.goto(`/#arena?tournament=${unfinished.id}`);
  await shows(page, "#storage-problem", "Close or reload that tab");
  await older.close();
  await shows(page, "#arena-count", /^5 of (about )?8 games/);
  assert.equal(await page.textContent("#storage-problem"), "");
});

upgradeTest("the Arena's form is as the release's tab left it", "arena", async (page) => {
  assert.equal(await page.locator("#arena-game").getByLabel("Komi").inputValue(), "4.5");
  const values = ["bots", "format", "games", "time"].map((name) => page.inputValue(`#arena-${name}`));
  assert.deepEqual(await Promise.all(values), ["eve=level:5\nfay=level:4", "knockout", "2", "60000"]);
});
