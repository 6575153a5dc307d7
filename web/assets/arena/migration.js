// This module reads a tournament that release 0.1.0 saved, which has no journal. Its `runs` entry holds the
// pairings and the rulings, and the `games` store holds its games by their index.

import { entriesFor } from "./journal.js";

/** @typedef {import("./tournament.js").Run} Run */

/**
 * @typedef {object} OldFields
 * @property {string[]} players It is empty if the tournament never started.
 * @property {string[]} [unnamed]
 * @property {number} total
 * @property {Schemas["Pairing"][]} pairings
 * @property {Schemas["Excluded"][]} excluded
 * @property {Schemas["Excluded"][]} absent
 * @property {string[]} withdrawn
 *
 * @typedef {Run & OldFields} OldRun
 */

/**
 * `json` is the whole game.
 * @typedef {Omit<import("./journal.js").GameOutline, "versions"> & {json: string}} OldGame
 */

/**
 * @param {Run} run
 * @returns {run is OldRun}
 */
export const isOldRun = (run) => "players" in run;

/**
 * Returns the run in today's form, and the journal that it stands for. It writes nothing.
 * @param {OldRun} old
 * @param {OldGame[]} games
 * @returns {{run: Run, entries: import("./journal.js").Entry[]}}
 */
export function migrate(old, games) {
  const { players, unnamed, total, pairings, excluded, absent, withdrawn, ...run } = old;
  if (players.length === 0) return { run, entries: [] };

  const { seed, opening_list, format, games_per_pair, stages } = run.request;
  const contest = { seed, opening_list, format, games_per_pair, stages, unnamed };
  const stageNumbers = [...new Set(pairings.map(({ stage }) => stage))];
  const entries = [
    ...entriesFor([
      { type: "start", version: 2, game: run.game, players, games: total, ...contest },
      ...stageNumbers.map((stage) => ({
        type: "stage",
        stage,
        pairings: pairings.filter((pairing) => pairing.stage === stage),
      })),
    ]),
    ...games.map(entryOfGame),
    ...entriesFor([
      ...excluded.map((bot) => ({ type: "excluded", bot })),
      ...absent.map((bot) => ({ type: "absent", bot })),
      ...withdrawn.map((name) => ({ type: "withdraw", name })),
    ]),
  ];
  return { run, entries };
}

/**
 * @param {OldGame} game
 * @returns {import("./journal.js").Entry}
 */
const entryOfGame = ({ json, index, stage, black, white, result, fault }) => ({
  text: `{"type":"game","game":${json}}`,
  outline: { type: "game", game: { index, stage, black, white, result, fault, versions: {} } },
});
