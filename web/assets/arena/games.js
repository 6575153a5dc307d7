// This module lists a tournament's finished games, with a search and a filter for forfeits.

import { button, byId, disc, html, span } from "../shared/dom.js";
import { FAULT_WORDS, describeResult } from "../shared/words.js";

/** @typedef {import("./tournament.js").SavedGame} SavedGame */

const GAMES_PER_PAGE = 100;

export class GameList {
  #onOpen;
  #onlyFaults = byId("arena-faults", HTMLInputElement);
  #search = byId("arena-search", HTMLInputElement);
  #showMore = button(() => this.#list(this.#maxListed + GAMES_PER_PAGE), "Show more");
  #maxListed = GAMES_PER_PAGE;
  /** @type {SavedGame[]} */
  #games = [];
  /** @type {WeakMap<SavedGame, HTMLElement>} */
  #rows = new WeakMap();

  /** @param {(game: SavedGame) => void} onOpen */
  constructor(onOpen) {
    this.#onOpen = onOpen;
    this.#onlyFaults.onchange = this.#search.oninput = () => this.#list(GAMES_PER_PAGE);
  }

  /** @param {SavedGame[]} games */
  show(games) {
    this.#games = games;
    this.#list(this.#maxListed);
  }

  /** @param {number} maxListed */
  #list(maxListed) {
    this.#maxListed = maxListed;
    const wanted = this.#search.value.trim().toLowerCase();
    const games = this.#games
      .filter(({ fault }) => fault || !this.#onlyFaults.checked)
      .filter(({ black, white }) => [black, white].some((name) => name.toLowerCase().includes(wanted)));

    const rows = games.slice(0, maxListed).map((game) => this.#row(game));
    if (games.length > rows.length) rows.push(this.#showMore);
    reconcileChildren(byId("arena-list"), rows);
  }

  /**
   * Returns a game's row. Rows are cached, so that one with the keyboard's focus survives a refresh.
   * @param {SavedGame} game
   */
  #row(game) {
    const cached = this.#rows.get(game);
    if (cached) return cached;

    const { index, result, fault } = game;
    const row = button(
      () => this.#onOpen(game),
      span("number", `${index + 1}`),
      playerLabel(game, "black"),
      playerLabel(game, "white"),
      fault ? span("bad", `Lost by ${FAULT_WORDS[fault.code]}`) : span("note", describeResult(result)),
    );
    this.#rows.set(game, row);
    return row;
  }
}

/**
 * Returns the label of one player of a game, in bold if it won.
 * @param {SavedGame} game
 * @param {Side} side
 */
function playerLabel(game, side) {
  const tag = game.result.winner === side ? "b" : "span";
  return span("entrant", disc(side), html(tag, { className: "name" }, game[side]));
}

/**
 * Works like `replaceChildren`, but leaves alone any child that stays, so that it keeps the keyboard's focus.
 * @param {HTMLElement} parent
 * @param {Element[]} wanted
 */
export function reconcileChildren(parent, wanted) {
  const staying = new Set(wanted);
  for (const child of [...parent.children]) {
    if (!staying.has(child)) child.remove();
  }
  for (const [index, child] of wanted.entries()) {
    const occupant = parent.children.item(index);
    if (occupant !== child) parent.insertBefore(child, occupant);
  }
}
