// This module converts between a game and the fields of a link. People keep links, so a field never changes
// its name or its meaning.

import { ProblemError, call } from "./api.js";
import { pliesOf, requestFor } from "./log.js";
import { parseSettings, settingsOf } from "./settings.js";

/** These fields of an address are copied into a request unchanged. */
const TEXT_FIELDS = ["transcript", "board", "turn", "seed"];
const CUT_SHORT = "Was the link cut short?";

/**
 * Returns the fields that put a game in an address. They hold its transcript, or else its compressed event
 * log where a transcript would lose something, such as a resignation or Go's dead-stone marks. They never give
 * away a roll to come.
 * @param {Catalog} catalog
 * @param {State} state
 * @param {AbortSignal} [signal]
 */
export async function addressFields(catalog, state, signal) {
  const { game, transcript } = state;
  if (hasSecretSeed(state)) return { game, log: await compress(requestWithoutSeed(state)) };
  const readable = { ...settingsOf(catalog, state), transcript };

  // The page knows no rules, so a round trip through the service shows whether anything is lost.
  const reread = await call(game, "state", readable, signal).catch(() => null);
  signal?.throwIfAborted();
  const isLossless = reread && sameJson(reread.events, state.events) && sameJson(reread.dice, state.dice);

  const plies = pliesOf(state).length || null;
  return isLossless ? { game, plies, ...readable } : { game, log: await compress(requestFor(state)) };
}

/**
 * Returns whether the game's seed tells of rolls that have yet to be played.
 * @param {State} state
 */
export const hasSecretSeed = ({ seed, dice, result }) => Boolean(seed) && dice !== undefined && !result;

/** @param {State} state */
export const requestWithoutSeed = (state) => ({ ...requestFor(state), seed: null });

/**
 * Has the service load the game that an address holds. `notice` is empty unless the address has fewer moves than
 * it says, as happens to a link that is cut short.
 * @param {Catalog} catalog
 * @param {string} gameName
 * @param {URLSearchParams} query
 * @param {AbortSignal} signal
 */
export async function loadLinkedGame(catalog, gameName, query, signal) {
  const promised = Number(query.get("plies"));
  const request = await requestInAddress(catalog, query);
  const state = await call(gameName, "state", request, signal).catch((error) => {
    throw promised && error instanceof ProblemError ? new Error(`${error.message} ${CUT_SHORT}`) : error;
  });
  const found = pliesOf(state).length;
  return {
    state,
    notice: found < promised ? `This link has ${found} of its ${promised} moves. ${CUT_SHORT}` : "",
  };
}

/**
 * Returns the request for the game that an address holds. It is empty if the address has no moves, position
 * or settings.
 * @param {Catalog} catalog
 * @param {URLSearchParams} query
 * @returns {Promise<StateRequest>}
 */
async function requestInAddress(catalog, query) {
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
    throw new Error(`The game in this link cannot be read. ${CUT_SHORT}`);
  }
}
