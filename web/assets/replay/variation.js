// This module shows a variation, in which the user moves for both sides from a position of a record, and the
// engine gives its opinion of each new position.

import { describeOpinion, shownLine, watchOpinion } from "../review/opinion.js";
import { fetchPicture } from "../shared/api.js";
import { byId } from "../shared/dom.js";
import { pliesOf, requestFor } from "../shared/log.js";
import { capitalise, describeResult, describeTurn } from "../shared/words.js";

/**
 * @typedef {object} VariationView
 * @property {import("../board/board.js").Board} board
 * @property {Catalog["limits"]} limits
 * @property {(move: string) => void} onMove
 */

/**
 * Shows a variation's position and lets the user move, and then adds the engine's best move as a hint.
 * @param {State} state It holds the record up to the branch, and then the variation's moves.
 * @param {number} branch This many of the plies come from the record.
 * @param {VariationView} scene
 * @param {AbortSignal} signal
 */
export async function showVariation(state, branch, { board, limits, onMove }, signal) {
  const { game, turn, result, counts } = state;
  const request = requestFor(state);
  const picture = await fetchPicture(game, request, signal);
  signal.throwIfAborted();

  board.show(picture, null, {
    onMove,
    fetchPartialMove: (clicked, signal) => fetchPicture(game, request, signal, { clicked }),
  });

  const moves = pliesOf(state)
    .slice(branch)
    .map(({ move }) => move);
  const line = moves.length > 0 ? `After ${moves.join(", ")}.` : "Make a move on the board.";
  const prompt = describeTurn(`${capitalise(turn ?? "")} to move`, state);
  byId("replay-status").textContent = result ? describeResult(result, counts) : prompt;
  byId("replay-remark").textContent = line;
  if (!turn) return;

  const showOpinion = (/** @type {ScoredMove} */ best, /** @type {number} */ depth) => {
    board.showHint(shownLine(best.pv));
    const opinion = `With ${best.move}, ${capitalise(turn)}’s ${describeOpinion(best, depth)}`;
    byId("replay-remark").textContent = `${line} ${opinion}`;
  };
  await watchOpinion(state, limits, showOpinion, signal);
}
