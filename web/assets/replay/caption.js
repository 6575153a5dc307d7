// This module builds a game's caption, which is what is known of the game apart from its moves. A link holds
// each field of the caption under the same name.

import { capitalise, describeFault } from "../shared/words.js";

/**
 * @typedef {object} Caption
 * @property {string | null} [black]
 * @property {string | null} [white]
 * @property {string | null} [event]
 * @property {string | null} [date]
 * @property {string | null} [result] It is written as the record wrote it.
 * @property {string | null} [note] It describes a bot's fault, or what is wrong with the record.
 */

/**
 * @param {FileGame} fileGame
 * @returns {Caption}
 */
export function captionOfFileGame({
  players,
  event,
  date,
  recorded_result,
  result_mismatch,
  fault,
  problem,
}) {
  let note = result_mismatch;
  if (fault) note = describeFault(players?.[fault.side] ?? capitalise(fault.side), fault);
  if (problem) note = `The game is shown as far as it can be read. ${problem.detail}`;
  return { ...players, event, date, result: recorded_result, note };
}

/**
 * Reads a caption from a link. A field that the link lacks is taken from the tags of its transcript.
 * @param {URLSearchParams} query
 * @param {State} state
 * @returns {Caption}
 */
export const captionOfLink = (query, state) => ({
  black: query.get("black") ?? state.players?.black,
  white: query.get("white") ?? state.players?.white,
  event: query.get("event") ?? state.event,
  date: query.get("date") ?? state.date,
  result: query.get("result") ?? state.recorded_result,
  note: query.get("note") ?? state.result_mismatch,
});
