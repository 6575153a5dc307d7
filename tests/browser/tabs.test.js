// These tests check that what the page keeps only moves forward, whatever two tabs and the menus do.

import assert from "node:assert/strict";
import {
  SERVICE,
  addressField,
  chooseGame,
  click,
  drop,
  failOnce,
  hasPlayed,
  openLatestGame,
  pageTest,
  press,
  shows,
  stored,
} from "./harness.js";

const hotSeat = { address: "/#play?you=both" };
const PGN = '[Black "Müller"]\n[Date "1841-??-??"]\n1. f5 d6\n\n[Black "Bo"]\n1. f5 f6 e6\n\n';

pageTest("two tabs follow each other's moves", hotSeat, async (page) => {
  await click(page, "f5");
  await hasPlayed(page, 1);
  const other = await openLatestGame(page.context());
  await click(other, "d6", "c3");
  await hasPlayed(page, 3);
  await page.getByRole("link", { name: "Outflank" }).click();
  await click(page, "d3");
  await hasPlayed(other, 4);
  assert.deepEqual(
    (await stored(page, "plays")).map(({ summary }) => summary),
    ["4 moves"],
  );
});

pageTest("a tab that has heard nothing cannot overwrite later moves", hotSeat, async (page) => {
  await page.addInitScript(() => (BroadcastChannel.prototype.addEventListener = () => {}));
  await page.reload();
  await click(page, "f5");
  await hasPlayed(page, 1);
  const other = await openLatestGame(page.context());
  await click(other, "d6", "c3");
  await hasPlayed(other, 3);

  await click(page, "f6");
  await shows(page, "#play-notice", "another tab");
  await hasPlayed(page, 3);
  assert.match((await stored(page, "plays"))[0].address, /f5d6c3/);
});

pageTest(
  "a menu never spoils a kept record, and its choice does not stick",
  { address: "/#replay", refusals: [400] },
  async (page) => {
    await drop(page, "club.pgn", PGN);
    await shows(page, "#replay-status", "2. White played d6");
    await page.selectOption("#replay-kind", "go");
    await page.selectOption('#replay-settings [name="size"]', "9");
    await page.fill("#replay-text", "E5 C3 G3");
    for (let times = 0; times < 3; times++) {
      await press(page, "Open");
      await shows(page, "#replay-status", "3. Black played G3");
    }
    await drop(page, "other.pdn", "1. 11-15 22-18 *");
    await shows(page, "#replay-status", "2. White played 22-18");

    const summaries = (await stored(page, "files")).map(({ title, summary }) => `${title}: ${summary}`);
    assert.deepEqual(summaries.sort(), [
      "E5 C3 G3: 1 game, game go, size 9",
      "club.pgn: 2 games",
      "other.pdn: 1 game",
    ]);
  },
);

pageTest(
  "nothing changes or is saved that the user did not ask for",
  { address: "/#play?opponent=elo:2000&you=white", refusals: [400] },
  async (page) => {
    await chooseGame(page, "play", "Backgammon");
    await page.waitForURL(/backgammon/);
    await shows(page, "#play-status", "Your move");
    await chooseGame(page, "play", "Reversi");
    await shows(page, "#play-players", "Rated 2000");
    await hasPlayed(page, 1);
    assert.deepEqual(await stored(page, "plays"), []);

    await page.selectOption("#play-opponent", "1");
    await page.getByRole("link", { name: "Arena" }).click();
    await page.getByRole("link", { name: "Play", exact: true }).click();
    await page.selectOption("#play-opponent", "2");
    await page.goBack();
    await page.goBack();
    await shows(page, "#play-players", "Level 2");
  },
);

pageTest(
  "a link to an unfinished game of backgammon tells no roll to come",
  { address: "/#play?game=backgammon&seed=5ec2e7&you=both" },
  async (page) => {
    const move = await page
      .locator("#play-legal option")
      .first()
      .evaluate(({ value }) => value);
    await page.fill("#play-typed", move);
    await press(page, "Move");
    await hasPlayed(page, 1);
    const inLink = await page.evaluate(
      async (log) => (await import("/assets/shared/links.js")).decompress(log),
      addressField(page, "log"),
    );
    assert.doesNotMatch(page.url() + JSON.stringify(inLink), /5ec2e7/);

    const status = await page.textContent("#play-status");
    await page.reload();
    await shows(page, "#play-status", status);
  },
);

