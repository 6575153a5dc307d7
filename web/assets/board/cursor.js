// The keyboard's place on a board.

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
  /** @type {Map<string, Vector>} The centre of each spot that may be clicked. */
  targets = new Map();
  /** Where the user last clicked or pointed with the keys. */
  anchor = { x: 0, y: 0 };

  /** The target that is nearest to the anchor. */
  get spot() {
    return this.#nearest(this.anchor, ({ x, y }) => Math.hypot(x, y))?.spot;
  }

  /** @param {Vector} direction */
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
   * @param {(offset: Vector) => number} distanceOf Infinity rules a target out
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
