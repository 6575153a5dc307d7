// The parts beside a board that Play and Replay share.

import { disc, html, span } from "./dom.js";

/**
 * Both players with their counts, and the one to move marked.
 * @param {HTMLElement} holder
 * @param {State} state
 * @param {Record<Side, string>} names
 */
export function showPlayers(holder, { turn, counts }, names) {
  const player = (/** @type {Side} */ side) =>
    span(
      side === turn ? "player to-move" : "player",
      disc(side),
      span("name", names[side]),
      html("b", {}, `${counts[side]}`),
    );
  holder.replaceChildren(player("black"), player("white"));
}

/**
 * The content of a move list's entry.
 * @param {import("./log.js").Ply} ply
 * @param {number} index
 */
export const plyLabel = ({ side, move }, index) => [span("number", `${index + 1}`), disc(side), move];

/**
 * Scrolls a list to one of its entries, and leaves the page where it is.
 * @param {HTMLElement} list
 * @param {Element | null | undefined} entry
 */
export function reveal(list, entry) {
  list.scrollTop = entry instanceof HTMLElement ? entry.offsetTop - list.clientHeight / 2 : 0;
}
