// This module calls the service's public API. Its URLs are relative, so the page works under any path prefix.

import { currentToken, replaceToken } from "./token.js";

/** @typedef {Record<string, unknown>} Query */

/** A problem that the service reported. Its message is the problem's `detail`. */
export class ProblemError extends Error {
  /** @param {{detail: string, field?: string | null}} problem */
  constructor({ detail, field }) {
    super(detail);
    /** This is the field of the request in which the cause is, such as `bots[2].url`, or else empty. */
    this.field = field ?? "";
  }
}

/**
 * Encodes fields as a query string, leaving out any that are null, undefined or empty.
 * @param {Query} fields
 */
export function queryOf(fields) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(fields)) {
    const text = String(value ?? "");
    if (text) query.append(name, text);
  }
  return query;
}

/**
 * Sends a POST if there is a `body`, and a GET otherwise. A Blob is sent as it is, and any other body as
 * JSON. After a 401, it asks the user for the token and tries again. Any other refusal throws a `ProblemError`.
 * @param {string} path
 * @param {{body?: object, query?: Query, signal?: AbortSignal, accept?: string}} options
 * @returns {Promise<Response>}
 */
async function send(path, options) {
  const { body, query = {}, signal, accept = "*/*" } = options;
  const headers = new Headers({ Accept: accept, "Content-Type": "application/json" });
  const token = currentToken();
  if (token) headers.set("Authorization", `Bearer ${token}`);

  const search = queryOf(query);
  const content = body instanceof Blob ? body : JSON.stringify(body);
  const request = { method: body ? "POST" : "GET", headers, body: content, signal };
  const response = await fetch(search.size ? `${path}?${search}` : path, request).catch(() => {
    signal?.throwIfAborted();
    throw new Error("The server cannot be reached.");
  });
  if (response.ok) return response;
  if (response.status === 401) {
    if (await replaceToken(token)) return send(path, options);
    throw new Error("This server needs a key or its token for that.");
  }

  // A proxy's error page is not JSON.
  const problem = await response.json().catch(() => null);
  // A caller with no key may have one that gives it a larger budget.
  if (response.status === 429 && !token && (await replaceToken(token, problem?.detail)))
    return send(path, options);
  throw new ProblemError(
    problem?.detail ? problem : { detail: `The server answered with status ${response.status}.` },
  );
}

/**
 * @param {string} gameName
 * @param {string} route
 */
const pathOf = (gameName, route) => `v1/${encodeURIComponent(gameName)}/${route}`;

/** @returns {Promise<Catalog>} */
export async function fetchCatalog() {
  const response = await send("v1/games", {});
  return response.json();
}

/**
 * Posts to one of a game's JSON routes.
 * @template {keyof Replies} Route
 * @param {string} gameName
 * @param {Route} route
 * @param {object} body
 * @param {AbortSignal} [signal]
 * @returns {Promise<Replies[Route]>}
 */
export async function call(gameName, route, body, signal) {
  const response = await send(pathOf(gameName, route), { body, signal });
  return response.json();
}

/**
 * Fetches a tournament's report as a file, with the extension that the service suggests for it.
 * @param {string} gameName
 * @param {Blob} request It is a JSON body whose `output` names the file's format.
 */
export async function fetchReportFile(gameName, request) {
  const response = await send(pathOf(gameName, "report"), { body: request });
  const [, extension] = response.headers.get("Content-Disposition")?.match(/\.(\w+)"?$/) ?? [];
  return { extension, content: await response.blob() };
}

/**
 * Has the service parse a file of game records, in any format that it knows.
 * @param {Blob} file
 * @param {Query} query
 * @param {AbortSignal} [signal]
 * @returns {Promise<Schemas["FileGames"]>}
 */
export async function readGames(file, query, signal) {
  const response = await send("v1/games/read", { body: file, query, signal });
  return response.json();
}

/**
 * Has the service parse a list of bots. Bad lines do not throw: they are in the reply's `problems`.
 * @param {Blob} file
 * @param {Query} query
 * @returns {Promise<Schemas["Roster"]>}
 */
export async function readRoster(file, query) {
  const response = await send("v1/rosters/read", { body: file, query });
  return response.json();
}

/**
 * Fetches the SVG of a position, and unpacks its metadata, which says how to enter each legal move.
 * @param {string} gameName
 * @param {StateRequest} body
 * @param {AbortSignal} [signal]
 * @param {{last_move?: boolean, clicked?: string[]}} [query]
 * @returns {Promise<Picture>}
 */
export async function fetchPicture(gameName, body, signal, query) {
  const response = await send(pathOf(gameName, "board.svg"), { body, query, signal });
  const svg = new DOMParser().parseFromString(await response.text(), "image/svg+xml").querySelector("svg");
  if (!svg) throw new Error("The server's picture of the board is not SVG.");
  return { svg, ...JSON.parse(svg.querySelector("metadata")?.textContent ?? "{}") };
}

/**
 * Posts to one of the engine's routes, and returns its reply. Meanwhile it hands over each line of the stream.
 * @template {keyof Findings} Route
 * @param {string} gameName
 * @param {Route} route
 * @param {object} body
 * @param {(finding: Findings[Route]) => void} onFinding
 * @param {AbortSignal} signal
 * @returns {Promise<Replies[Route]>}
 */
export async function watch(gameName, route, body, onFinding, signal) {
  for await (const lines of streamOf(pathOf(gameName, route), body, signal)) {
    for (const line of lines.map((text) => JSON.parse(text))) {
      if (line.type === "end") return line.report;
      if (line.type === "error") throw new ProblemError(line.problem);
      if (line.type !== "ping") onFinding(line);
    }
  }
  throw new Error("The connection to the server was lost.");
}

/**
 * Runs a tournament, and yields the lines of its NDJSON stream in batches as they arrive. Aborting `signal`
 * stops the tournament.
 * @param {string} gameName
 * @param {Blob} body
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<ReceivedLine[]>}
 */
export async function* streamTournament(gameName, body, signal) {
  for await (const lines of streamOf(pathOf(gameName, "tournament"), body, signal)) {
    yield lines.map((text) => ({ text, line: JSON.parse(text) }));
  }
}

/**
 * Yields the lines of an NDJSON reply in batches, as they arrive.
 * @param {string} path
 * @param {object} body
 * @param {AbortSignal} signal
 */
async function* streamOf(path, body, signal) {
  const response = await send(path, { body, signal, accept: "application/x-ndjson" });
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
    if (lines.length > 0) yield lines.filter(Boolean);
  }
}
