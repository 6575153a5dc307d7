// This module helps the user through the end of a game of Go, where the players agree on the dead stones.

import { call } from "../shared/api.js";
import { requestFor } from "../shared/log.js";
import { formatList } from "../shared/words.js";

/** The engine judges life and death equally well at every level above 0. */
const JUDGE = { level: 1 };
/** After this many disputes, no stones are removed. */
const MAX_DISPUTES = 3;

/**
 * Returns whether play has just stopped, and nothing has been marked yet.
 * @param {State} state
 */
export const hasJustStopped = ({ events, turn }) => Boolean(turn) && events.at(-1)?.kind === "stop";

/**
 * Returns whether the side to move is marking stones.
 * @param {State} state
 */
export const isMarking = ({ legal }) => legal.includes("done");

/**
 * Returns the game with the marks that the engine would make, for the user to correct.
 * @param {State} state
 * @param {AbortSignal} signal
 * @returns {Promise<State>}
 */
export async function withProposedMarks(state, signal) {
  const reply = await call(state.game, "move", { ...requestFor(state), ...JUDGE }, signal);
  return /^(mark|seki) /.test(reply.move) ? withProposedMarks(reply.state, signal) : state;
}

/**
 * Says which chains the engine sees otherwise, if it has just disputed the user's marks. Otherwise it returns "".
 * @param {State} state
 * @param {AbortSignal} signal
 */
export async function explainDispute({ game, events }, signal) {
  if (events.at(-1)?.kind !== "resumed") return "";
  const upTo = (/** @type {number} */ end) => call(game, "state", { events: events.slice(0, end) }, signal);
  const lastOf = (/** @type {string} */ wanted) => events.findLastIndex(({ kind }) => kind === wanted);

  const users = deadChains(await upTo(lastOf("done")));
  const engines = deadChains(await withProposedMarks(await upTo(lastOf("stop") + 1), signal));
  const differences = Object.entries({
    dead: engines.filter((chain) => !users.includes(chain)),
    alive: users.filter((chain) => !engines.includes(chain)),
  }).filter(([, chains]) => chains.length > 0);

  if (differences.length === 0) return "It does not think that the position is settled.";
  const claims = differences.map(([status, chains]) => `at ${formatList(chains)} are ${status}`);
  return `It thinks that the stones ${claims.join(", and that those ")}.`;
}

/**
 * Names each chain that is marked as dead by one of its stones.
 * @param {State} state
 */
const deadChains = ({ legal }) => legal.flatMap((move) => move.match(/^unmark (.+)/)?.[1] ?? []);

/**
 * Warns of the count by area that ends a game with too many disputes. It returns "" while that is far off.
 * @param {State} state
 */
export function warnOfAreaCount({ events, proposed_score }) {
  const disputes = events.filter(({ kind }) => kind === "dispute").length;
  if (disputes >= MAX_DISPUTES)
    return "Every stone now counts as alive, so capture the dead ones before you pass.";
  const isLastChance = disputes === MAX_DISPUTES - 1 && proposed_score;
  return isLastChance ? "After one more dispute, the game is counted by area with no stones removed." : "";
}

/**
 * Says how the count stands, and what the user can do about it.
 * @param {State} state
 * @param {Schemas["Score"]} score
 * @param {boolean} isUsersTurn
 */
export function remarkOnCount(state, { black, white }, isUsersTurn) {
  const leader = black > white ? "Black" : "White";
  const count =
    black === white ? "As marked, it is a draw." : `As marked, ${leader} wins by ${Math.abs(black - white)}.`;

  if (!isUsersTurn) return count;
  if (isMarking(state))
    return `${count} Click a chain to change whether it is among the dead stones, and then Done.`;
  return `${count} Accept if the faint stones are the dead ones, or dispute and play on.`;
}
