// One tournament, saved in the tab so that a reload loses only the games in progress.

import { streamTournament } from "../shared/api.js";
import { load, loadAll, removeAll, save } from "../shared/tab.js";

const PROGRESS_KEY = "arena.run";
/** Each game has a key of its own, so that saving one does not rewrite the rest. */
const GAME_KEY_PREFIX = "arena.game.";

/**
 * @typedef {object} Progress
 * @property {string} game
 * @property {Schemas["TournamentRequest"]} request it has a seed, so it can be sent again
 * @property {string[]} players
 * @property {number} total the games to be played
 * @property {boolean} isStopped by the user, so a reload does not resume it
 * @property {Omit<TournamentReport, "games"> | null} report null until the last game has ended
 */

export class Run {
  /** @type {Map<number, TournamentGame>} */
  #gamesByIndex = new Map();
  /** False once the tab has had no room for a game. */
  isFullySaved = true;

  /** @param {Progress} progress */
  constructor(progress) {
    this.progress = progress;
  }

  /**
   * @param {string} game
   * @param {Progress["request"]} request
   */
  static create(game, request) {
    return new Run({ game, request, players: [], total: 0, isStopped: false, report: null });
  }

  /** The tab's last tournament, if it has had one. */
  static restore() {
    const progress = load(PROGRESS_KEY);
    if (!progress) return undefined;

    const run = new Run(progress);
    for (const game of loadAll(GAME_KEY_PREFIX)) run.#gamesByIndex.set(game.index, game);
    return run;
  }

  /** The finished games, in the schedule's order. */
  get games() {
    return [...this.#gamesByIndex.values()].sort((a, b) => (a.index ?? 0) - (b.index ?? 0));
  }

  /** The service's report; before the end, only the seed and the games, from which the API can resume. */
  get report() {
    return { seed: this.progress.request.seed, ...this.progress.report, games: this.games };
  }

  /**
   * Plays the games that are left, and yields each line of the stream after applying it.
   * @param {AbortSignal} signal
   */
  async *play(signal) {
    const request = { ...this.progress.request, finished: this.games, live: true };
    for await (const line of streamTournament(this.progress.game, request, signal)) {
      this.#apply(line);
      yield line;
    }
    if (!this.progress.report) throw new Error("The tournament was cut off. Resume it to play the rest.");
  }

  markStopped() {
    this.#update({ isStopped: true });
  }

  /** @param {StreamLine} line */
  #apply(line) {
    switch (line.type) {
      case "start":
        // Any games in storage are then the previous tournament's.
        if (this.#gamesByIndex.size === 0) removeAll(GAME_KEY_PREFIX);
        this.#update({ players: line.players, total: line.games, isStopped: false });
        break;
      case "game":
        this.#addGame(line.game);
        break;
      case "end":
        this.#finish(line.report);
        break;
      case "error":
        throw new Error(line.problem.detail);
    }
  }

  /** @param {TournamentReport} whole */
  #finish({ games, ...report }) {
    for (const game of games) this.#addGame(game);
    if (!report.interrupted) this.#update({ report, total: games.length });
  }

  /** @param {TournamentGame} game */
  #addGame(game) {
    const index = game.index ?? 0;
    if (this.#gamesByIndex.has(index)) return;
    this.#gamesByIndex.set(index, game);
    if (this.isFullySaved) this.isFullySaved = save(GAME_KEY_PREFIX + index, game);
  }

  /** @param {Partial<Progress>} change */
  #update(change) {
    Object.assign(this.progress, change);
    save(PROGRESS_KEY, this.progress);
  }
}
