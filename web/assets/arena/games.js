// This module lists a tournament's finished games, with a search and a filter for forfeits.

import { button, byId, disc, html, span } from "../shared/dom.js";
import { FAULT_WORDS, capitalise, describeResult, foldForSearch } from "../shared/words.js";
import { botWithBuild } from "./labels.js";

/** @typedef {import("./journal.js").PlayedGame} PlayedGame */

const GAMES_PER_PAGE = 100;

export class GameList {
  #onOpen;
  #onlyFaults = byId("arena-faults", HTMLInputElement);
  #search = byId("arena-search", HTMLInputElement);
  #showMore = button(() => this.#list(this.#maxListed + GAMES_PER_PAGE), "Show more");
  #maxListed = GAMES_PER_PAGE;
  /** @type {PlayedGame[]} */
  #games = [];
  /** @type {WeakMap<PlayedGame, {number: number, row: HTMLElement}>} */
  #rows = new WeakMap();
  /** @type {string[]} */
  #builtIn = [];

  /** @param {(game: PlayedGame) => void} onOpen */
  constructor(onOpen) {
    this.#onOpen = onOpen;
    this.#onlyFaults.onchange = this.#search.oninput = () => this.#list(GAMES_PER_PAGE);
  }

  /** @param {PlayedGame[]} games */
  show(games) {
    this.#games = games;
    this.#list(this.#maxListed);
  }

  /** @param {string[]} names They are the bots to mark as built in. */
  markBuiltIn(names) {
    if (JSON.stringify(names) === JSON.stringify(this.#builtIn)) return;
    this.#builtIn = names;
    this.#rows = new WeakMap();
    this.#list(this.#maxListed);
  }

  /** @param {number} maxListed */
  #list(maxListed) {
    this.#maxListed = maxListed;
    const wanted = foldForSearch(this.#search.value.trim());
    // A game that has just ended may have the index of another, until the service has numbered them afresh.
    const areDistinct = new Set(this.#games.map(({ index }) => index)).size === this.#games.length;
    const games = this.#games
      .map((game, place) => ({ game, number: 1 + (areDistinct ? game.index : place) }))
      .filter(({ game }) => game.fault || !this.#onlyFaults.checked)
      .filter(({ game }) => [game.black, game.white].some((name) => foldForSearch(name).includes(wanted)));

    const rows = games.slice(0, maxListed).map(({ game, number }) => this.#row(game, number));
    if (games.length > rows.length) rows.push(this.#showMore);
    reconcileChildren(byId("arena-list"), rows);
  }

  /**
   * Returns a game's row. Rows are cached, so that one with the keyboard's focus survives a refresh.
   * @param {PlayedGame} game
   * @param {number} number
   */
  #row(game, number) {
    const cached = this.#rows.get(game);
    if (cached?.number === number) return cached.row;

    const { result, fault } = game;
    const row = button(
      () => this.#onOpen(game),
      span("number", `${number}`),
      playerLabel(game, "black", this.#builtIn),
      playerLabel(game, "white", this.#builtIn),
      fault
        ? span("bad", `${capitalise(fault.side)} lost by ${FAULT_WORDS[fault.code]}`)
        : span("note", describeResult(result)),
    );
    this.#rows.set(game, { number, row });
    return row;
  }
}

/**
 * Returns the label of one player of a game, in bold if it won.
 * @param {PlayedGame} game
 * @param {Side} side
 * @param {string[]} builtIn
 */
function playerLabel(game, side, builtIn) {
  const label = botWithBuild(game[side], {
    built_in: builtIn.includes(game[side]),
    version: game.versions[side],
  });
  return span("entrant", disc(side), game.result.winner === side ? html("b", {}, label) : label);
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
