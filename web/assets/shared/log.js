// Reading a state's event log.

/** @typedef {{side: Side, move: string, at: number}} Ply `at` is its event's index */

/** Players' events that are not turns of the game. */
const NOT_MOVES = ["handicap", "resign"];

/**
 * The moves of a game, as `/review` counts them.
 * @param {State} state
 * @returns {Ply[]}
 */
export function pliesOf(state) {
  return state.events.flatMap(({ actor, kind, move }, at) => {
    if (actor === "sys" || !move || NOT_MOVES.includes(kind)) return [];
    return [{ side: actor === "b" ? "black" : "white", move, at }];
  });
}

/**
 * @param {State} state
 * @returns {Naming}
 */
export const namingOf = ({ events, seed, dice }) => ({ events, seed, dice });

/**
 * The game as it stood before one of its events.
 * @param {State} state
 * @param {number} at
 * @returns {Naming}
 */
export function namingBefore({ events, seed }, at) {
  const dice = /** @type {number[] | undefined} */ (events[at]?.payload?.dice);
  return { events: events.slice(0, at), seed, dice };
}

/**
 * @param {Side} side
 * @returns {Side}
 */
export const opponentOf = (side) => (side === "black" ? "white" : "black");
