// What the page draws over a picture.

import { svg } from "../shared/dom.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

/** @param {Box} box */
export const centreOf = ({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 });

/**
 * @param {Box} box
 * @param {string} className
 */
export const outline = ({ x, y, width, height }, className) =>
  svg("rect", { x: x + 2, y: y + 2, width: width - 4, height: height - 4, rx: 7, class: className });

/**
 * @param {Box} box
 * @param {number} share of the box's width
 */
export function dot(box, share) {
  const { x, y } = centreOf(box);
  return svg("circle", { cx: x, cy: y, r: (box.width * share) / 2, class: "dot" });
}

/**
 * @param {Box} from
 * @param {Box} to
 * @param {string} className
 */
function arrow(from, to, className) {
  const [tail, tip] = [centreOf(from), centreOf(to)];
  const length = Math.hypot(tip.x - tail.x, tip.y - tail.y);
  const degrees = (Math.atan2(tip.y - tail.y, tip.x - tail.x) * 180) / Math.PI;
  const transform = `translate(${tail.x} ${tail.y}) rotate(${degrees})`;
  const neck = length - 18;
  return svg("path", {
    d: `M0-4H${neck}V-11L${length} 0L${neck} 11V4H0z`,
    transform,
    class: `arrow ${className}`,
  });
}

/**
 * Spots in the order of clicking: an arrow for each pair, and an outline for one left over.
 * @param {Box[]} boxes
 * @param {string} className
 */
export function trail(boxes, className) {
  return boxes.flatMap((box, index) => {
    if (index % 2 === 1) return [];
    return index + 1 < boxes.length ? arrow(box, boxes[index + 1], className) : outline(box, className);
  });
}
