// The service's public API. Addresses are relative, so the page works under any path prefix.

import { byId } from "./dom.js";
import { recall, remember } from "./tab.js";

/** @type {Promise<boolean> | undefined} */
let tokenQuestion;
let picturesDrawn = 0;

/** Asks once, however many calls are waiting, and says whether a token was given. */
function askForToken() {
  tokenQuestion ??= new Promise((resolve) => {
    const dialog = byId("token", HTMLDialogElement);
    dialog.returnValue = "";
    dialog.onclose = () => {
      tokenQuestion = undefined;
      const token = byId("token-text", HTMLInputElement).value.trim();
      resolve(dialog.returnValue === "use" && /^[ -~]+$/.test(token) && remember("token", token));
    };
    dialog.showModal();
  });
  return tokenQuestion;
}

/**
 * Throws the service's own sentence where it refuses.
 * @param {string} path
 * @param {{body?: object, signal?: AbortSignal, accept?: string}} options
 * @returns {Promise<Response>}
 */
async function send(path, options) {
  const { body, signal, accept = "*/*" } = options;
  const headers = new Headers({ Accept: accept, "Content-Type": "application/json" });
  const token = recall("token");
  if (token) headers.set("Authorization", `Bearer ${token}`);
  const request = { method: body ? "POST" : "GET", headers, body: JSON.stringify(body), signal };
  const response = await fetch(path, request).catch(() => {
    signal?.throwIfAborted();
    throw new Error("The server cannot be reached.");
  });
  if (response.ok) return response;
  if (response.status === 401 && (await askForToken())) return send(path, options);
  const problem = await response.json().catch(() => null);
  throw new Error(problem?.detail ?? `The server answered with status ${response.status}.`);
}

/**
 * @param {string} game
 * @param {string} route
 */
const pathOf = (game, route) => `v1/${encodeURIComponent(game)}/${route}`;

/** @returns {Promise<Catalog>} */
export const fetchCatalog = async () => (await send("v1/games", {})).json();

/**
 * @template {keyof Replies} Route
 * @param {string} game
 * @param {Route} route
 * @param {object} body
 * @param {AbortSignal} [signal]
 * @returns {Promise<Replies[Route]>}
 */
export const call = async (game, route, body, signal) =>
  (await send(pathOf(game, route), { body, signal })).json();

/**
 * @param {string} game
 * @param {Naming} naming
 * @param {AbortSignal} [signal]
 * @returns {Promise<Picture>}
 */
export async function fetchPicture(game, naming, signal) {
  const text = await (await send(pathOf(game, "board.svg"), { body: naming, signal })).text();
  // Pictures share one document, where a hidden picture's gradient would hide another's of the same id.
  const unique = text.replace(/ id="|url\(#/g, `$&p${picturesDrawn++}-`);
  const svg = new DOMParser().parseFromString(unique, "image/svg+xml").querySelector("svg");
  if (!svg) throw new Error("The server's picture of the board is not SVG.");
  // As an element, the title would be a tooltip over the whole board.
  const title = svg.querySelector("title");
  svg.ariaLabel = title?.textContent ?? null;
  title?.remove();
  return { svg, clicks: JSON.parse(svg.querySelector("metadata")?.textContent ?? "{}").clicks ?? {} };
}

/**
 * Runs a tournament, which stops when `signal` does.
 * @param {string} game
 * @param {object} body
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<StreamLine>}
 */
export async function* streamTournament(game, body, signal) {
  const response = await send(pathOf(game, "tournament"), { body, signal, accept: "application/x-ndjson" });
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  while (reader) {
    // A broken connection is a stream that ends early, which the caller has to handle anyway.
    const chunk = await reader.read().catch(() => null);
    signal.throwIfAborted();
    if (!chunk || chunk.done) return;
    const lines = chunk.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    yield* lines.filter(Boolean).map((line) => JSON.parse(line));
  }
}

export function randomSeed() {
  const bytes = crypto.getRandomValues(new Uint8Array(32));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
