// This module animates flips, moves and captures. It finds them by comparing two pictures, so it needs no
// game's rules.

/** @typedef {{group: SVGGElement, side: string | undefined, x: number, y: number}} Piece */

const TIMING = { duration: 320, easing: "ease-in-out" };
/** If more pieces than this change, the board has jumped to another position, which is not animated. */
const MAX_CHANGES = 48;

/**
 * Animates the pieces of `after`, which must already be on the page, from where `before` had them.
 * @param {SVGSVGElement} before
 * @param {SVGSVGElement} after
 */
export function animatePieces(before, after) {
  const isSameBoard = before.getAttribute("viewBox") === after.getAttribute("viewBox");
  if (!isSameBoard || matchMedia("(prefers-reduced-motion)").matches) return;

  const departed = piecesOf(before);
  const arrived = piecesOf(after).filter((piece) => !takeNearest(departed, piece, isUnchanged));
  if (departed.length + arrived.length > MAX_CHANGES) return;

  // A piece has moved if its side has also vacated a spot, and has flipped if it replaces an opposing piece.
  // Otherwise it has just been placed.
  for (const piece of arrived) {
    const origin = takeNearest(departed, piece, (a, b) => a.side === b.side);
    const flipped = origin ? undefined : takeNearest(departed, piece, (a, b) => distance(a, b) === 0);
    if (origin) {
      animate(piece, { translate: [`${origin.x - piece.x}px ${origin.y - piece.y}px`, "0 0"] });
    } else if (flipped) {
      animateAway(flipped, after, { scale: ["1 1", "0 1", "0 1"] });
      animate(piece, { scale: ["0 1", "0 1", "1 1"] });
    } else {
      animate(piece, { scale: ["1.25", "1", "1"], opacity: [0, 1, 1] });
    }
  }
  for (const piece of departed) animateAway(piece, after, { opacity: [1, 1, 0] });
}

/**
 * @param {SVGSVGElement} svg
 * @returns {Piece[]}
 */
function piecesOf(svg) {
  const groups = /** @type {NodeListOf<SVGGElement>} */ (svg.querySelectorAll("g[data-piece]"));
  return Array.from(groups, (group) => {
    const { e: x, f: y } = group.transform.baseVal.getItem(0).matrix;
    return { group, side: group.dataset.piece, x, y };
  });
}

/** @type {(a: Piece, b: Piece) => number} */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/** @type {(a: Piece, b: Piece) => boolean} */
const isUnchanged = (a, b) => a.side === b.side && a.x === b.x && a.y === b.y;

/**
 * Removes from `pieces` the one nearest to `piece` among those that `fits` accepts, and returns it.
 * @param {Piece[]} pieces
 * @param {Piece} piece
 * @param {(a: Piece, b: Piece) => boolean} fits
 */
function takeNearest(pieces, piece, fits) {
  const fitting = pieces.filter((other) => fits(other, piece));
  const nearest = fitting.sort((a, b) => distance(a, piece) - distance(b, piece)).at(0);
  if (nearest) pieces.splice(pieces.indexOf(nearest), 1);
  return nearest;
}

/** @type {(piece: Piece, frames: PropertyIndexedKeyframes) => Animation | undefined} */
const animate = ({ group }, frames) => group.firstElementChild?.animate(frames, TIMING);

/**
 * Moves a piece of the previous picture into the new one, animates it, and then removes it.
 * @param {Piece} piece
 * @param {SVGSVGElement} svg
 * @param {PropertyIndexedKeyframes} frames
 */
function animateAway(piece, svg, frames) {
  delete piece.group.dataset.piece;
  piece.group.classList.add("leaving");
  svg.append(piece.group);
  animate(piece, frames)?.addEventListener("finish", () => piece.group.remove());
}
