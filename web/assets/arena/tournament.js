// This module plays one tournament through the service, and saves it in the browser as it goes, so that a
// reload loses only the games in progress.

import { ProblemError, streamTournament } from "../shared/api.js";
import { randomId } from "../shared/random.js";
import { get, getAll, transact } from "../shared/store.js";
import { formatCount } from "../shared/words.js";
import { splitOffSecrets } from "./secrets.js";

/**
 * A tournament's progress is everything about it but its games. It is saved as it is in the `runs` store, so
 * its fields cannot be renamed.
 * @typedef {object} ProgressFields
 * @property {string} game It names the game type.
 * @property {Omit<Schemas["TournamentRequest"], "bots">} request It has a seed, so it can be sent again.
 * @property {Bot[]} bots Their secrets are removed; see secrets.js.
 * @property {number[]} secretive It holds the indices of the bots that had secrets.
 * @property {string[]} players It holds the bots' names, in the order of `bots`.
 * @property {string[]} [unnamed]
 * @property {number} total It counts the scheduled games, finished or not.
 * @property {boolean} isFinished
 * @property {Schemas["Pairing"][]} pairings
 * @property {Schemas["Excluded"][]} excluded
 * @property {Schemas["Excluded"][]} absent
 * @property {string[]} withdrawn
 * @property {string[]} same It names the bots whose games still count although their URL has changed.
 * @property {string[]} notices They come from the latest report.
 *
 * @typedef {SavedEntry & ProgressFields} Progress
 */

/**
 * A finished game is saved in the `games` store with the fields that the list of games shows. The whole game
 * stays unparsed in `json`, because thousands of parsed games would slow the page.
 * `run` is the tournament's id.
 * @typedef {Pick<TournamentGame, "black" | "white" | "result" | "fault">
 *   & {run: string, index: number, stage: number, json: string}} SavedGame
 */

/**
 * An organiser's ruling names one bot, under the action to take: `rerun` plays its games again, `same`
 * keeps them although its URL may have changed, and `withdraw` takes it out.
 * @typedef {{rerun?: string, same?: string, withdraw?: string}} Ruling
 */

/**
 * Returns the range of keys that a tournament's games have in the `games` store.
 * @param {string} id
 */
const gameKeysOf = (id) => IDBKeyRange.bound([id, 0], [id, Infinity]);

export class Tournament {
  /** @type {Map<number, SavedGame>} */
  #gamesByIndex = new Map();
  /**
   * These games have not been written to storage yet.
   * @type {SavedGame[]}
   */
  #unsaved = [];

  /** @param {Progress} progress */
  constructor(progress) {
    this.progress = progress;
  }

  /**
   * @param {string} title
   * @param {string} gameName
   * @param {Progress["request"]} request
   */
  static create(title, gameName, request) {
    return new Tournament({
      id: randomId(),
      title,
      summary: "",
      updated: 0,
      game: gameName,
      request,
      total: 0,
      isFinished: false,
      bots: [],
      secretive: [],
      players: [],
      pairings: [],
      excluded: [],
      absent: [],
      withdrawn: [],
      same: [],
      notices: [],
    });
  }

  /**
   * Returns the saved tournament with this id, or undefined if this browser does not have it.
   * @param {string} id
   */
  static async load(id) {
    const [progress, games] = await Promise.all([get("runs", id), getAll("games", gameKeysOf(id))]);
    if (!progress) return undefined;

    const tournament = new Tournament(progress);
    for (const game of games) tournament.#gamesByIndex.set(game.index, game);
    return tournament;
  }

  /** @param {string} id */
  static delete(id) {
    return transact(["runs", "games"], "readwrite", (runs, games) => {
      runs.delete(id);
      games.delete(gameKeysOf(id));
    });
  }

  /** Reloads the tournament from storage if another tab has played more of it. */
  async catchUp() {
    const { id, updated } = this.progress;
    const isBehind = (await get("runs", id))?.updated > updated;
    const saved = isBehind && (await Tournament.load(id));
    if (!saved) return;
    this.progress = saved.progress;
    this.#gamesByIndex = saved.#gamesByIndex;
  }

