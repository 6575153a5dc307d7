// What is known of a game apart from its moves. A link holds each of these under its own name.

import { capitalise, describeFault } from "../shared/words.js";

/**
 * @typedef {object} Caption
 * @property {string | null} [black]
 * @property {string | null} [white]
 * @property {string | null} [event]
 * @property {string | null} [date]
 * @property {string | null} [result] as the record wrote it
 * @property {string | null} [note] a bot's fault, or what is wrong with the record
 */

/**
 * @param {FileGame} read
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
 * @param {URLSearchParams} query
 * @param {State} state its transcript may say what the link does not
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
