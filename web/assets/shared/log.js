// Reading a state's event log.

import { call } from "./api.js";
import { randomDice } from "./random.js";

/** @typedef {{side: Side, move: string, dice?: number[], eventIndex: number}} Ply */

/** Players' events that are not turns of the game. */
const NOT_MOVES = ["handicap", "resign"];

/**
 * The moves of a game, as `/review` counts them.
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
 * The fields that send a game back to the service with nothing lost.
 * @param {State} state
 * @returns {StateRequest}
 */
export const requestFor = ({ events, seed, dice }) => ({ events, seed, dice });

/**
 * The game as it stood before one of its moves.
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
 * The same game, with a roll to play if it needs one and has no seed to give it.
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
