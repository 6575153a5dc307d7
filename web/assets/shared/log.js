// These helpers read a game's event log. The service is stateless, so each request carries the whole log.

import { call } from "./api.js";
import { randomDice } from "./random.js";

/**
 * A ply is one side's move. `eventIndex` is its position in the event log, which also holds other events.
 * @typedef {{side: Side, move: string, dice?: number[], eventIndex: number}} Ply
 */

/** Players make these kinds of event, but they do not count as plies. */
const NOT_MOVES = ["handicap", "resign"];

/**
 * Returns the moves of a game, indexed as `/review` indexes them.
 * @param {State} state
 * @returns {Ply[]}
 */
export function pliesOf(state) {
  return state.events.flatMap(({ actor, kind, move, payload }, eventIndex) => {
    if (actor === "sys" || !move || NOT_MOVES.includes(kind)) return [];
    return [{ side: actor === "b" ? "black" : "white", move, dice: payload?.dice ?? undefined, eventIndex }];
  });
}

/**
 * Returns the fields that send a game back to the service with nothing lost.
 * @param {State} state
 * @returns {StateRequest}
 */
export const requestFor = ({ events, seed, dice }) => ({ events, seed, dice });

/**
 * Returns the request for the game as it stood just before one of its moves, with the dice already rolled.
 * @param {State} state
 * @param {Ply} ply
 * @returns {StateRequest}
 */
export const requestBefore = ({ events, seed }, { eventIndex, dice }) => ({
  events: events.slice(0, eventIndex),
  seed,
  dice,
});

/**
 * Rolls the dice if the game is waiting for a roll, which happens when it has no seed. Any other state is
 * returned unchanged. `dice` is null while a roll is due, and undefined in a game without dice.
 * @param {State} state
 * @param {AbortSignal} [signal]
 */
export async function withDice(state, signal) {
  if (state.dice !== null || !state.turn) return state;
  return call(state.game, "state", { ...requestFor(state), dice: randomDice() }, signal);
}

/**
 * @param {Side} side
 * @returns {Side}
 */
export const opponentOf = (side) => (side === "black" ? "white" : "black");
