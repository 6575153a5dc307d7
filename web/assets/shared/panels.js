// This module draws the parts beside the board that Play and Replay share: the players and the move list.

import { byId, disc, html, span } from "./dom.js";

/**
 * Shows both players, and marks the one to move. Each has its count, such as discs, or its points
 * once a game of Go is being counted.
 * @param {HTMLElement} container
 * @param {GameInfo} gameType
 * @param {State} state
 * @param {Record<Side, string>} names
 */
export function showPlayers(container, gameType, { turn, counts, proposed_score, result }, names) {
  // Where the score is in the unit of the counts, as in Reversi, the boxes keep to what is on the board.
  const points = proposed_score ?? (gameType.count_unit === gameType.score_unit ? null : result?.score);

  /** @param {Side} side */
  function player(side) {
    const number = (points ?? counts)[side];
    const units = points ? "points" : gameType.count_unit;
    const unit = number === 1 ? units.replace(/s$/, "") : units;
    const count = span("count", html("b", {}, `${number}`.replace("-", "−")), " ", span("note", unit));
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

/**
 * Scrolls the page, if it has to, so that a view's board and the words about it can be seen together.
 * @param {string} view
 */
export function revealBoard(view) {
  const isInView = (/** @type {string} */ part) => {
    const { top, bottom } = byId(`${view}-${part}`).getBoundingClientRect();
    return top >= 0 && bottom <= innerHeight;
  };
  if (!["board", "status", "remark"].every(isInView)) byId(view).scrollIntoView();
}
