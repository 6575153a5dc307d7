// Reading a state's event log.

/** @typedef {{side: Side, move: string, eventIndex: number}} Ply */

/** Players' events that are not turns of the game. */
const NOT_MOVES = ["handicap", "resign"];

/**
 * The moves of a game, as `/review` counts them.
 * @param {State} state
 * @returns {Ply[]}
 */
export function pliesOf(state) {
  return state.events.flatMap(({ actor, kind, move }, eventIndex) => {
    if (actor === "sys" || !move || NOT_MOVES.includes(kind)) return [];
    return [{ side: actor === "b" ? "black" : "white", move, eventIndex }];
  });
}

/**
 * The fields that send a game back to the service with nothing lost.
 * @param {State} state
 * @returns {StateRequest}
 */
export const requestFor = ({ events, seed, dice }) => ({ events, seed, dice });

/**
 * The game as it stood before one of its events.
 * @param {State} state
 * @param {number} eventIndex
 * @returns {StateRequest}
 */
export function requestBefore({ events, seed }, eventIndex) {
  // A roll is logged with the move that plays it, so it would be cut off with that move.
  const dice = /** @type {number[] | undefined} */ (events[eventIndex]?.payload?.dice);
  return { events: events.slice(0, eventIndex), seed, dice };
}

/**
 * @param {Side} side
 * @returns {Side}
 */
export const opponentOf = (side) => (side === "black" ? "white" : "black");
