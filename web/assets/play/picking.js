// Turning clicks into moves, by the table that comes with each picture.

/** A move that is being entered. */
export class Picking {
  /** @type {string[]} The spots clicked so far. */
  picked = [];
  #clicks;

  /** @param {Clicks} clicks */
  constructor(clicks) {
    this.#clicks = clicks;
  }

  /** The ways of moving that begin with the spots picked, each with the spots still to click. */
  get #open() {
    return Object.entries(this.#clicks).flatMap(([move, sequences]) =>
      sequences
        .filter((spots) => this.picked.every((spot, index) => spots[index] === spot))
        .map((spots) => ({ move, rest: spots.slice(this.picked.length) })),
    );
  }

  /** The spots that may be clicked next. Each is true where it names something to move, not a place to put it. */
  get targets() {
    const startsStep = this.picked.length % 2 === 0;
    const unfinished = this.#open.filter(({ rest }) => rest.length > 0);
    return new Map(unfinished.map(({ rest }) => [rest[0], startsStep && rest.length > 1]));
  }

  /** The moves to offer by name: at first those with no spots, and then those that fit the clicks. */
  get choices() {
    if (this.picked.length > 0) return [...new Set(this.#open.map(({ move }) => move))];
    return Object.keys(this.#clicks).filter((move) => this.#clicks[move].length === 0);
  }

  /** The move that the clicks make, once they can make no other. */
  get move() {
    const { choices } = this;
    const isComplete = this.#open.some(({ rest }) => rest.length === 0);
    return isComplete && choices.length === 1 ? choices[0] : null;
  }

  /**
   * A spot that does not continue the move begins another, or else drops it.
   * @param {string} spot
   */
  pick(spot) {
    if (!this.targets.has(spot)) {
      const isSecondClick = this.picked.at(-1) === spot;
      this.picked = [];
      if (isSecondClick || !this.targets.has(spot)) return;
    }
    this.picked.push(spot);
  }

  /**
   * One way of clicking a move.
   * @param {string} move
   */
  spotsOf(move) {
    return this.#clicks[move]?.[0] ?? [];
  }
}
