// This module has the service read a record, and keeps each reading of one in the browser once.

import { ProblemError, readGames } from "../shared/api.js";
import { randomId } from "../shared/random.js";
import { getAll, put } from "../shared/store.js";
import { formatCount } from "../shared/words.js";

/**
 * A record is saved with `query`, which holds the game type, the settings and the encoding that it is read with.
 * @typedef {SavedEntry & {content: Blob, query: Settings}} SavedFile
 * @typedef {Schemas["FileGames"] & {query: Settings}} Reading
 */

/**
 * Lists a record's games, without their moves.
 * @param {Blob} content
 * @param {Settings} query
 * @param {AbortSignal} signal
 * @returns {Promise<Reading>}
 */
export async function read(content, query, signal) {
  const listing = await readGames(content, { ...query, moves: false }, signal);
  if (listing.games.length === 0) throw new Error("This record holds no game.");
  return { ...listing, query };
}

/**
 * Reads a record as the user has chosen, unless it reads better as the game that its content tells. The choice
 * may have been made for another record.
 * @param {Blob} content
 * @param {Settings} chosen
 * @param {AbortSignal} signal
 */
export async function readAsBestFits(content, chosen, signal) {
  if (!chosen.game) return read(content, chosen, signal);

  const queries = [chosen, { game: "", encoding: chosen.encoding }];
  const [asChosen, asTold] = await Promise.all(
    queries.map((query) =>
      read(content, query, signal).catch((error) => {
        if (error instanceof ProblemError) return error;
        throw error;
      }),
    ),
  );
  const better = (await isBetter(content, asTold, asChosen, signal)) ? asTold : asChosen;
  if (better instanceof ProblemError) throw better;
  return better;
}

/**
 * Returns whether one reading has more good games than another, or has moves where that has none. Another game's
 * reader may skip all the moves as stray words, and find an empty game.
 * @param {Blob} content
 * @param {Reading | ProblemError} one
 * @param {Reading | ProblemError} other
 * @param {AbortSignal} signal
 */
async function isBetter(content, one, other, signal) {
  if (one instanceof ProblemError || goodGames(one) === 0) return false;
  if (other instanceof ProblemError) return true;
  if (goodGames(one) !== goodGames(other)) return goodGames(one) > goodGames(other);

  const hasMoves = async (/** @type {Reading} */ { query }) => {
    const { games } = await readGames(content, { ...query, number: 1 }, signal);
    return Boolean(games[0].events?.some(({ actor }) => actor !== "sys"));
  };
  return !(await hasMoves(other)) && (await hasMoves(one));
}

/** @param {Reading} reading */
const goodGames = ({ games }) => games.filter(({ problem }) => !problem).length;

/**
 * Saves a reading of a record. It never replaces another reading, and is not saved a second time.
 * @param {{title: string, content: Blob}} source
 * @param {Reading} reading
 * @returns {Promise<SavedFile>}
 */
export async function keep({ title, content }, { games, query }) {
  const chosen = choicesIn(query);
  const twin = await findSaved(content, chosen);
  const summary = [formatCount(games.length, "game"), ...chosen].join(", ");
  const file = { id: randomId(), title, content, query, ...twin, summary, updated: Date.now() };
  await put("files", file);
  return file;
}

/**
 * Words what a query has chosen, as in `["game go", "size 9"]`.
 * @param {Settings} query
 */
export const choicesIn = (query) =>
  Object.entries(query)
    .flatMap(([name, value]) => (value === "" || value === undefined ? [] : `${name} ${value}`))
    .sort();

/**
 * @param {Blob} content
 * @param {string[]} choices
 */
async function findSaved(content, choices) {
  /** @type {SavedFile[]} */
  const files = await getAll("files");
  const bytesOf = async (/** @type {Blob} */ blob) => new Uint8Array(await blob.arrayBuffer());
  for (const file of files) {
    if (file.content.size !== content.size || `${choicesIn(file.query)}` !== `${choices}`) continue;
    const [saved, given] = await Promise.all([file.content, content].map(bytesOf));
    if (saved.every((byte, index) => byte === given[index])) return file;
  }
  return undefined;
}
