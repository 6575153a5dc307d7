// Small boards that follow the games in progress.

import { fetchPicture } from "../shared/api.js";
import { html } from "../shared/dom.js";
import { sleep } from "../shared/latest.js";
import { opponentOf } from "../shared/log.js";
import { describeResult } from "../shared/words.js";

const MAX_TILES = 4;
const FRAME_MS = 200;

/** @typedef {{position: StateRequest, caption: string}} Frame */

/** One board. It is throttled: of the frames that come while it is drawing, it keeps only the last. */
class Tile {
  #board = html("div", { className: "board" });
  #caption = html("figcaption", { className: "note" });
  element = html("figure", {}, this.#board, this.#caption);
  /** @type {number | null} The game that it follows, or null while it is free. */
  gameIndex = null;
  /** @type {Frame | null} */
  #pending = null;
  #isDrawing = false;

  /**
   * @param {string} game
   * @param {Frame} frame
   */
  async show(game, frame) {
    this.#pending = frame;
    if (this.#isDrawing) return;

    this.#isDrawing = true;
    while (this.#pending) {
      const { position, caption } = this.#pending;
      this.#pending = null;

      // A frame that fails is skipped: the tournament's own stream reports a server that has gone.
      const picture = await fetchPicture(game, position).catch(() => null);
      if (picture) this.#board.replaceChildren(picture.svg);
      this.#caption.textContent = caption;
      await sleep(FRAME_MS);
    }
    this.#isDrawing = false;
  }
}

export class LiveBoards {
  #container;
  #game;
  #settings;
  /** @type {Tile[]} */
  #tiles = [];

  /**
   * @param {HTMLElement} container
   * @param {string} game
   * @param {Settings} settings
   */
  constructor(container, game, settings) {
    this.#container = container;
    this.#game = game;
    this.#settings = settings;
    container.replaceChildren();
  }

  /**
   * Shows a move on its game's tile, or on a free one. With none free, the game is not shown.
   * @param {MoveLine} line
   */
  showMove({ index, side, board, black, white }) {
    const tile = this.#tileFollowing(index) ?? this.#freeTile();
    if (!tile) return;

    tile.gameIndex = index;
    const caption = black ? `${black} – ${white}` : `Game ${index + 1}`;
    tile.show(this.#game, { position: { board, turn: opponentOf(side) }, caption });
  }

  /**
   * Shows a game's last position, and frees its tile.
   * @param {TournamentGame} game
   */
  showEnd({ index = 0, transcript, result }) {
    const tile = this.#tileFollowing(index);
    if (!tile) return;

    tile.gameIndex = null;
    const caption = `Game ${index + 1}: ${describeResult(result)}`;
    tile.show(this.#game, { position: { ...this.#settings, transcript }, caption });
  }

  /** @param {number | null} gameIndex */
  #tileFollowing(gameIndex) {
    return this.#tiles.find((tile) => tile.gameIndex === gameIndex);
  }

  #freeTile() {
    const free = this.#tileFollowing(null);
    if (free || this.#tiles.length === MAX_TILES) return free;

    const tile = new Tile();
    this.#tiles.push(tile);
    this.#container.append(tile.element);
    return tile;
  }
}
