// This module converts between a game and the fields of a link. People keep links, so a field never changes
// its name or its meaning.

import { call } from "./api.js";
import { requestFor } from "./log.js";
import { parseSettings, settingsOf } from "./settings.js";

/** These fields of an address are copied into a request unchanged. */
const TEXT_FIELDS = ["transcript", "board", "turn", "seed"];

/**
 * Returns the fields that put a game in an address. They hold its transcript, or else its compressed event
 * log where a transcript would lose something, such as a resignation or Go's dead-stone marks.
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
 * Returns the request for the game that an address holds. It is empty if the address has no moves, position
 * or settings.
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
 * Encodes a request for a link: its JSON is deflated, and then written in unpadded base64url.
 * @param {StateRequest} request
 */
export async function compress(request) {
  const json = new Blob([JSON.stringify(request)]);
  const deflated = json.stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());

  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * Reverses `compress`. If the text is damaged, it throws an error that can be shown to the user.
 * @param {string} base64url
 * @returns {Promise<StateRequest>}
 */
export async function decompress(base64url) {
  try {
    const binary = atob(base64url.replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));

    const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return await new Response(inflated).json();
  } catch {
    throw new Error("The game in this link cannot be read. Was the link cut short?");
  }
}
