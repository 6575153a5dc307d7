// One tournament, kept in the browser so that a reload loses only the games in progress.

import { streamTournament } from "../shared/api.js";
import { randomId } from "../shared/random.js";
import { get, getAll, transact } from "../shared/store.js";
import { counted } from "../shared/words.js";
import { keepSecrets } from "./secrets.js";

/**
 * @typedef {object} ProgressFields
 * @property {string} game
 * @property {Omit<Schemas["TournamentRequest"], "bots">} request it has a seed, so it can be sent again
 * @property {Bot[]} bots without their secrets
 * @property {number[]} secretive the places of those that have some
 * @property {string[]} players
 * @property {string[]} [unnamed]
 * @property {number} total the games to be played
 * @property {boolean} isFinished
 * @property {Schemas["Pairing"][]} pairings
 * @property {Schemas["Excluded"][]} excluded
 * @property {Schemas["Excluded"][]} absent
 * @property {string[]} withdrawn
 * @property {string[]} same bots whose games count although their address has changed
 * @property {string[]} notices those of the last run's report
 *
 * @typedef {Kept & ProgressFields} Progress
 */

/**
 * What the list of games shows of one, with the whole of it as text. Thousands of parsed games would slow the page.
 * @typedef {Pick<TournamentGame, "black" | "white" | "result" | "fault">
 *   & {run: string, index: number, stage: number, json: string}} StoredGame
 */

/** @typedef {{rerun?: string, same?: string, withdraw?: string}} Settlement what to do about one bot */

/** @param {string} id */
const gamesOf = (id) => IDBKeyRange.bound([id, 0], [id, Infinity]);

export class Run {
  /** @type {Map<number, StoredGame>} */
  #gamesByIndex = new Map();
  /** @type {StoredGame[]} Those that storage does not have yet. */
  #unsaved = [];

  /** @param {Progress} progress */
  constructor(progress) {
    this.progress = progress;
  }

  /**
   * @param {string} title
   * @param {string} game
   * @param {Progress["request"]} request
   */
  static create(title, game, request) {
    const lists = { bots: [], secretive: [], players: [], pairings: [], excluded: [], absent: [] };
    const kept = { id: randomId(), title, summary: "", updated: 0 };
    return new Run({
      ...kept,
      game,
      request,
      total: 0,
      isFinished: false,
      ...lists,
      withdrawn: [],
      same: [],
      notices: [],
    });
  }

  /** @param {string} id */
  static async load(id) {
    const [progress, games] = await Promise.all([get("runs", id), getAll("games", gamesOf(id))]);
    if (!progress) return undefined;

    const run = new Run(progress);
    for (const game of games) run.#gamesByIndex.set(game.index, game);
    return run;
  }

  /** @param {string} id */
  static delete(id) {
    return transact(["runs", "games"], "readwrite", (runs, games) => {
      runs.delete(id);
      games.delete(gamesOf(id));
    });
  }

  /** Takes in whatever another tab has played of it meanwhile. */
  async catchUp() {
    const { id, updated } = this.progress;
    const isBehind = (await get("runs", id))?.updated > updated;
    const stored = isBehind && (await Run.load(id));
    if (!stored) return;
    this.progress = stored.progress;
    this.#gamesByIndex = stored.#gamesByIndex;
  }

  /** The finished games, in the schedule's order. */
  get games() {
    return [...this.#gamesByIndex.values()].sort((a, b) => a.index - b.index);
  }

  /**
   * A body for `/report`.
   * @param {Schemas["ReportOutput"]} output
   */
  reportRequest(output) {
    const { request, players, unnamed, pairings, excluded, absent, withdrawn } = this.progress;
    const { seed, format, games_per_pair, stages, opening_list } = request;
    const contest = { seed, format, games_per_pair, stages, opening_list, players, unnamed, pairings };
    return withGames({ output, ...contest, excluded, absent, withdrawn }, "games", this.games);
  }

  /**
   * Plays the games that are left, and yields the stream's lines after applying them. Nothing changes unless
   * the service accepts the request.
   * @param {Bot[]} bots
   * @param {Settlement} settlement
   * @param {AbortSignal} signal
   */
  async *play(bots, settlement, signal) {
    const { game, request, pairings } = this.progress;
    const others = (/** @type {string[]} */ names) =>
      names.filter((name) => !Object.values(settlement).includes(name));
    const withdraw = others(this.progress.withdrawn).concat(settlement.withdraw ?? []);
    const same = others(this.progress.same).concat(settlement.same ?? []);
    const rerun = settlement.rerun ? [settlement.rerun] : [];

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
    for await (const lines of streamTournament(game, withGames(fields, "finished", this.games), signal)) {
      for (const line of lines) {
        if (line.type === "start") this.#begin(bots, { withdrawn: withdraw, same }, settlement.rerun);
        hasEnded ||= line.type === "end";
        this.#apply(line);
      }
      if (lines.some(({ type }) => type !== "move" && type !== "ping")) this.#save();
      yield lines;

      for (const line of lines) if (line.type === "error") throw new Error(line.problem.detail);
    }
    if (!hasEnded) throw new Error("The tournament was cut off. Resume it to play the rest.");
  }

  /**
   * @param {Bot[]} bots
   * @param {Pick<Progress, "withdrawn" | "same">} settled
   * @param {string} [rerun] the bot whose games are set aside
   */
  #begin(bots, settled, rerun) {
    const { id } = this.progress;
    this.#update({
      ...keepSecrets(id, bots),
      ...settled,
      isFinished: false,
      excluded: [],
      absent: [],
      notices: [],
    });

    const setAside = this.games.filter(({ black, white }) => black === rerun || white === rerun);
    for (const { index } of setAside) this.#gamesByIndex.delete(index);
    transact(["games"], "readwrite", (games) => setAside.forEach(({ index }) => games.delete([id, index])));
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
        // Only then does the report change a game that is stored: it notes the new address.
        if (progress.same.length > 0) games.forEach((game) => this.#addGame(game));
        const total = interrupted ? progress.total : games.length;
        return this.#update({ pairings, excluded, absent, notices, total, isFinished: !interrupted });
      }
    }
  }

  /** @param {TournamentGame} game */
  #addGame(game) {
    const { index = 0, stage = 0, black, white, result, fault } = game;
    const stored = {
      run: this.progress.id,
      index,
      stage,
      black,
      white,
      result,
      fault,
      json: JSON.stringify(game),
    };
    this.#gamesByIndex.set(index, stored);
    this.#unsaved.push(stored);
  }

  /** @param {Partial<Progress>} change */
  #update(change) {
    Object.assign(this.progress, change);
  }

  #save() {
    const { players, isFinished } = this.progress;
    const sizes = `${counted(players.length, "bot")}, ${counted(this.#gamesByIndex.size, "game")}`;
    this.#update({ summary: isFinished ? sizes : `${sizes}, unfinished`, updated: Date.now() });

    const unsaved = this.#unsaved.splice(0);
    transact(["runs", "games"], "readwrite", (runs, games) => {
      runs.put(this.progress);
      for (const game of unsaved) games.put(game);
    });
  }
}

/**
 * A JSON body with a list of games in it, whose text is not parsed again.
 * @param {object} fields at least one
 * @param {string} name the list's
 * @param {StoredGame[]} games
 */
export function withGames(fields, name, games) {
  const list = games.map(({ json }) => json).join(",");
  return new Blob([JSON.stringify(fields).slice(0, -1), `,"${name}":[`, list, "]}"]);
}
