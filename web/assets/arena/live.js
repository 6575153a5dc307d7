// This module shows small boards that follow a tournament's games in progress.

import { showPicture } from "../board/picture.js";
import { fetchPicture } from "../shared/api.js";
import { byId, disc, html, span } from "../shared/dom.js";
import { sleep } from "../shared/latest.js";
import { opponentOf } from "../shared/log.js";
import { describeResult } from "../shared/words.js";
import { fetchEventLog } from "./detail.js";

const TILE_COUNT = 4;
const FRAME_MS = 400;

/**
 * A frame is one update of a tile. `position` is a function, so that a dropped frame costs no request.
 * @typedef {{position: () => Promise<StateRequest>, names: Record<Side, string>, caption: string}} Frame
 */

/** Shows one live board. Of the frames that arrive while it is drawing, it keeps only the last. */
class Tile {
  #board = html("div", { className: "board" });
  #caption = html("figcaption", { className: "note" });
  element = html("figure", {}, this.#board, this.#caption);
  /**
   * This is the index of the game that the tile follows, or null while the tile is free.
   * @type {number | null}
   */
  gameIndex = null;
  /** @type {Frame | null} */
  #pending = null;
  #isDrawing = false;

  /**
   * @param {string} gameName
   * @param {Frame} frame
   */
  async show(gameName, frame) {
    this.#pending = frame;
    if (this.#isDrawing) return;

    this.#isDrawing = true;
    while (this.#pending) {
      const next = this.#pending;
      this.#pending = null;
      // A frame that fails is skipped: the tournament's own stream reports a server that has gone.
      await this.#draw(gameName, next).catch(() => {});
      await sleep(FRAME_MS);
    }
    this.#isDrawing = false;
  }

  /**
   * @param {string} gameName
   * @param {Frame} frame
   */
  async #draw(gameName, { position, names, caption }) {
    showPicture(this.#board, await fetchPicture(gameName, await position()));
    const player = (/** @type {Side} */ side) => span("entrant", disc(side), span("name", names[side]));
    this.#caption.replaceChildren(player("black"), player("white"), caption);
  }
}

export class LiveBoards {
  #gameName;
  /** All the tiles exist from the start, so that the page does not shift as they fill. */
  #tiles = Array.from({ length: TILE_COUNT }, () => new Tile());

  /** @param {string} gameName */
  constructor(gameName) {
    this.#gameName = gameName;
    byId("arena-live").replaceChildren(...this.#tiles.map(({ element }) => element));
  }

  /**
   * Shows a move on its game's tile, or on a free one. With none free, the game is not shown.
   * @param {MoveLine} line
   */
  showMove({ index, side, board, black, white }) {
    const tile = this.#tileFollowing(index) ?? this.#tileFollowing(null);
    if (!tile) return;

    tile.gameIndex = index;
    const position = async () => ({ board, turn: opponentOf(side) });
    tile.show(this.#gameName, { position, names: { black, white }, caption: `Game ${index + 1}` });
  }

  /**
   * Shows a game's last position, and frees its tile.
   * @param {TournamentGame} played
   */
  showEnd(played) {
    const tile = this.#tileFollowing(played.index ?? 0);
    if (!tile) return;

    tile.gameIndex = null;
    const position = () => fetchEventLog(this.#gameName, played);
    tile.show(this.#gameName, { position, names: played, caption: describeResult(played.result) });
  }

  /** @param {number | null} gameIndex */
  #tileFollowing(gameIndex) {
    return this.#tiles.find((tile) => tile.gameIndex === gameIndex);
  }
}
