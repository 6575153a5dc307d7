// Turning clicks into moves, by the table that comes with each picture.

/** @typedef {[from: string | null, to: string]} Leg one with no `from` places a new piece */
/** @typedef {{move: string, legs: Leg[], done: number}} Route one way of making a move, and how far it is made */

/**
 * @param {string[]} spots
 * @param {boolean | undefined} areInPairs from, to, from, to; or else one piece's path
 * @returns {Leg[]}
 */
export function legsOf(spots, areInPairs) {
  if (spots.length === 1) return [[null, spots[0]]];
  const legs = spots.slice(1).map((to, index) => /** @type {Leg} */ ([spots[index], to]));
  return legs.filter((_, index) => !areInPairs || index % 2 === 0);
}

/** A move that is being entered. Each click narrows the legal moves to those that begin that way. */
export class MovePicker {
  /** @type {string | null} The spot of the piece that the user has lifted. */
  held = null;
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

  /** The legs that have been made. */
  get made() {
    const route = this.#routes.at(0);
    return route?.legs.slice(0, route.done) ?? [];
  }

  get isMidMove() {
    return this.held !== null || this.made.length > 0;
  }

  /** The moves that fit the clicks so far. */
  get moves() {
    const fitting = this.#routes.filter(({ legs, done }) => !this.held || legs[done]?.[0] === this.held);
    return [...new Set(fitting.map(({ move }) => move))];
  }

  /** The move that the clicks make, once they can make no other. */
  get move() {
    const { moves } = this;
    const isComplete = this.#routes.some(({ legs, done }) => done === legs.length);
    return isComplete && moves.length === 1 ? moves[0] : null;
  }

  /**
   * The spots that may be clicked next: a source has a piece to lift, and a destination takes one.
   * @returns {Map<string, "source" | "destination">}
   */
  get targets() {
    const targets = new Map(this.#advances.map(({ to }) => [to, "destination"]));
    if (!this.held) for (const source of this.#sources) targets.set(source, "source");
    return /** @type {Map<string, "source" | "destination">} */ (targets);
  }

  /**
   * A click that leads nowhere puts the held piece down again, and lifts another if it can.
   * @param {string} spot
   */
  pick(spot) {
    if (this.targets.get(spot) !== "destination") {
      this.held = spot !== this.held && this.#sources.has(spot) ? spot : null;
      return;
    }

    const arriving = this.#advances.filter(({ to }) => to === spot).map(({ route }) => route);
    const fewestLegs = Math.min(...arriving.map(({ done }) => done));
    this.#routes = arriving.filter(({ done }) => done === fewestLegs);

    // A piece that has to go on stays in the hand.
    const sources = this.#sources;
    this.held = sources.size === 1 && sources.has(spot) && !this.move ? spot : null;
  }

  reset() {
    this.held = null;
    this.#routes = this.#allRoutes;
  }

  get #sources() {
    return new Set(this.#routes.flatMap(({ legs, done }) => legs[done]?.[0] ?? []));
  }

  /** Each spot that the held piece, or else the one that moved last, can reach by one leg or several. */
  get #advances() {
    const start = this.held ?? this.made.at(-1)?.[1] ?? null;
    const advances = [];
    for (const route of this.#routes) {
      let at = start;
      for (let index = route.done; index < route.legs.length && route.legs[index][0] === at; index++) {
        at = route.legs[index][1];
        advances.push({ to: at, route: { ...route, done: index + 1 } });
      }
    }
    return advances;
  }
}
