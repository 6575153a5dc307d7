// This module words Play's two lines of text about the game: whose turn it is, and what to do.

import { pliesOf } from "../shared/log.js";
import { capitalise, describePly, describeResult, explainScore } from "../shared/words.js";

/**
 * Returns the status line, which gives the result or says whose turn it is.
 * @param {State} state
 * @param {import("./opponent.js").Opponent} opponent
 */
export function statusOf({ result, turn, dice }, opponent) {
  if (result) return describeResult(result);
  if (opponent.plays(turn)) return opponent.needsUrl ? "Give the bot’s URL" : "Thinking…";

  const prompt = opponent.isHotSeat ? `${capitalise(turn ?? "")} to move` : "Your move";
  return dice ? `${prompt}: ${dice.join(" and ")}` : prompt;
}

/**
 * Returns the line under the status, which gives the last move and anything unusual about this turn.
 * @param {GameInfo} gameType
 * @param {State} state
 * @param {boolean} isUsersTurn
 */
export function remarkOn(gameType, state, isUsersTurn) {
  if (state.result) return explainScore(gameType, state);
  if (state.proposed_score) return remarkOnScoring(state, state.proposed_score, isUsersTurn);

  const last = pliesOf(state).at(-1);
  const sentences = last ? [`${describePly(last)}.`] : [];
  if (state.events.at(-1)?.kind === "pass" && last?.side === state.turn) {
    sentences.push("The other side has no move.");
  } else if (state.phase === "opening") {
    sentences.push("The players fill the centre first. Nothing flips yet.");
  }
  return sentences.join(" ");
}

/**
 * Returns the remark for Go's scoring phase, in which the players agree on the dead stones.
 * @param {State} state
 * @param {Schemas["Score"]} score
 * @param {boolean} isUsersTurn
 */
function remarkOnScoring({ legal }, { black, white }, isUsersTurn) {
  const leader = black > white ? "Black" : "White";
  const count =
    black === white ? "As marked, it is a draw." : `As marked, ${leader} wins by ${Math.abs(black - white)}.`;

  if (!isUsersTurn) return count;
  if (legal.includes("accept"))
    return `${count} Accept if the faint stones are the dead ones, or dispute and play on.`;
  return `${count} Click the dead stones, and then Done.`;
}
