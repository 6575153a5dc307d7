// This module words Play's two lines of text about the game: whose turn it is, and what to do.

import { pliesOf } from "../shared/log.js";
import { capitalise, describePly, describeResult, describeTurn, explainScore } from "../shared/words.js";
import { remarkOnCount, warnOfAreaCount } from "./counting.js";

/**
 * Returns the status line, which gives the result or says whose turn it is.
 * @param {State} state
 * @param {import("./opponent.js").Opponent} opponent
 */
export function statusOf(state, opponent) {
  const { result, turn, counts } = state;
  if (result) return describeResult(result, counts);
  if (opponent.plays(turn)) return opponent.needsUrl ? "Give the bot’s URL" : "Thinking…";
  return describeTurn(opponent.isHotSeat ? `${capitalise(turn ?? "")} to move` : "Your move", state);
}

/**
 * Returns the line under the status, which gives the last move and anything unusual about this turn.
 * @param {GameInfo} gameType
 * @param {State} state
 * @param {boolean} isUsersTurn
 * @param {string} explanation It says why the last move was made, or is empty.
 */
export function remarkOn(gameType, state, isUsersTurn, explanation) {
  if (state.result) return explainScore(gameType, state);
  if (state.proposed_score)
    return `${remarkOnCount(state, state.proposed_score, isUsersTurn)} ${warnOfAreaCount(state)}`.trim();

  const last = pliesOf(state).at(-1);
  const sentences = last ? [`${describePly(last)}.`] : [];
  if (state.events.at(-1)?.kind === "pass" && last?.side === state.turn) {
    sentences.push("The other side has no move.");
  } else if (state.phase === "opening") {
    sentences.push("The players fill the centre first. Nothing flips yet.");
  }
  return [...sentences, explanation, warnOfAreaCount(state)].filter(Boolean).join(" ");
}
