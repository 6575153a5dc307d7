// Turning clicks into moves, by the table that comes with each picture.

/** A move that is being entered. Each click narrows the legal moves to those that begin that way. */
export class MovePicker {
  /** @type {string[]} The spots clicked so far. */
  picked = [];
  #clicks;

  /** @param {Clicks} clicks */
  constructor(clicks) {
    this.#clicks = clicks;
  }

  /** The sequences that begin with the spots picked, each as its move and the spots still to click. */
  get #candidates() {
    const candidates = [];
    for (const [move, sequences] of Object.entries(this.#clicks)) {
      for (const spots of sequences) {
        const matches = this.picked.every((spot, index) => spots[index] === spot);
        if (matches) candidates.push({ move, remaining: spots.slice(this.picked.length) });
      }
    }
    return candidates;
  }

  /**
   * The spots that may be clicked next: a source has a piece to lift, and a destination takes one.
   * @returns {Map<string, "source" | "destination">}
   */
  get targets() {
    // A sequence goes from, to, from, to. One with a single spot places a new piece.
    const isBetweenSteps = this.picked.length % 2 === 0;
    const targets = new Map();
    for (const { remaining } of this.#candidates) {
      if (remaining.length === 0) continue;
      targets.set(remaining[0], isBetweenSteps && remaining.length > 1 ? "source" : "destination");
    }
    return targets;
  }

  /** The moves to offer as buttons: at first those with no spots, and then those that fit the clicks. */
  get choices() {
    if (this.picked.length === 0) {
      return Object.keys(this.#clicks).filter((move) => this.#clicks[move].length === 0);
    }
    return [...new Set(this.#candidates.map(({ move }) => move))];
  }

  /** The move that the clicks make, once they can make no other. */
  get move() {
    const { choices } = this;
    const isComplete = this.#candidates.some(({ remaining }) => remaining.length === 0);
    return isComplete && choices.length === 1 ? choices[0] : null;
  }

  /**
   * A spot that does not continue the move cancels it, and begins another if it can. A second click
   * on the last spot only cancels.
   * @param {string} spot
   */
  pick(spot) {
    if (!this.targets.has(spot)) {
      const isSecondClick = this.picked.at(-1) === spot;
      this.reset();
      if (isSecondClick || !this.targets.has(spot)) return;
    }
    this.picked.push(spot);
  }

  reset() {
    this.picked = [];
  }

  /**
   * One way of clicking a move.
   * @param {string} move
   */
  spotsOf(move) {
    return this.#clicks[move]?.[0] ?? [];
  }
}
