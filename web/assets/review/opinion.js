// This module gets the engine's opinion of one position, which deepens while the user watches.

import { watch } from "../shared/api.js";
import { requestFor } from "../shared/log.js";
import { formatPercent, formatSigned } from "../shared/words.js";

const THINK_MS = 2000;
/** A line is shown up to this many moves. The board has no room for more, and later ones are less sure. */
const SHOWN_MOVES = 6;

/**
 * Calls `onOpinion` with the best move so far and the depth behind it, each time that the search has deepened.
 * @param {State} state
 * @param {Catalog["limits"]} limits
 * @param {(best: ScoredMove, depth: number) => void} onOpinion
 * @param {AbortSignal} signal
 */
export async function watchOpinion(state, limits, onOpinion, signal) {
  const request = { ...requestFor(state), top: 1, time_ms: Math.min(THINK_MS, limits.think_ms) };
  await watch(state.game, "analyse", request, ({ moves, depth }) => onOpinion(moves[0], depth), signal);
}

/** @param {string[]} pv */
export const shownLine = (pv) => pv.slice(0, SHOWN_MOVES);

/**
 * Says how play is expected to go on after a line's first move. It returns "" if nothing is known of that.
 * @param {string[]} pv
 */
export const describeLine = (pv) => (pv.length > 1 ? ` Then ${shownLine(pv).slice(1).join(", ")}.` : "");

/**
 * Describes a move's value, such as “exactly +4” or “about −2.5 points”.
 * @param {Pick<ScoredMove, "score" | "exact" | "points">} scored
 */
export function describeValue({ score, exact, points }) {
  if (points !== undefined) return `about ${formatSigned(points, 1)} points`;
  return `${exact ? "exactly" : "about"} ${formatSigned(score)}`;
}

/**
 * Gives the mover's chances of a gammon either way, and of the match. It returns "" in a game that has neither.
 * @param {Pick<ScoredMove, "probabilities" | "match_win_probability">} scored
 */
export function describeEndings({ probabilities, match_win_probability: ofMatch }) {
  if (!probabilities) return "";
  const [won, lost] = [probabilities.win_gammon, probabilities.lose_gammon].map(formatPercent);
  const match = ofMatch === undefined ? "" : ` The match: ${formatPercent(ofMatch)}.`;
  return ` Gammons: ${won} won, ${lost} lost.${match}`;
}

/**
 * Gives all that the engine thinks of its best move, to follow a word such as “your” or “Black’s”.
 * @param {ScoredMove} best
 * @param {number} depth
 */
export function describeOpinion(best, depth) {
  const basis = best.exact || depth === 0 ? "" : `, at depth ${depth}`;
  const chances = `chances are ${formatPercent(best.win_probability)} (${describeValue(best)}${basis}).`;
  return chances + describeLine(best.pv) + describeEndings(best);
}
