// This module puts the service's picture of a board on the page.

import { animatePieces } from "./motion.js";

/** @type {WeakMap<HTMLElement, string>} */
const idPrefixes = new WeakMap();
let containerCount = 0;

/**
 * Shows a copy of a picture, animates its pieces from the container's previous picture, and returns the copy.
 * @param {HTMLElement} container
 * @param {Picture} picture
 * @param {Side | null} [bottom] If the board has ends, it is rotated to put this side's at the bottom.
 */
export function showPicture(container, picture, bottom) {
  const svg = /** @type {SVGSVGElement} */ (picture.svg.cloneNode(true));
  makeIdsUnique(svg, container);

  // As an element, the title would be a tooltip over the whole board.
  const title = svg.querySelector("title");
  svg.role = "img";
  svg.ariaLabel = title?.textContent ?? null;
  title?.remove();

  const before = container.querySelector("svg");
  const isTurned = Boolean(bottom && picture.bottom && bottom !== picture.bottom);
  container.classList.toggle("turned", isTurned);
  container.replaceChildren(svg);
  if (before) animatePieces(before, svg);
  return svg;
}

/**
 * Prefixes a picture's ids, and the fills that refer to them. All pictures share one document, so a fill
 * could otherwise resolve to a hidden picture's gradient, which draws nothing.
 * @param {SVGSVGElement} svg
 * @param {HTMLElement} container
 */
function makeIdsUnique(svg, container) {
  const prefix = idPrefixes.get(container) ?? `board${containerCount++}-`;
  idPrefixes.set(container, prefix);

  for (const element of svg.querySelectorAll("[id]")) element.id = prefix + element.id;
  for (const element of svg.querySelectorAll('[fill^="url(#"]')) {
    element.setAttribute("fill", `${element.getAttribute("fill")}`.replace("#", `#${prefix}`));
  }
}
