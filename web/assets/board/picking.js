// This module turns clicks into moves, using the table of clicks that comes with each picture.

/**
 * A leg is one part of a move, such as one jump or one die. A leg with no `from` places a new piece.
 * @typedef {[from: string | null, to: string]} Leg
 */

/**
 * A route is one order of legs that makes a move. `done` counts the legs that the user has entered.
 * @typedef {{move: string, legs: Leg[], done: number}} Route
 */

/**
 * Splits a sequence of spots into legs. If `areInPairs`, the spots read from, to, from, to; otherwise they
 * are one piece's path.
 * @param {string[]} spots
 * @param {boolean | undefined} areInPairs
 * @returns {Leg[]}
 */
export function legsOf(spots, areInPairs) {
  if (spots.length === 1) return [[null, spots[0]]];

  /** @type {Leg[]} */
  const legs = [];
  const stride = areInPairs ? 2 : 1;
  for (let index = 0; index + 1 < spots.length; index += stride) legs.push([spots[index], spots[index + 1]]);
  return legs;
}

/** Tracks a move while it is entered. Each click narrows the legal moves to those that begin that way. */
export class MovePicker {
  /**
   * This is the spot of the piece that the user has selected to move.
   * @type {string | null}
   */
  selected = null;
  #allRoutes;
  #routes;

  /**
   * @param {Clicks} clicks
   * @param {boolean} [areInPairs]
   */
  constructor(clicks, areInPairs) {
    /** @type {Route[]} */
    this.#allRoutes = Object.entries(clicks).flatMap(([move, sequences]) =>
      sequences.map((spots) => ({ move, legs: legsOf(spots, areInPairs), done: 0 })),
    );
    this.#routes = this.#allRoutes;
  }

  /** Returns the legs that have been entered. */
  get enteredLegs() {
    const route = this.#routes.at(0);
    return route?.legs.slice(0, route.done) ?? [];
  }

  get isMidMove() {
    return this.selected !== null || this.enteredLegs.length > 0;
  }

  /** Returns the legal moves that fit the clicks so far. */
  get moves() {
    const fitting = this.#routes.filter(
      ({ legs, done }) => !this.selected || legs[done]?.[0] === this.selected,
    );
    return [...new Set(fitting.map(({ move }) => move))];
  }

  /** Returns the move once it is complete and no other fits the clicks, and null until then. */
  get move() {
    const { moves } = this;
    const isComplete = this.#routes.some(({ legs, done }) => done === legs.length);
    return isComplete && moves.length === 1 ? moves[0] : null;
  }

  /**
   * Returns the spots that may be clicked next. A source has a piece to select, and a destination receives
   * one.
   * @returns {Map<string, "source" | "destination">}
   */
  get targets() {
    const targets = new Map(this.#advances.map(({ to }) => [to, "destination"]));
    if (!this.selected) for (const source of this.#sources) targets.set(source, "source");
    return /** @type {Map<string, "source" | "destination">} */ (targets);
  }

  /**
   * Applies a click. A click on a destination enters the legs that lead there. Any other click deselects the
   * selected piece, and selects the clicked one if that is another piece that can move.
   * @param {string} spot
   */
  pick(spot) {
    if (this.targets.get(spot) !== "destination") {
      this.selected = spot !== this.selected && this.#sources.has(spot) ? spot : null;
      return;
    }

    const arriving = this.#advances.filter(({ to }) => to === spot).map(({ route }) => route);
    const fewestLegs = Math.min(...arriving.map(({ done }) => done));
    this.#routes = arriving.filter(({ done }) => done === fewestLegs);

    // A piece that has to move again, as in a multiple jump, stays selected.
    const sources = this.#sources;
    this.selected = sources.size === 1 && sources.has(spot) && !this.move ? spot : null;
  }

  reset() {
    this.selected = null;
    this.#routes = this.#allRoutes;
  }

  get #sources() {
    return new Set(this.#routes.flatMap(({ legs, done }) => legs[done]?.[0] ?? []));
  }

  /**
   * Lists each spot that the selected piece, or else the one that moved last, can reach by one leg or
   * several. Each comes with its route, advanced as far as that spot.
   */
  get #advances() {
    const lastDestination = this.enteredLegs.at(-1)?.[1];
    const start = this.selected ?? lastDestination ?? null;
    const advances = [];
    for (const route of this.#routes) {
      let at = start;
      for (let index = route.done; index < route.legs.length; index++) {
        const [from, to] = route.legs[index];
        if (from !== at) break;
        at = to;
        advances.push({ to, route: { ...route, done: index + 1 } });
      }
    }
    return advances;
  }
}
