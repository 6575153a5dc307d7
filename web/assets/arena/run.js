// One tournament, kept in the tab so that a reload loses only the games in progress.

import { streamTournament } from "../shared/api.js";
import { forgetAll, recall, recallAll, remember } from "../shared/tab.js";

const [RUN_KEY, GAME_KEY] = ["arena.run", "arena.game."];

/**
 * @typedef {object} Progress
 * @property {string} game
 * @property {Schemas["TournamentRequest"]} request it has a seed, so it can be sent again
 * @property {string[]} players
 * @property {number} total the games to be played
 * @property {boolean} isStopped by the user
 * @property {Omit<TournamentReport, "games"> | null} report
 */

export class Run {
  /** @type {Map<number, TournamentGame>} */
  #games = new Map();
  /** Whether the tab had room for every game. */
  isKept = true;

  /** @param {Progress} progress */
  constructor(progress) {
    this.progress = progress;
  }

  /**
   * @param {string} game
   * @param {Progress["request"]} request
   */
  static of(game, request) {
    return new Run({ game, request, players: [], total: 0, isStopped: false, report: null });
  }

  /** The tab's last tournament, if it has had one. */
  static recall() {
    const progress = recall(RUN_KEY);
    if (!progress) return undefined;
    const run = new Run(progress);
    for (const game of recallAll(GAME_KEY)) run.#games.set(game.index, game);
    return run;
  }

  get games() {
    return [...this.#games.values()].sort((a, b) => (a.index ?? 0) - (b.index ?? 0));
  }

  /**
   * Plays the games that are left, and passes on each line once it has been taken into account.
   * @param {AbortSignal} signal
   */
  async *play(signal) {
    const { game, request } = this.progress;
    for await (const line of streamTournament(
      game,
      { ...request, finished: this.games, live: true },
      signal,
    )) {
      if (line.type === "start") {
        if (this.#games.size === 0) forgetAll(GAME_KEY);
        this.#update({ players: line.players, total: line.games, isStopped: false });
      }
      if (line.type === "error") throw new Error(line.problem.detail);
      if (line.type === "game") this.#add(line.game);
      if (line.type === "end") this.#finish(line.report);
      yield line;
    }
    if (!this.progress.report) throw new Error("The tournament was cut off. Resume it to play the rest.");
  }

  stop() {
    this.#update({ isStopped: true });
  }

  /** @param {TournamentReport} whole */
  #finish({ games, ...report }) {
    games.forEach((game) => this.#add(game));
    if (!report.interrupted) this.#update({ report, total: games.length });
  }

  /** @param {TournamentGame} game */
  #add(game) {
    const index = game.index ?? 0;
    if (this.#games.has(index)) return;
    this.#games.set(index, game);
    this.isKept &&= remember(GAME_KEY + index, game);
  }

  /** @param {Partial<Progress>} change */
  #update(change) {
    remember(RUN_KEY, Object.assign(this.progress, change));
  }
}
