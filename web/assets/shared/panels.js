// This module draws the parts beside the board that Play and Replay share: the players and the move list.

import { disc, html, span } from "./dom.js";

/**
 * Shows both players, and marks the one to move. Each has its count, such as discs, or its proposed score
 * while a game of Go is being counted.
 * @param {HTMLElement} container
 * @param {GameInfo} gameType
 * @param {State} state
 * @param {Record<Side, string>} names
 */
export function showPlayers(container, gameType, { turn, counts, proposed_score: proposed }, names) {
  /** @param {Side} side */
  function player(side) {
    const number = html("b", {}, `${(proposed ?? counts)[side]}`);
    const count = span("count", number, " ", span("note", proposed ? "points" : gameType.count_unit));
    return span(side === turn ? "player to-move" : "player", disc(side), span("name", names[side]), count);
  }
  container.replaceChildren(player("black"), player("white"));
}

/**
 * Returns the children of a move list's entry: the move's number, its side, any dice and the move.
 * @param {import("./log.js").Ply} ply
 * @param {number} index
 */
export function plyLabel({ side, move, dice }, index) {
  return [span("number", `${index + 1}`), disc(side), dice ? `${dice.join("")}: ${move}` : move];
}

/**
 * Centres a list on one of its entries. `scrollIntoView` would scroll the page too.
 * @param {HTMLElement} list
 * @param {Element | null | undefined} entry
 */
export function scrollToEntry(list, entry) {
  list.scrollTop = entry instanceof HTMLElement ? entry.offsetTop - list.clientHeight / 2 : 0;
}
