// A board that takes clicks and keys.

import { hasModifier, svg } from "../shared/dom.js";
import { centreOf, dot, moveMarks, outline } from "./marks.js";
import { MovePicker } from "./picking.js";

/** @typedef {import("./marks.js").Box} Box */
/** @typedef {{x: number, y: number}} Vector */

/** @type {Record<string, Vector | undefined>} */
const DIRECTIONS = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};
/** An arrow key prefers a target straight ahead: distance to the side counts this many times over. */
const SIDEWAYS_PENALTY = 3;

/** With more targets than this, as on a Go board, their dots are small. */
const MAX_LARGE_DOTS = 34;
const LARGE_DOT = 0.3;
const SMALL_DOT = 0.14;

export class Board {
  #container;
  #onMove;
  #onChoices;
  #picker = new MovePicker({});
  #overlay = svg("g", {});
  /** @type {Map<string, Box>} Where each spot is. */
  #boxes = new Map();
  /** @type {string[]} */
  #hintSpots = [];
  /** Where the user last clicked or pointed with the keys. The cursor is the target nearest to it. */
  #anchor = { x: 0, y: 0 };

  /**
   * @param {HTMLElement} container
   * @param {(move: string) => void} onMove
   * @param {(moves: string[], isMidMove: boolean) => void} onChoices shows the moves to offer as buttons
   */
  constructor(container, onMove, onChoices) {
    this.#container = container;
    this.#onMove = onMove;
    this.#onChoices = onChoices;

    container.onkeydown = (event) => this.#onKey(event);
    container.onclick = ({ target }) => {
      const spot = target instanceof SVGElement ? target.dataset.spot : undefined;
      if (spot) this.#pick(spot);
    };
  }

  /**
   * @param {Picture} picture
   * @param {boolean} takesMoves
   */
  show(picture, takesMoves) {
    this.#boxes.clear();
    for (const rect of picture.svg.querySelectorAll("rect")) {
      const { spot } = rect.dataset;
      if (!spot) continue;
      this.#boxes.set(spot, boxOf(rect));
      rect.id = `spot-${spot}`;
      rect.ariaLabel = spot;
    }

    picture.svg.append(this.#overlay);
    this.#container.replaceChildren(picture.svg);
    this.#setLegalMoves(takesMoves ? picture.clicks : {});
  }

  /** Takes no more moves until the next picture. */
  lock() {
    this.#setLegalMoves({});
  }

  /** @param {string} move */
  showHint(move) {
    this.#hintSpots = this.#picker.spotsOf(move);
    this.cancelMove();
  }

  /** Forgets the clicks of a move that is partly entered. */
  cancelMove() {
    this.#picker.reset();
    this.#redraw();
  }

  /** @param {Clicks} clicks */
  #setLegalMoves(clicks) {
    this.#picker = new MovePicker(clicks);
    this.#hintSpots = [];
    this.#redraw();
  }

  /** @param {string} spot */
  #box(spot) {
    return this.#boxes.get(spot) ?? { x: 0, y: 0, width: 4, height: 4 };
  }

  /** @param {string} spot */
  #pick(spot) {
    this.#anchor = centreOf(this.#box(spot));
    this.#picker.pick(spot);

    const { move } = this.#picker;
    if (move) this.#onMove(move);
    else this.#redraw();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (hasModifier(event)) return;
    const direction = DIRECTIONS[event.key];
    const cursor = this.#cursor;

    if (cursor && direction) this.#moveCursor(cursor, direction);
    else if (cursor && ["Enter", " "].includes(event.key)) this.#pick(cursor);
    else if (event.key === "Escape") this.cancelMove();
    else return;
    event.preventDefault();
  }

  get #cursor() {
    return this.#nearestTarget(this.#anchor, ({ x, y }) => Math.hypot(x, y));
  }

  /**
   * @param {string} cursor
   * @param {Vector} direction
   */
  #moveCursor(cursor, direction) {
    const next = this.#nearestTarget(centreOf(this.#box(cursor)), ({ x, y }) => {
      const ahead = x * direction.x + y * direction.y;
      const sideways = Math.abs(x * direction.y + y * direction.x);
      return ahead > 0 ? ahead + SIDEWAYS_PENALTY * sideways : Infinity;
    });
    this.#anchor = centreOf(this.#box(next ?? cursor));
    this.#redraw();
  }

  /**
   * @param {Vector} origin
   * @param {(offset: Vector) => number} distanceOf Infinity rules a target out
   */
  #nearestTarget(origin, distanceOf) {
    let nearest = null;
    let shortest = Infinity;
    for (const spot of this.#picker.targets.keys()) {
      const { x, y } = centreOf(this.#box(spot));
      const distance = distanceOf({ x: x - origin.x, y: y - origin.y });
      if (distance < shortest) {
        nearest = spot;
        shortest = distance;
      }
    }
    return nearest;
  }

  #redraw() {
    const { targets, picked, choices } = this.#picker;
    const cursor = this.#cursor;
    const boxesOf = (/** @type {string[]} */ spots) => spots.map((spot) => this.#box(spot));

    const dotSize = targets.size > MAX_LARGE_DOTS ? SMALL_DOT : LARGE_DOT;
    const targetMarks = Array.from(targets, ([spot, role]) =>
      role === "source" ? outline(this.#box(spot), "source") : dot(this.#box(spot), dotSize),
    );
    this.#overlay.replaceChildren(
      ...targetMarks,
      ...moveMarks(boxesOf(this.#hintSpots), "hint"),
      ...moveMarks(boxesOf(picked), "picked"),
    );
    if (cursor) this.#overlay.append(outline(this.#box(cursor), "cursor"));

    // To a screen reader, the targets are buttons, and the one under the cursor has the focus.
    for (const rect of this.#container.querySelectorAll("[data-spot]")) {
      const isTarget = targets.has(rect.getAttribute("data-spot") ?? "");
      rect.classList.toggle("target", isTarget);
      rect.role = isTarget ? "button" : "none";
    }
    this.#container.setAttribute("aria-activedescendant", cursor ? `spot-${cursor}` : "");

    this.#onChoices(choices, picked.length > 0);
  }
}

/**
 * @param {SVGRectElement} rect
 * @returns {Box}
 */
function boxOf(rect) {
  const read = (/** @type {string} */ name) => Number(rect.getAttribute(name));
  return { x: read("x"), y: read("y"), width: read("width"), height: read("height") };
}
