// This module gives the tests a browser, pages that must log no error, and mock bots on loopback.

import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer, json } from "node:stream/consumers";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { chromium, firefox } from "playwright-core";

export const SERVICE = process.env.SERVICE_URL;

const TEST_TIMEOUT_MS = 300_000;

const installed = (name) => execFileSync("which", [name], { encoding: "utf8" }).trim();

// Firefox is the system's own, and not Playwright's patched one, so it is driven through WebDriver BiDi.
// Playwright stays at 1.64, since later ones need a command of that protocol which Firefox 153 lacks.
const browser = await (process.env.FIREFOX
  ? firefox.launch({ channel: "moz-firefox", executablePath: installed(process.env.FIREFOX) })
  : chromium.launch({
      executablePath: installed(process.env.CHROMIUM ?? "chromium"),
      args: ["--disable-gpu", "--disable-quic"],
    }));
after(() => browser.close());

export const folder = await mkdtemp(join(tmpdir(), "outflank-page-"));
after(() => rm(folder, { recursive: true }));

/** Runs the command line in `folder`. */
export const outflank = (...words) =>
  promisify(execFile)(process.env.OUTFLANK, words, { cwd: folder, maxBuffer: 1 << 26 });
export const reportOf = async (...words) => JSON.parse((await outflank(...words, "--json")).stdout);

/**
 * Declares a test that opens `address` in a fresh tab. In any tab, it fails on a request to another origin, and
 * on a console error apart from the browser's own notes of the HTTP statuses in `refusals`.
 */
export function pageTest(name, { address, service = SERVICE, refusals = [], ...options }, body) {
  test(name, { timeout: TEST_TIMEOUT_MS }, async (t) => {
    // Firefox cannot be told to prefer less motion.
    const motion = process.env.FIREFOX ? {} : { reducedMotion: "reduce" };
    const context = await browser.newContext({ baseURL: service, ...motion, ...options });
    t.after(() => context.close());
    context.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 60_000));

    const errors = [];
    context.on("weberror", (failure) => errors.push(failure.error().message));
    context.on("console", (message) => {
      const isExpected = refusals.some((status) => message.text().includes(`status of ${status}`));
      if (message.type() === "error" && !isExpected) errors.push(message.text());
    });
    context.on("request", (request) => {
      if (new URL(request.url()).origin !== service) errors.push(`a request to ${request.url()}`);
    });

    const page = await context.newPage();
    await page.goto(address);
    await body(page, t);
    assert.deepEqual(errors, []);
  });
}

/** Waits until an element has some text, and says what it has instead if it never does. */
export async function shows(page, selector, hasText) {
  try {
    await page.locator(selector, { hasText }).first().waitFor();
  } catch (cause) {
    const texts = await page.locator(selector).allTextContents();
    throw new Error(`${selector} shows ${JSON.stringify(texts)}, and not ${hasText}`, { cause });
  }
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** Presses a button of the dialog that is open. */
export const pressInDialog = (page, name) =>
  page.getByRole("dialog").getByRole("button", { name, exact: true }).click();

/** Returns a field of the page's address. */
export const addressField = (page, name) => new URLSearchParams(page.url().split("?")[1]).get(name);

export const hasPlayed = (page, count) =>
  page.waitForFunction((count) => document.querySelectorAll("#play-moves li").length === count, count);

/** Clicks the spots of the board that is showing, each once it may be clicked. */
export async function click(page, ...spots) {
  for (const spot of spots) await page.locator(`section:not([hidden]) .target[data-spot="${spot}"]`).click();
}

export const chooseGame = (page, view, title) =>
  page.locator(`#${view}-game`).getByText(title, { exact: true }).click();

/** Fills in the arena's form, with a clock that no slow machine misses. */
export async function fillArenaForm(page, gamesPerPair, ...bots) {
  await page.fill("#arena-bots", bots.join("\n"));
  for (const [field, value] of Object.entries({ "#arena-games": gamesPerPair, "#arena-time": 60_000 })) {
    // In Firefox, Playwright would otherwise add to the number that is there.
    await page.$eval(field, (input) => (input.value = ""));
    await page.fill(field, `${value}`);
  }
}

export async function runToItsEnd(page) {
  await press(page, "Start");
  await shows(page, "#arena-status", "Finished");
}

export async function downloaded(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return buffer(await download.createReadStream());
}

export const reportOnPage = async (page) => JSON.parse(await downloaded(page, "Download JSON"));

export const journalOnPage = async (page) => String(await downloaded(page, "Download journal"));

export async function drop(page, name, content) {
  await page.locator("section:not([hidden])").waitFor();
  const dataTransfer = await page.evaluateHandle(
    ([name, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    [name, [...Buffer.from(content)]],
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

/** Opens the game that is at the top of "Your games" in a new tab. */
export async function openLatestGame(context) {
  const tab = await context.newPage();
  await tab.goto("/#play");
  await tab.getByText("Your games").click();
  await tab.locator("#play-kept li button").first().click();
  await tab.locator("#play-moves li").first().waitFor();
  return tab;
}

/** Returns all that one of the page's stores holds. */
export const stored = (page, name) =>
  page.evaluate(async (name) => (await import("/assets/shared/store.js")).getAll(name), name);

/** Makes the next request to a route fail with a 503. */
export const failOnce = (page, route) =>
  page.route(route, (request) => request.fulfill({ status: 503, body: "busy" }), { times: 1 });

/**
 * Serves a `json` bot until the test ends. `reply` gets each request, and returns the reply's text.
 * Like the starter bots, it refuses the other protocol with an HTTP status.
 */
export async function mockBot(t, reply) {
  const server = createServer(async (request, response) => {
    if (request.method === "POST") response.end(await reply(await json(request)));
    else response.writeHead(501).end("<html>Unsupported method</html>");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/bot`;
}

export const firstLegal = ({ legal }) => JSON.stringify({ move: legal[0] });

/**
 * Serves a bot that passes its warm-up call, which is a game of one move, and forfeits every other game at
 * its second move. A later move would not do, since some games are over within twenty.
 */
export function brokenBot(t) {
  const begun = new Set();
  return mockBot(t, (request) => {
    if (begun.has(request.game_id)) return "no";
    begun.add(request.game_id);
    return firstLegal(request);
  });
}

/** Serves a bot that answers `freeCalls` calls, and then holds back its replies until `release` is called. */
export async function heldBot(t, freeCalls) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  let calls = 0;
  const url = await mockBot(t, async (request) => {
    calls += 1;
    if (calls > freeCalls) await released;
    return firstLegal(request);
  });
  return { url, release };
}

export const ZERO_SEED = "00".repeat(32);
