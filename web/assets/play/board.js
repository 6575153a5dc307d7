// A board that takes clicks and keys.

import { svg } from "../shared/dom.js";
import { centreOf, dot, outline, trail } from "./marks.js";
import { Picking } from "./picking.js";

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** With more targets than this, their dots are small. */
const CROWD = 34;

export class Board {
  #holder;
  #onMove;
  #onChoices;
  #picking = new Picking({});
  #marks = svg("g", {});
  /** @type {Map<string, import("./marks.js").Box>} */
  #boxes = new Map();
  /** @type {string[]} */
  #hinted = [];
  /** Where the keyboard was last. The cursor is the target nearest to it. */
  #focus = { x: 0, y: 0 };

  /**
   * @param {HTMLElement} holder
   * @param {(move: string) => void} onMove
   * @param {(moves: string[], isPartway: boolean) => void} onChoices shows the moves that can be chosen by name
   */
  constructor(holder, onMove, onChoices) {
    this.#holder = holder;
    this.#onMove = onMove;
    this.#onChoices = onChoices;
    holder.onkeydown = (event) => this.#press(event);
    holder.onclick = ({ target }) => {
      const spot = target instanceof SVGElement ? target.dataset.spot : undefined;
      if (spot) this.#pick(spot);
    };
  }

  /**
   * @param {Picture} picture
   * @param {boolean} takesMoves
   */
  show({ svg: drawing, clicks }, takesMoves) {
    this.#boxes.clear();
    for (const spot of drawing.querySelectorAll("rect")) {
      if (!spot.dataset.spot) continue;
      const [x, y, width, height] = ["x", "y", "width", "height"].map((name) =>
        Number(spot.getAttribute(name)),
      );
      this.#boxes.set(spot.dataset.spot, { x, y, width, height });
      Object.assign(spot, { id: `spot-${spot.dataset.spot}`, ariaLabel: spot.dataset.spot });
    }
    drawing.append(this.#marks);
    this.#holder.replaceChildren(drawing);
    this.#offer(takesMoves ? clicks : {});
  }

  /** Takes no more moves until the next picture. */
  lock() {
    this.#offer({});
  }

  /** @param {string} move */
  hint(move) {
    this.#hinted = this.#picking.spotsOf(move);
    this.startAgain();
  }

  startAgain() {
    this.#picking.picked = [];
    this.#draw();
  }

  /** @param {Clicks} clicks */
  #offer(clicks) {
    this.#picking = new Picking(clicks);
    this.#hinted = [];
    this.#draw();
  }

  /** @param {string} spot */
  #box(spot) {
    return this.#boxes.get(spot) ?? { x: 0, y: 0, width: 4, height: 4 };
  }

  /** @param {string} spot */
  #pick(spot) {
    this.#focus = centreOf(this.#box(spot));
    this.#picking.pick(spot);
    const { move } = this.#picking;
    if (move) this.#onMove(move);
    else this.#draw();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const [direction, cursor] = [ARROWS[event.key], this.#nearest()];
    if (direction && cursor) this.#step(cursor, direction);
    else if (["Enter", " "].includes(event.key) && cursor) this.#pick(cursor);
    else if (event.key === "Escape") this.startAgain();
    else return;
    event.preventDefault();
  }

  /**
   * @param {string} cursor
   * @param {[number, number]} direction
   */
  #step(cursor, [right, down]) {
    this.#focus = centreOf(this.#box(cursor));
    const next = this.#nearest((x, y) => {
      const [ahead, aside] = [x * right + y * down, Math.abs(x * down + y * right)];
      return ahead > 0 ? ahead + 3 * aside : Infinity;
    });
    this.#focus = centreOf(this.#box(next ?? cursor));
    this.#draw();
  }

  /** @param {(x: number, y: number) => number} distance of an offset from the focus */
  #nearest(distance = Math.hypot) {
    let [nearest, least] = [/** @type {string | null} */ (null), Infinity];
    for (const spot of this.#picking.targets.keys()) {
      const { x, y } = centreOf(this.#box(spot));
      const far = distance(x - this.#focus.x, y - this.#focus.y);
      if (far < least) [nearest, least] = [spot, far];
    }
    return nearest;
  }

  #draw() {
    const { targets, picked, choices } = this.#picking;
    const cursor = this.#nearest();
    const box = (/** @type {string} */ spot) => this.#box(spot);
    const share = targets.size > CROWD ? 0.14 : 0.3;
    this.#marks.replaceChildren(
      ...Array.from(targets, ([spot, isSource]) =>
        isSource ? outline(box(spot), "source") : dot(box(spot), share),
      ),
      ...trail(this.#hinted.map(box), "hint"),
      ...trail(picked.map(box), "picked"),
      ...(cursor ? [outline(box(cursor), "cursor")] : []),
    );
    for (const spot of this.#holder.querySelectorAll("[data-spot]")) {
      const isTarget = targets.has(spot.getAttribute("data-spot") ?? "");
      spot.classList.toggle("target", isTarget);
      spot.role = isTarget ? "button" : "none";
    }
    this.#holder.setAttribute("aria-activedescendant", cursor ? `spot-${cursor}` : "");
    this.#onChoices(choices, picked.length > 0);
  }
}
