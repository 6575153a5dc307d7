// Putting the service's picture of a board on the page.

import { animatePieces } from "./motion.js";

/** @type {WeakMap<HTMLElement, string>} */
const idPrefixes = new WeakMap();
let containerCount = 0;

/**
 * Shows a copy of a picture, whose pieces come from where the last one had them, and returns that copy.
 * @param {HTMLElement} container
 * @param {Picture} picture
 * @param {Side | null} [bottom] the side to have at the bottom, in a game whose board has ends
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
  container.classList.toggle("turned", Boolean(bottom && picture.bottom && bottom !== picture.bottom));
  container.replaceChildren(svg);
  if (before) animatePieces(before, svg);
  return svg;
}

/**
 * All pictures share one document, where a gradient in a hidden one would blank another's of the same id.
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