  /** Returns the finished games, in the schedule's order. */
  get games() {
    return [...this.#gamesByIndex.values()].sort((a, b) => a.index - b.index);
  }

  /**
   * Builds the body of a request to `/report` for the games so far.
   * @param {Schemas["ReportOutput"]} output
   */
  reportRequest(output) {
    const { request, players, unnamed, pairings, excluded, absent, withdrawn } = this.progress;
    const { seed, format, games_per_pair, stages, opening_list } = request;
    const contest = { seed, format, games_per_pair, stages, opening_list, players, unnamed, pairings };
    return bodyWithGames({ output, ...contest, excluded, absent, withdrawn }, "games", this.games);
  }

  /**
   * Plays the games that are left, and yields the stream's lines after applying them. Nothing changes unless
   * the service accepts the request.
   * @param {Bot[]} bots
   * @param {Ruling} ruling
   * @param {AbortSignal} signal
   */
  async *play(bots, ruling, signal) {
    const { game, request, pairings } = this.progress;
    // A new ruling on a bot replaces any earlier one.
    const ruledOn = Object.values(ruling);
    const unaffected = (/** @type {string[]} */ names) => names.filter((name) => !ruledOn.includes(name));
    const withdraw = unaffected(this.progress.withdrawn).concat(ruling.withdraw ?? []);
    const same = unaffected(this.progress.same).concat(ruling.same ?? []);
    const rerun = ruling.rerun ? [ruling.rerun] : [];

    const fields = {
      ...request,
      bots,
      withdraw,
      same,
      rerun,
      pairings: pairings.length ? pairings : null,
      live: true,
    };
    let hasEnded = false;
    for await (const lines of streamTournament(game, bodyWithGames(fields, "finished", this.games), signal)) {
      for (const line of lines) {
        if (line.type === "start") this.#begin(bots, { withdrawn: withdraw, same }, ruling.rerun);
        hasEnded ||= line.type === "end";
        this.#apply(line);
      }
      if (lines.some(({ type }) => type !== "move" && type !== "ping")) this.#save();
      yield lines;

      for (const line of lines) if (line.type === "error") throw new ProblemError(line.problem);
    }
    if (!hasEnded) throw new Error("The tournament was cut off. Resume it to play the rest.");
  }

  /**
   * Records that the service has accepted a request to play, and deletes the games of any bot that is rerun.
   * @param {Bot[]} bots
   * @param {Pick<Progress, "withdrawn" | "same">} rulings
   * @param {string} [rerun] It names the bot that is rerun.
   */
  #begin(bots, rulings, rerun) {
    const { id } = this.progress;
    this.#update({
      ...splitOffSecrets(id, bots),
      ...rulings,
      isFinished: false,
      excluded: [],
      absent: [],
      notices: [],
    });

    const discarded = this.games.filter(({ black, white }) => black === rerun || white === rerun);
    for (const { index } of discarded) this.#gamesByIndex.delete(index);
    transact(["games"], "readwrite", (games) => discarded.forEach(({ index }) => games.delete([id, index])));
  }

  /** @param {StreamLine} line */
  #apply(line) {
    const { progress } = this;
    switch (line.type) {
      case "start": {
        const { players, games, stages, opening_list } = line;
        const request = { ...progress.request, stages, opening_list };
        return this.#update({ players, unnamed: progress.unnamed ?? line.unnamed, total: games, request });
      }
      case "stage": {
        const others = progress.pairings.filter(({ stage }) => stage !== line.stage);
        return this.#update({ pairings: [...others, ...line.pairings].sort((a, b) => a.stage - b.stage) });
      }
      case "excluded":
      case "absent":
        return progress[line.type].push(line.bot);
      case "game":
        return this.#addGame(line.game);
      case "end": {
        const { games, pairings = [], excluded, absent = [], notices = [], interrupted } = line.report;
        // The report changes saved games only when a bot has moved, by recording its new URL in them.
        if (progress.same.length > 0) games.forEach((game) => this.#addGame(game));
        const total = interrupted ? progress.total : games.length;
        return this.#update({ pairings, excluded, absent, notices, total, isFinished: !interrupted });
      }
    }
  }

  /** @param {TournamentGame} game */
  #addGame(game) {
    const { index = 0, stage = 0, black, white, result, fault } = game;
    const saved = {
      run: this.progress.id,
      index,
      stage,
      black,
      white,
      result,
      fault,
      json: JSON.stringify(game),
    };
    this.#gamesByIndex.set(index, saved);
    this.#unsaved.push(saved);
  }

  /** @param {Partial<Progress>} change */
  #update(change) {
    Object.assign(this.progress, change);
  }

  #save() {
    const { players, isFinished } = this.progress;
    const sizes = `${formatCount(players.length, "bot")}, ${formatCount(this.#gamesByIndex.size, "game")}`;
    this.#update({ summary: isFinished ? sizes : `${sizes}, unfinished`, updated: Date.now() });

    const unsaved = this.#unsaved.splice(0);
    transact(["runs", "games"], "readwrite", (runs, games) => {
      runs.put(this.progress);
      for (const game of unsaved) games.put(game);
    });
  }
}

/**
 * Builds a JSON body from `fields`, which must not be empty, and a list of games under the key `name`. The
 * games' text is spliced in, so that it need not be parsed again.
 * @param {object} fields
 * @param {string} name
 * @param {SavedGame[]} games
 */
export function bodyWithGames(fields, name, games) {
  const list = games.map(({ json }) => json).join(",");
  return new Blob([JSON.stringify(fields).slice(0, -1), `,"${name}":[`, list, "]}"]);
}
