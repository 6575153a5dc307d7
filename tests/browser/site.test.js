// These tests run a whole contest from its roster, and open from disk the site that `outflank report --html`
// writes.

import assert from "node:assert/strict";
import { readFile, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { firstLegal, folder, mockBot, outflank, pageTest, press, reportOf, shows } from "./harness.js";

const open = (page, ...path) => page.goto(pathToFileURL(join(folder, ...path)).href);

/** A site that is opened from disk has no origin, and may ask nothing of any. */
const siteTest = (name, options, body) =>
  pageTest(name, { address: "about:blank", service: "null", ...options }, body);

const PROGRAM = `while read -r line; do line=\${line#*'"legal":["'}; echo "\${line%%'"'*}"; done`;

async function assertFitsItsWidth(page) {
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), page.url());
}

siteTest(
  "24 entrants go from a roster to a site, through a kill, a resume and a mended bot",
  {},
  async (page, t) => {
    // The first run cannot get past this bot's hundredth call, so it is certain to be killed halfway.
    let calls = 0;
    let isHeld = true;
    const held = await mockBot(t, async (request) => {
      calls += 1;
      while (isHeld && calls > 100) await setTimeout(20);
      return firstLegal(request);
    });
    const good = await mockBot(t, firstLegal);
    const faultyLate = await mockBot(t, (request) =>
      request.board.split(".").length > 30 ? firstLegal(request) : "d4",
    );
    await writeFile(join(folder, "bot.sh"), PROGRAM);

    const entrants = [
      ["Held", held],
      ["<b>Mended</b>", `${faultyLate}?key=s3cret`],
      ["Cheat", faultyLate],
      ["Babbler", await mockBot(t, () => "<html>s3cret</html>")],
      ["Missing", "cmd:./no-such-program"],
      ["", good],
      ...Array.from({ length: 6 }, (_, number) => [`Web ${number}`, `${good}?key=s3cret${number}`]),
      ...Array.from({ length: 6 }, (_, number) => [`Program ${number}`, "cmd:sh bot.sh s3cret"]),
      ...Array.from({ length: 6 }, (_, number) => [`Engine ${number}`, `level:${number % 4}`]),
    ];
    const saveRoster = () => writeFile(join(folder, "roster.csv"), ["Name,Bot", ...entrants].join("\n"));
    const match =
      "match --bots roster.csv --allow-commands --protocol json --format swiss --time-ms 60000 --seed 01";
    const words = [...match.split(" "), "--out", "games.ndjson"];

    await saveRoster();
    const firstRun = outflank(...words);
    while (calls <= 100) await Promise.race([setTimeout(20), firstRun]);
    firstRun.child.kill("SIGKILL");
    await assert.rejects(firstRun, { signal: "SIGKILL" });
    isHeld = false;
    const halfway = await reportOf("report", "games.ndjson");
    assert.ok(halfway.interrupted && halfway.games.length >= 22);

    entrants[1][1] = good;
    await saveRoster();
    await assert.rejects(outflank(...words), /--rerun/);
    const report = await reportOf(...words, "--rerun", "<b>Mended</b>");
    const faultsOf = (name) => report.standings.find((bot) => bot.name === name).faults;
    assert.deepEqual([report.standings.length, report.games.length], [22, 5 * 22]);
    assert.deepEqual([faultsOf("<b>Mended</b>"), faultsOf("Cheat") > 0], [0, true]);
    assert.deepEqual(report.pairings.slice(0, 11), halfway.pairings.slice(0, 11));
    assert.deepEqual(await reportOf("report", "games.ndjson", "--html", "site", "--title", "Spring Open"), {
      ...report,
      stored_games: report.games.length,
    });

    for (const name of await readdir(join(folder, "site"), { recursive: true })) {
      if (name.includes("."))
        assert.doesNotMatch(
          await readFile(join(folder, "site", name), "utf8"),
          /s3cret|127\.0|bot\.sh|no-such/,
        );
    }

    await open(page, "site", "index.html");
    assert.equal(await page.locator(".standings tbody tr").count(), 22);
    for (const text of ["<b>Mended</b>", "Bot 1"]) await shows(page, ".standings", text);
    await shows(page, "li", /Babbler: It failed the warm-up call/);

    await page.getByRole("link", { name: "Cheat" }).first().click();
    await page.locator("li", { hasText: "Its move, d4, was illegal" }).first().getByRole("link").click();
    await shows(page, ".notice", "The fault of Cheat");

    const discs = () => page.locator("#board circle[stroke]").count();
    await press(page, "First");
    assert.equal(await discs(), 4);
    await press(page, "Next");
    await page.keyboard.press("ArrowRight");
    await page.reload();
    await shows(page, "#status", /^Move 2 of/);
    assert.equal(await discs(), 6);
  },
);

const PIECES_AT_THE_START = { reversi: 4, checkers: 24, backgammon: 30, go: 0 };

for (const [game, pieces] of Object.entries(PIECES_AT_THE_START)) {
  siteTest(
    `a knockout of ${game} reads on a small phone`,
    { viewport: { width: 320, height: 640 } },
    async (page) => {
      const bots = ["a", "b", "c", "d", "e".repeat(60)].map((name) => `${name}=level:0`);
      const size = game === "go" ? ["--size", "9"] : [];
      await outflank(
        "match",
        ...bots,
        "--game",
        game,
        ...size,
        "--opening=",
        "--format",
        "knockout",
        "--out",
        game,
      );
      const { standings } = await reportOf("report", game, "--html", `${game}-site`);

      await open(page, `${game}-site`, "index.html");
      await assertFitsItsWidth(page);
      await page
        .locator("section", { has: page.getByText("Final", { exact: true }) })
        .locator(".goes-on a")
        .click();
      await shows(page, "h1", standings[0].name);
      await assertFitsItsWidth(page);

      await page.getByRole("link", { name: /^Game/ }).first().click();
      await shows(page, "#status", /^Move/);
      await assertFitsItsWidth(page);
      await press(page, "First");
      assert.equal(await page.locator("#board circle[stroke]").count(), pieces);
    },
  );
}

siteTest("a game that has no drawing is shown as its board's text, and still steps", {}, async (page) => {
  await outflank("match", "a=level:0", "b=level:0", "--opening=f5", "--out", "plain.ndjson");
  await outflank("report", "plain.ndjson", "--html", "plain");
  const games = join(folder, "plain", "games");
  const written = await readFile(join(games, (await readdir(games))[0]), "utf8");
  await writeFile(join(games, "other.html"), written.replace('data-game="reversi"', 'data-game="other"'));

  await open(page, "plain", "games", "other.html");
  const lines = () => page.locator("#board text").allTextContents();
  const wrapped = (middle) => `${".".repeat(24)}${middle}${".".repeat(24)}`.match(/.{1,40}/g);
  await press(page, "First");
  assert.deepEqual(await lines(), wrapped("...OX......XO..."));
  await press(page, "Next");
  await shows(page, "#status", /^Move 1 of \d+: Black, f5/);
  assert.deepEqual(await lines(), wrapped("...OX......XXX.."));
  assert.equal(await page.locator("#board circle").count(), 0);
});
