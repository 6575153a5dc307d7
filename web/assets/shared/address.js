// The address bar, as `#view?query`. A fragment is never sent to a server, so a seed stays out of logs.
// People keep these links, so a field never changes its name or its meaning.

import { call } from "./api.js";
import { byId } from "./dom.js";
import { requestFor } from "./log.js";
import { parseSettings, settingsOf } from "./settings.js";

/** The fields of an address that go into a request as they are. */
const TEXT_FIELDS = ["transcript", "board", "turn", "seed"];

export function readAddress() {
  const [view, ...query] = location.hash.slice(1).split("?");
  return { view, query: new URLSearchParams(query.join("?")) };
}

/**
 * @param {string} view
 * @param {Record<string, unknown>} fields those with no value are left out
 */
export function addressOf(view, fields) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(fields)) {
    const text = String(value ?? "");
    if (text) query.append(name, text);
  }
  return `#${view}?${query}`;
}

/**
 * A view's link in the navigation bar, which keeps its address while another view is showing.
 * @param {string} view
 */
const navLink = (view) => byId(`to-${view}`, HTMLAnchorElement);

/**
 * Sets a view's address, and puts it in the address bar if the view is showing.
 * @param {string} view
 * @param {Record<string, unknown>} fields
 */
export function writeAddress(view, fields) {
  const address = addressOf(view, fields);
  navLink(view).href = address;
  if (!byId(view).hidden) history.replaceState(null, "", address);
}

/**
 * Whether the address bar holds what the view last wrote, so that it has nothing to load.
 * @param {string} view
 */
export const isOwnAddress = (view) => navLink(view).hash === location.hash;

/**
 * The fields that put a game in an address: its transcript, or its compressed log where a transcript
 * would lose something, such as a resignation or Go's marks.
 * @param {Catalog} catalog
 * @param {State} state
 * @param {AbortSignal} [signal]
 */
export async function addressFields(catalog, state, signal) {
  const { game, transcript } = state;
  const readable = { ...settingsOf(catalog, state), transcript };

  // The page knows no rules, so a round trip through the service shows whether anything is lost.
  const reread = await call(game, "state", readable, signal).catch(() => null);
  signal?.throwIfAborted();
  const isLossless = reread && sameJson(reread.events, state.events) && sameJson(reread.dice, state.dice);

  return isLossless ? { game, ...readable } : { game, log: await compress(requestFor(state)) };
}

/**
 * The game that an address holds.
 * @param {Catalog} catalog
 * @param {URLSearchParams} query
 * @returns {Promise<StateRequest>}
 */
export async function requestInAddress(catalog, query) {
  const log = query.get("log");
  if (log) return decompress(log);

  const texts = TEXT_FIELDS.filter((name) => query.has(name)).map((name) => [name, query.get(name)]);
  return { ...parseSettings(catalog, query), ...Object.fromEntries(texts) };
}

/** @type {(a: unknown, b: unknown) => boolean} */
const sameJson = (a, b) => JSON.stringify(a ?? null) === JSON.stringify(b ?? null);

/**
 * JSON, deflated, in unpadded base64url.
 * @param {StateRequest} request
 */
async function compress(request) {
  const json = new Blob([JSON.stringify(request)]);
  const deflated = json.stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());

  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * @param {string} base64url
 * @returns {Promise<StateRequest>}
 */
async function decompress(base64url) {
  try {
    const binary = atob(base64url.replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));

    const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return await new Response(inflated).json();
  } catch {
    throw new Error("The game in this link cannot be read. Was the link cut short?");
  }
}
