// This module keeps Play's current game in the browser. Several tabs may show one game, so what is kept only
// moves forward: a change is saved only on top of the version that it was made from.

import { randomId } from "../shared/random.js";
import { get, getAll, putUnlessChanged } from "../shared/store.js";

/**
 * A saved game is stored as its address, which holds the whole game.
 * @typedef {SavedEntry & {address: string}} SavedPlay
 */

export class KeptGame {
  /** @type {Promise<unknown>} */
  #lastWork = Promise.resolve();

  /**
   * @param {string} id
   * @param {number} updated This tab's game is the version saved at this time. It is 0 for an unsaved game.
   */
  constructor(id = randomId(), updated = 0) {
    this.id = id;
    this.updated = updated;
  }

  /** @returns {Bookmark} */
  get bookmark() {
    return { id: this.id, updated: this.updated };
  }

  /**
   * Saves the game, and returns whether that went ahead. It does not where another tab has changed the game.
   * @param {Omit<SavedPlay, "id" | "updated">} contents
   */
  save(contents) {
    return this.#inTurn(async () => {
      const updated = Math.max(Date.now(), this.updated + 1);
      const newer = await putUnlessChanged("plays", { ...contents, id: this.id, updated }, this.updated);
      if (!newer) this.updated = updated;
      return !newer;
    });
  }

  /** Returns whether another tab has changed the game. */
  isBehind() {
    return this.#inTurn(async () => (await get("plays", this.id))?.updated > this.updated);
  }

  /**
   * Runs `work` after all earlier work, so that this tab never takes its own save for another's.
   * @template T
   * @param {() => Promise<T>} work
   */
  #inTurn(work) {
    const done = this.#lastWork.then(work);
    this.#lastWork = done;
    return done;
  }
}

/**
 * Returns the game that was played last, if it is not over. Only such a game has a count of moves as its summary.
 * @returns {Promise<SavedPlay | undefined>}
 */
export async function gameInProgress() {
  /** @type {SavedPlay[]} */
  const games = await getAll("plays");
  const latest = games.sort((a, b) => a.updated - b.updated).at(-1);
  return latest && /^\d+ moves?$/.test(latest.summary) ? latest : undefined;
}
