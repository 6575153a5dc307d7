// These tests check that the page says what really happened, and offers the next step.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import {
  addressField,
  click,
  drop,
  fillArenaForm,
  firstLegal,
  hasPlayed,
  heldBot,
  mockBot,
  pageTest,
  press,
  runToItsEnd,
  shows,
} from "./harness.js";

pageTest(
  "a bot that crashes is shown its own error, and what it was sent",
  { address: "/#play?opponent=bot" },
  async (page, t) => {
    const methods = [];
    let isBroken = true;
    const server = createServer(({ method }, response) => {
      methods.push(method);
      if (method === "GET") response.writeHead(501).end("Unsupported method");
      else if (isBroken) response.writeHead(500).end("KeyError: 'legal'");
      else response.end('{"move": "d6"}');
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    t.after(() => server.close().closeAllConnections());

    await page.fill("#play-url", `http://127.0.0.1:${server.address().port}/`);
    await click(page, "f5");
    await shows(page, "#play-problem", /It was sent this board.*It could play.*d6.*KeyError/s);
    assert.doesNotMatch(await page.textContent("#play-problem"), /501|Unsupported/);

    isBroken = false;
    await press(page, "Try again");
    await hasPlayed(page, 2);
    methods.length = 0;
    await click(page, "c3");
    await shows(page, "#play-problem", "It answered");
    assert.deepEqual(methods, ["POST"]);
  },
);

pageTest(
  "the Arena counts only the games that will be played, and explains its ranks",
  { address: "/#arena" },
  async (page, t) => {
    const { url, release } = await heldBot(t, 10);
    await fillArenaForm(page, 2, `slow=${url} json`, "level:0", `mute=${await mockBot(t, () => "no")}`);
    await press(page, "Start");
    await shows(page, "#arena-excluded", "mute was left out");
    await shows(page, "#arena-count", "0 of 2 games");
    await page.reload();
    await shows(page, "#arena-status", /Calling the bots|Playing/);
    release();
    await shows(page, "#arena-status", "Finished");

    await fillArenaForm(page, 2, "level:0", "level:1", "level:2");
    await page.selectOption("#arena-format", "knockout");
    await press(page, "Start");
    await shows(page, "#arena-standings", "Ranks go by how far each bot got");
  },
);

for (const [query, selector, words] of [
  ["transcript=f5", "#play-players", /4 discs.*1 disc$/],
  ["game=checkers&transcript=11-15+22-18", "#play-status", "a capture is compulsory"],
  ["game=checkers&transcript=[FEN+%22B:W18:B14%22]+14x23", "#play-status", "White has no pieces left"],
  ["game=go&size=9&transcript=E5+pass+pass+done+accept", "#play-players", /80 points.*6.5 points/],
  ["game=backgammon", "#play-opponent", "Level 0 (0)"],
  ["plies=9&transcript=e6f4e3", "#play-notice", "3 of its 9 moves"],
]) {
  pageTest(`plain words: ${query}`, { address: `/#play?you=both&${query}` }, (page) =>
    shows(page, selector, words),
  );
}

pageTest(
  "with both sides, the page says who resigns",
  { address: "/#play?you=both&transcript=f5" },
  async (page) => {
    await hasPlayed(page, 1);
    await press(page, "Resign");
    await shows(page, "#confirm", /Resign for White\?\s*Black wins/);
  },
);

/** Black has the left of the board and White the right, and each side has two dead stones in the other's part. */
const WALLS = [1, 2, 3, 4, 5, 6, 7, 8, 9].map((row) => `E${row}+F${row}`).join("+");
const stopped = `game=go&size=9&transcript=${WALLS}+H2+B2+H8+B8+C4+H4+C6+H6+pass+pass`;

pageTest(
  "dead stones come proposed, and a dispute says which",
  { address: `/#play?${stopped}&opponent=5` },
  async (page) => {
    await shows(page, "#play-remark", "dead stones");
    await shows(page, "#play-moves", /mark H2/);
    const proposed = await page.locator("#play-moves li").count();
    await click(page, "H2");
    await hasPlayed(page, proposed + 1);
    await press(page, "Done");
    await shows(page, "#play-remark", "White disputed the marks. It thinks that the stones at H2 are dead.");
  },
);

pageTest(
  "quick clicks on four chains all count",
  { address: `/#play?${stopped}+mark+C4&you=both` },
  async (page) => {
    await shows(page, "#play-remark", "dead stones");
    await page.route("**/play", async (route) => setTimeout(() => route.continue(), 150));
    for (const spot of ["B2", "B8", "H2", "H2", "H8"])
      await page.locator(`#play-board [data-spot="${spot}"]`).dispatchEvent("click");
    await shows(page, "#play-moves", /mark B2.*mark B8.*mark H2.*mark H8$/);
    assert.doesNotMatch(await page.textContent("#play-moves"), /unmark/);
  },
);

pageTest(
  "the count by area comes with a warning",
  {
    address: `/#play?game=go&size=9&you=both&transcript=E5${"+pass+pass+done+dispute".repeat(2)}+pass+pass+done`,
  },
  async (page) => {
    await shows(page, "#play-remark", "After one more dispute");
    await press(page, "Dispute");
    await shows(page, "#play-remark", "capture the dead ones");
  },
);

pageTest(
  "a roster's bad rows are mended or skipped in place, across a reload",
  { address: "/#arena" },
  async (page, t) => {
    const roster = Buffer.from(
      "name,url\nAnn,level:1\nBo,\nCy,htp:/oops\n\xc8\xe2\xe0\xed,level:2\n",
      "latin1",
    );
    await drop(page, "roster.csv", roster);
    await page.selectOption("#arena-encoding", "windows-1251");
    await shows(page, ".entrants", "Иван");
    await page.getByLabel("URL for Line 3 (Bo)").fill(await mockBot(t, firstLegal));
    await page.keyboard.press("Enter");
    await shows(page, ".entrants", "Bo");

    await page.reload();
    await press(page, "Skip");
    await shows(page, "#arena-read", "Line 4 (Cy) is skipped.");
    await page.fill("#arena-games", "2");
    await page.fill("#arena-time", "60000");
    await runToItsEnd(page);
    assert.deepEqual(await page.locator("#arena-bot option").allTextContents(), ["Ann", "Bo", "Иван"]);
  },
);

pageTest("a game in progress is offered on return", { address: "/#play?you=both" }, async (page) => {
  await click(page, "f5", "d6");
  await hasPlayed(page, 2);
  const later = await page.context().newPage();
  await later.goto("/");
  await later.getByRole("button", { name: /^Go on with Reversi.*2 moves/ }).click();
  await hasPlayed(later, 2);
});

pageTest(
  "a mistake is tried again from before it",
  { address: "/#replay?game=reversi&transcript=e6f4e3f6g5d6e7f5c5" },
  async (page) => {
    await page.locator("#replay-worst button", { hasText: "f5" }).click();
    await press(page, "Try a variation");
    await shows(page, "#replay-status", "White to move");
    await click(page, "f3");
    await shows(page, "#replay-remark", "After f3.");
    for (const name of ["Back", "Back", "Start"]) await press(page, name);
    await shows(page, "#replay-remark", "Make a move");
    await press(page, "End");
    await shows(page, "#replay-remark", "After f3.");

    await page.locator("#replay-worst button", { hasText: "f5" }).click();
    await press(page, "Play from here");
    await hasPlayed(page, 7);
    assert.equal(addressField(page, "you"), "white");
  },
);

pageTest(
  "a file's list leaves the keys to the game, and finds a name without its accents",
  { address: "/#replay" },
  async (page) => {
    await drop(
      page,
      "club.pgn",
      '[Black "Bo"]\n1. f5 f6\n\n[Black "Müller"]\n[Date "1841-??-??"]\n1. f5 d6 c3\n',
    );
    await page.fill("#replay-search", "muller");
    await page.getByRole("option", { name: /Müller – White · 1841$/ }).click();
    await shows(page, "#replay-status", "3. Black played c3");
    await page.keyboard.press("ArrowLeft");
    await shows(page, "#replay-status", "2. White played d6");
    await page.keyboard.press("Home");
    await shows(page, "#replay-status", "The start");
  },
);

pageTest("the API browser's example follows the game", { address: "/docs/" }, async (page) => {
  await page.getByText("Make one move").click();
  await press(page, "Try it out");
  await page.selectOption("[data-param-name=game] select", "checkers");
  await press(page, "Execute");
  await shows(page, ".live-responses-table .response-col_status", "200");
  await shows(page, ".request-url", "/v1/checkers/play");
});
