// The service's public API. URLs are relative, so the page works under any path prefix.

import { byId } from "./dom.js";
import { load, save } from "./tab.js";

/** What a header's value may hold. */
const PRINTABLE_ASCII = /^[ -~]+$/;

/** @type {Promise<boolean> | undefined} */
let openTokenPrompt;
let pictureCount = 0;

/** Asks once, however many calls are waiting, and says whether a token was given. */
function promptForToken() {
  openTokenPrompt ??= new Promise((resolve) => {
    const dialog = byId("token", HTMLDialogElement);
    dialog.returnValue = "";
    dialog.onclose = () => {
      openTokenPrompt = undefined;
      const token = byId("token-text", HTMLInputElement).value.trim();
      const isGiven = dialog.returnValue === "use" && PRINTABLE_ASCII.test(token);
      resolve(isGiven && save("token", token));
    };
    dialog.showModal();
  });
  return openTokenPrompt;
}

/**
 * A POST of `body`, or a GET without one. A refusal throws, with the service's own sentence.
 * @param {string} path
 * @param {{body?: object, signal?: AbortSignal, accept?: string}} options
 * @returns {Promise<Response>}
 */
async function send(path, options) {
  const { body, signal, accept = "*/*" } = options;
  const headers = new Headers({ Accept: accept, "Content-Type": "application/json" });
  const token = load("token");
  if (token) headers.set("Authorization", `Bearer ${token}`);

  const request = { method: body ? "POST" : "GET", headers, body: JSON.stringify(body), signal };
  const response = await fetch(path, request).catch(() => {
    signal?.throwIfAborted();
    throw new Error("The server cannot be reached.");
  });
  if (response.ok) return response;
  if (response.status === 401 && (await promptForToken())) return send(path, options);

  // A proxy's error page is not JSON.
  const problem = await response.json().catch(() => null);
  throw new Error(problem?.detail ?? `The server answered with status ${response.status}.`);
}

/**
 * @param {string} game
 * @param {string} route
 */
const pathOf = (game, route) => `v1/${encodeURIComponent(game)}/${route}`;

/** @returns {Promise<Catalog>} */
export async function fetchCatalog() {
  const response = await send("v1/games", {});
  return response.json();
}

/**
 * Posts to one of a game's JSON routes.
 * @template {keyof Replies} Route
 * @param {string} game
 * @param {Route} route
 * @param {object} body
 * @param {AbortSignal} [signal]
 * @returns {Promise<Replies[Route]>}
 */
export async function call(game, route, body, signal) {
  const response = await send(pathOf(game, route), { body, signal });
  return response.json();
}

/**
 * @param {string} game
 * @param {StateRequest} body
 * @param {AbortSignal} [signal]
 * @returns {Promise<Picture>}
 */
export async function fetchPicture(game, body, signal) {
  const response = await send(pathOf(game, "board.svg"), { body, signal });
  const text = withUniqueIds(await response.text());
  const svg = new DOMParser().parseFromString(text, "image/svg+xml").querySelector("svg");
  if (!svg) throw new Error("The server's picture of the board is not SVG.");

  // As an element, the title would be a tooltip over the whole board.
  const title = svg.querySelector("title");
  svg.ariaLabel = title?.textContent ?? null;
  title?.remove();

  const metadata = JSON.parse(svg.querySelector("metadata")?.textContent ?? "{}");
  return { svg, clicks: metadata.clicks ?? {} };
}

/**
 * Prefixes a picture's ids and its references to them. All pictures share one document, where a
 * gradient in a hidden picture would blank another's of the same id.
 * @param {string} svgText
 */
function withUniqueIds(svgText) {
  const prefix = `p${pictureCount++}-`;
  return svgText.replace(/ id="|url\(#/g, (opening) => opening + prefix);
}

/**
 * Runs a tournament, which stops when `signal` does, and yields the lines of its NDJSON stream.
 * @param {string} game
 * @param {object} body
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<StreamLine>}
 */
export async function* streamTournament(game, body, signal) {
  const response = await send(pathOf(game, "tournament"), { body, signal, accept: "application/x-ndjson" });
  if (!response.body) return;
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();

  let partialLine = "";
  while (true) {
    // A broken connection is a stream that ends early, which the caller has to handle anyway.
    const chunk = await reader.read().catch(() => null);
    signal.throwIfAborted();
    if (!chunk || chunk.done) return;

    const lines = chunk.value.split("\n");
    lines[0] = partialLine + lines[0];
    partialLine = lines.pop() ?? "";
    yield* lines.filter(Boolean).map((line) => JSON.parse(line));
  }
}

/** A value for a request's `seed`: 32 random bytes in hexadecimal. */
export function randomSeed() {
  const bytes = crypto.getRandomValues(new Uint8Array(32));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
