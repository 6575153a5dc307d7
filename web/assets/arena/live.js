// Small boards that follow the games in progress.

import { fetchPicture } from "../shared/api.js";
import { html } from "../shared/dom.js";
import { pause } from "../shared/latest.js";
import { opponentOf } from "../shared/log.js";
import { describeResult } from "../shared/words.js";

const MOST_TILES = 4;
/** Moves that come faster than this are skipped. */
const FRAME_MS = 200;

class Tile {
  #board = html("div", { className: "board" });
  #caption = html("figcaption", { className: "note" });
  element = html("figure", {}, this.#board, this.#caption);
  /** @type {number | null} The game that it follows. */
  index = null;
  /** @type {{naming: Naming, caption: string} | null} */
  #next = null;
  #isDrawing = false;

  /**
   * @param {string} game
   * @param {Naming} naming
   * @param {string} caption
   */
  async show(game, naming, caption) {
    this.#next = { naming, caption };
    if (this.#isDrawing) return;
    this.#isDrawing = true;
    while (this.#next) {
      const frame = this.#next;
      this.#next = null;
      // A frame that fails is skipped: the tournament's own stream reports a server that has gone.
      const picture = await fetchPicture(game, frame.naming).catch(() => null);
      if (picture) this.#board.replaceChildren(picture.svg);
      this.#caption.textContent = frame.caption;
      await pause(FRAME_MS);
    }
    this.#isDrawing = false;
  }
}

export class LiveBoards {
  #holder;
  #game;
  #settings;
  /** @type {Tile[]} */
  #tiles = [];

  /**
   * @param {HTMLElement} holder
   * @param {string} game
   * @param {Naming} settings
   */
  constructor(holder, game, settings) {
    this.#holder = holder;
    this.#game = game;
    this.#settings = settings;
    holder.replaceChildren();
  }

  /** @param {MoveLine} line */
  moved({ index, side, board, black, white }) {
    const tile = this.#following(index) ?? this.#following(null) ?? this.#addTile();
    if (!tile) return;
    tile.index = index;
    tile.show(
      this.#game,
      { board, turn: opponentOf(side) },
      black ? `${black} – ${white}` : `Game ${index + 1}`,
    );
  }

  /** @param {TournamentGame} game */
  ended({ index = 0, transcript, result }) {
    const tile = this.#following(index);
    if (!tile) return;
    tile.index = null;
    tile.show(this.#game, { ...this.#settings, transcript }, `Game ${index + 1}: ${describeResult(result)}`);
  }

  /** @param {number | null} index */
  #following(index) {
    return this.#tiles.find((tile) => tile.index === index);
  }

  #addTile() {
    if (this.#tiles.length === MOST_TILES) return undefined;
    const tile = new Tile();
    this.#tiles.push(tile);
    this.#holder.append(tile.element);
    return tile;
  }
}
