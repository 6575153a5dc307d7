// What the page draws over a picture, in the picture's own coordinates.

import { svg } from "../shared/dom.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

const OUTLINE_INSET = 2;
const ARROWHEAD_LENGTH = 18;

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
 * @param {number} diameter as a fraction of the box's width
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

  // It is drawn pointing right from the origin, and then moved into place.
  const neck = length - ARROWHEAD_LENGTH;
  return svg("path", {
    d: `M0-4H${neck}V-11L${length} 0L${neck} 11V4H0z`,
    transform: `translate(${tail.x} ${tail.y}) rotate(${degrees})`,
    class: `arrow ${className}`,
  });
}

/**
 * The marks for a move whose spots go from, to, from, to: an arrow for each pair, and an outline for a
 * spot left over.
 * @param {Box[]} boxes
 * @param {string} className
 */
export function moveMarks(boxes, className) {
  const marks = [];
  for (let index = 0; index < boxes.length; index += 2) {
    const [from, to] = boxes.slice(index, index + 2);
    marks.push(to ? arrow(from, to, className) : outline(from, className));
  }
  return marks;
}
