// The parts beside a board that Play and Replay share.

import { disc, html, span } from "./dom.js";

/**
 * Both players with their counts, and the one to move marked.
 * @param {HTMLElement} container
 * @param {State} state
 * @param {Record<Side, string>} names
 */
export function showPlayers(container, { turn, counts }, names) {
  /** @param {Side} side */
  function player(side) {
    const className = side === turn ? "player to-move" : "player";
    return span(className, disc(side), span("name", names[side]), html("b", {}, `${counts[side]}`));
  }
  container.replaceChildren(player("black"), player("white"));
}

/**
 * The content of a move list's entry.
 * @param {import("./log.js").Ply} ply
 * @param {number} index
 */
export const plyLabel = ({ side, move }, index) => [span("number", `${index + 1}`), disc(side), move];

/**
 * Centres a list on one of its entries. `scrollIntoView` would scroll the page too.
 * @param {HTMLElement} list
 * @param {Element | null | undefined} entry
 */
export function scrollToEntry(list, entry) {
  list.scrollTop = entry instanceof HTMLElement ? entry.offsetTop - list.clientHeight / 2 : 0;
}
