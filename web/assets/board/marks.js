// This module makes the marks that the page draws over a board, in the picture's own coordinates.

import { svg } from "../shared/dom.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

const OUTLINE_INSET = 2;
const ARROWHEAD_LENGTH = 18;
/** This is a fraction of the spot's width. */
const NUMBER_RADIUS = 0.3;

/** @param {Box} box */
export const centreOf = ({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 });

/**
 * @param {Box} box
 * @param {string} className
 */
export function outline({ x, y, width, height }, className) {
  return svg("rect", {
    x: x + OUTLINE_INSET,
    y: y + OUTLINE_INSET,
    width: width - 2 * OUTLINE_INSET,
    height: height - 2 * OUTLINE_INSET,
    rx: 7,
    class: className,
  });
}

/**
 * @param {Box} box
 * @param {number} diameter It is a fraction of the box's width.
 */
export function dot(box, diameter) {
  const { x, y } = centreOf(box);
  return svg("circle", { cx: x, cy: y, r: (box.width * diameter) / 2, class: "dot" });
}

/**
 * @param {Box} from
 * @param {Box} to
 * @param {string} className
 */
function arrow(from, to, className) {
  const tail = centreOf(from);
  const tip = centreOf(to);
  const length = Math.hypot(tip.x - tail.x, tip.y - tail.y);
  const degrees = (Math.atan2(tip.y - tail.y, tip.x - tail.x) * 180) / Math.PI;

  // The arrow is drawn pointing right from the origin, and then moved into place.
  const neck = length - ARROWHEAD_LENGTH;
  return svg("path", {
    d: `M0-4H${neck}V-11L${length} 0L${neck} 11V4H0z`,
    transform: `translate(${tail.x} ${tail.y}) rotate(${degrees})`,
    class: `arrow ${className}`,
  });
}

/**
 * Returns a mark for each leg of a move: an arrow, or an outline where a new piece is placed.
 * @param {import("./picking.js").Leg[]} legs
 * @param {(spot: string) => Box} boxOf
 * @param {string} className
 */
export function legMarks(legs, boxOf, className) {
  return legs.map(([from, to]) =>
    from ? arrow(boxOf(from), boxOf(to), className) : outline(boxOf(to), className),
  );
}

/**
 * Returns a numbered mark for each move of a line after its first. A move with no box, such as a pass, gets none,
 * and nor does one on a spot that has a number already.
 * @param {(Box | undefined)[]} boxes
 */
export function numberMarks(boxes) {
  return boxes.flatMap((box, index) => {
    if (!box || boxes.indexOf(box) < index) return [];
    const { x, y } = centreOf(box);
    const circle = svg("circle", { cx: x, cy: y, r: box.width * NUMBER_RADIUS });
    const number = svg("text", { x, y, "font-size": 1.5 * box.width * NUMBER_RADIUS }, `${index + 2}`);
    return [svg("g", { class: "later" }, circle, number)];
  });
}

/**
 * Returns lines across the whole board through a spot, so that it can be seen under a finger.
 * @param {Box} box
 */
export function crosshair(box) {
  const { x, y } = centreOf(box);
  return [
    svg("line", { x1: 0, x2: "100%", y1: y, y2: y, class: "picked" }),
    svg("line", { x1: x, x2: x, y1: 0, y2: "100%", class: "picked" }),
    outline(box, "picked"),
  ];
}
