// This module shows a variation, in which the user moves for both sides from a position of a record, and the
// engine gives its opinion of each new position.

import { call, fetchPicture } from "../shared/api.js";
import { byId } from "../shared/dom.js";
import { pliesOf, requestFor } from "../shared/log.js";
import { capitalise, describeResult, formatPercent } from "../shared/words.js";

const OPINION_MS = 300;

/**
 * @typedef {object} VariationView
 * @property {import("../board/board.js").Board} board
 * @property {number} maxThinkMs
 * @property {(move: string) => void} onMove
 */

/**
 * Shows a variation's position and lets the user move, and then adds the engine's best move as a hint.
 * @param {State} state It holds the record up to the branch, and then the variation's moves.
 * @param {number} branch This many of the plies come from the record.
 * @param {VariationView} scene
 * @param {AbortSignal} signal
 */
export async function showVariation(state, branch, { board, maxThinkMs, onMove }, signal) {
  const { game, turn, dice, result } = state;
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
  const prompt = `${capitalise(turn ?? "")} to move${dice ? `: ${dice.join(" and ")}` : ""}`;
  byId("replay-status").textContent = result ? describeResult(result) : prompt;
  byId("replay-remark").textContent = line;
  if (!turn) return;

  const opinion = await call(game, "move", { ...request, time_ms: Math.min(OPINION_MS, maxThinkMs) }, signal);
  const chances = `${capitalise(turn)}’s chances are ${formatPercent(opinion.win_probability ?? 0.5)}`;
  board.showHint(opinion.move);
  byId("replay-remark").textContent = `${line} ${chances}, with ${opinion.move}.`;
}
