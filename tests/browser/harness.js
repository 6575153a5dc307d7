// A browser, a page that must log no error, and mock bots on loopback.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

export const SERVICE = process.env.SERVICE_URL;

const TEST_TIMEOUT_MS = 300_000;

const browser = await chromium.launch({
  executablePath: execFileSync("which", [process.env.CHROMIUM ?? "chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic"],
});
after(() => browser.close());

/**
 * A test that opens `address` in a fresh tab. It fails on any console error, apart from the browser's own
 * notes of the HTTP statuses in `refusals`, and on any request to another origin.
 */
export function pageTest(name, { address, service = SERVICE, refusals = [], ...options }, body) {
  test(name, { timeout: TEST_TIMEOUT_MS }, async (t) => {
    const context = await browser.newContext({ baseURL: service, reducedMotion: "reduce", ...options });
    t.after(() => context.close());
    const page = await context.newPage();

    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => {
      const isExpected = refusals.some((status) => message.text().includes(`status of ${status}`));
      if (message.type() === "error" && !isExpected) errors.push(message.text());
    });
    page.on("request", (request) => {
      if (new URL(request.url()).origin !== service) errors.push(`a request to ${request.url()}`);
    });

    await page.goto(address);
    await body(page, t);
    assert.deepEqual(errors, []);
  });
}

/** Waits until an element has some text. */
export const shows = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** Serves a `json` bot until the test ends. `answer` gets each request, and returns the reply's text. */
export async function mockBot(t, answer) {
  const server = createServer(async (request, response) => response.end(await answer(await json(request))));
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/bot`;
}

export const firstLegal = ({ legal }) => JSON.stringify({ move: legal[0] });