/** Returns a seeded generator of whole numbers below a bound. */
function generator(seed) {
  return (bound) => {
    seed = (seed * 48271) % 2147483647;
    return seed % bound;
  };
}

for (const seed of [11, 2026]) {
  pageTest(
    `random actions in two tabs lose nothing, with seed ${seed}`,
    { ...hotSeat, refusals: [503] },
    async (first) => {
      const below = generator(seed);
      await click(first, "f5");
      await hasPlayed(first, 1);
      const tabs = [first, await openLatestGame(first.context())];
      /** This maps each game's id to its moves, as some tab has shown them. */
      const games = new Map();
      const records = new Set();

      const idIn = (tab) => tab.evaluate(() => history.state?.id);
      const movesIn = (tab) =>
        tab.$$eval("#play-moves li", (items) => items.map((item) => item.lastChild.textContent).join(""));
      async function settle(tab) {
        await tab.getByRole("link", { name: "Play", exact: true }).click();
        await tab.waitForURL(/#play.*you=both/);
        await shows(tab, "#play-status", "to move");
        const known = games.get(await idIn(tab));
        if (known) await hasPlayed(tab, known.length / 2);
      }
      async function typeMove(tab) {
        const options = tab.locator("#play-legal option");
        await tab.fill(
          "#play-typed",
          await options.nth(below(await options.count())).evaluate(({ value }) => value),
        );
        await tab.press("#play-typed", "Enter");
      }
      async function move(tab) {
        const before = await movesIn(tab);
        await typeMove(tab);
        await hasPlayed(tab, before.length / 2 + 1);
        games.set(await idIn(tab), await movesIn(tab));
      }
      const actions = [
        move,
        move,
        move,
        (tab) => tab.reload(),
        (tab) => tab.getByRole("link", { name: "Outflank" }).click(),
        async (tab) => {
          await failOnce(tab, "**/v1/reversi/play");
          await typeMove(tab);
          await shows(tab, "#play-moves-problem", "503");
        },
        async (tab) => {
          await failOnce(tab, "**/v1/reversi/state");
          await tab.reload();
          await press(tab, "Try again");
        },
        async (tab) => {
          const id = await idIn(tab);
          await press(tab, "New game");
          await tab.waitForFunction((id) => history.state.id !== id, id);
          await hasPlayed(tab, 0);
          await move(tab);
          if (below(2)) await tab.goBack();
        },
        async (tab) => {
          await tab.getByText("Your games").click();
          await tab.locator("#play-kept li > :first-child").nth(below(games.size)).click();
          await tab.getByText("Your games").click();
        },
        async (tab) => {
          const name = `record-${below(4)}`;
          await tab.getByRole("link", { name: "Replay" }).click();
          await drop(tab, name, `[Event "${name}"]\n1. f5 d6`);
          await shows(tab, "#replay-about", name);
          await tab.selectOption("#replay-kind", ["", "go", "checkers"][below(3)]);
          records.add(name);
        },
      ];

      games.set(await idIn(first), "f5");
      for (let step = 0; step < 30; step++) {
        const tab = tabs[below(2)];
        await settle(tab);
        await actions[below(actions.length)](tab);
      }

      const transcriptOf = ({ address }) =>
        new URL(address.replace("#", ""), SERVICE).searchParams.get("transcript");
      assert.deepEqual(
        new Map((await stored(first, "plays")).map((game) => [game.id, transcriptOf(game)])),
        games,
      );
      const kept = (await stored(first, "files")).map(({ title, summary }) => `${title}: ${summary}`);
      assert.deepEqual(kept.sort(), [...records].map((name) => `${name}: 1 game`).sort());
    },
  );
}
