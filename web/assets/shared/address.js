// The address bar, as `#view?query`. A fragment is never sent to a server, so a seed stays out of logs.

import { call } from "./api.js";
import { byId } from "./dom.js";
import { readSettings, settingsOf } from "./settings.js";

export function readAddress() {
  const [view, ...query] = location.hash.slice(1).split("?");
  return { view, query: new URLSearchParams(query.join("?")) };
}

/**
 * @param {string} view
 * @param {Record<string, unknown>} fields those with no value are left out
 */
export function addressOf(view, fields) {
  const given = Object.entries(fields).filter(([, value]) => (value ?? "") !== "");
  return `#${view}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}`;
}

/**
 * Puts a view's address in its tab, and in the address bar if the view is showing.
 * @param {string} view
 * @param {Record<string, unknown>} fields
 */
export function writeAddress(view, fields) {
  const address = addressOf(view, fields);
  byId(`to-${view}`, HTMLAnchorElement).href = address;
  if (!byId(view).hidden) history.replaceState(null, "", address);
}

/**
 * Whether the address bar holds what the view last wrote there.
 * @param {string} view
 */
export const isOwnAddress = (view) => byId(`to-${view}`, HTMLAnchorElement).hash === location.hash;

/**
 * The fields that put a game in an address: its transcript, or its packed log where a transcript
 * would lose something, such as a resignation or Go's marks.
 * @param {State} state
 * @param {AbortSignal} [signal]
 */
export async function fieldsOf(state, signal) {
  const { game, transcript, events, seed, dice } = state;
  const readable = { ...settingsOf(state), transcript };
  const reread = await call(game, "state", readable, signal).catch(() => null);
  signal?.throwIfAborted();
  const isWhole = JSON.stringify([reread?.events, reread?.dice]) === JSON.stringify([events, dice]);
  return isWhole ? { game, ...readable } : { game, log: await pack({ events, seed, dice }) };
}

/**
 * The game that an address holds.
 * @param {URLSearchParams} query
 * @returns {Promise<Naming>}
 */
export async function namingIn(query) {
  const log = query.get("log");
  if (log) return unpack(log);
  const texts = ["transcript", "board", "turn", "seed"].filter((name) => query.has(name));
  return { ...readSettings(query), ...Object.fromEntries(texts.map((name) => [name, query.get(name)])) };
}

/** @param {Naming} naming */
async function pack(naming) {
  const stream = new Blob([JSON.stringify(naming)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * @param {string} packed
 * @returns {Promise<Naming>}
 */
async function unpack(packed) {
  try {
    const binary = atob(packed.replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = Uint8Array.from(binary, (character) => character.charCodeAt(0));
    return await new Response(
      new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")),
    ).json();
  } catch {
    throw new Error("The game in this link cannot be read. Was the link cut short?");
  }
}
