// This module moves the keyboard's cursor among the spots of a board that may be clicked.

/** @typedef {{x: number, y: number}} Vector */

/** @type {Record<string, Vector | undefined>} */
export const DIRECTIONS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
/** An arrow key prefers a target straight ahead: distance to the side counts this many times over. */
const SIDEWAYS_PENALTY = 3;

export class Cursor {
  /**
   * This maps each spot that may be clicked to its centre.
   * @type {Map<string, Vector>}
   */
  targets = new Map();
  /** The user last clicked, or moved the cursor to, this point. It stays put when the targets change. */
  anchor = { x: 0, y: 0 };

  /** Returns the spot under the cursor, which is the target nearest to the anchor. */
  get spot() {
    return this.#nearest(this.anchor, ({ x, y }) => Math.hypot(x, y))?.spot;
  }

  /**
   * Moves to the nearest target in a direction. The cursor stays where it is if there is none.
   * @param {Vector} direction
   */
  step(direction) {
    const origin = this.targets.get(this.spot ?? "") ?? this.anchor;
    const next = this.#nearest(origin, ({ x, y }) => {
      const ahead = x * direction.x + y * direction.y;
      const sideways = Math.abs(x * direction.y + y * direction.x);
      return ahead > 0 ? ahead + SIDEWAYS_PENALTY * sideways : Infinity;
    });
    this.anchor = next?.centre ?? origin;
  }

  /**
   * @param {Vector} origin
   * @param {(offset: Vector) => number} distanceOf It returns Infinity to rule a target out.
   */
  #nearest(origin, distanceOf) {
    let nearest;
    let shortest = Infinity;
    for (const [spot, centre] of this.targets) {
      const distance = distanceOf({ x: centre.x - origin.x, y: centre.y - origin.y });
      if (distance < shortest) {
        nearest = { spot, centre };
        shortest = distance;
      }
    }
    return nearest;
  }
}
