// This module plays one tournament through the service, and saves its journal in the browser as it grows, so
// that a reload loses only the games in progress.

import { ProblemError, streamTournament } from "../shared/api.js";
import { randomId } from "../shared/random.js";
import { get, getAll, transact } from "../shared/store.js";
import { formatCount } from "../shared/words.js";
import { Journal, LINES_PER_BLOCK, entriesOf } from "./journal.js";
import { isOldRun, migrate } from "./migration.js";
import { splitOffSecrets } from "./secrets.js";

/**
 * A run is what the page knows of a tournament besides its journal. It is saved as it is in the `runs` store,
 * so its fields cannot be renamed.
 * @typedef {object} RunFields
 * @property {string} game It names the game type.
 * @property {Omit<Schemas["TournamentRequest"], "bots">} request It has the format, settings and clock.
 * @property {Bot[]} bots They are in the order of the journal's `players`, without secrets; see secrets.js.
 * @property {number[]} secretive It holds the indices of the bots that had secrets.
 * @property {boolean} isFinished It says whether the latest stream ended with no game left to play.
 * @property {string[]} notices They are that stream's, and some of them are in no report of the journal.
 * @property {string[]} [same] It names the bots that release 0.1.0 was told had only moved. Only the service
 *   can write that ruling's line, so the next request asks for it.
 *
 * @typedef {SavedEntry & RunFields} Run
 */

/**
 * An organiser's ruling names one bot, with the action to take: `rerun` plays its games again, `same` keeps
 * them although its URL or version may have changed, and `withdraw` takes it out.
 * @typedef {{action: "rerun" | "same" | "withdraw", name: string}} Ruling
 */

/**
 * Returns the range of keys that a tournament has in the `lines` store or the `games` store.
 * @param {string} id
 * @param {number} [from]
 */
const keysOf = (id, from = 0) => IDBKeyRange.bound([id, from], [id, Infinity]);

export class Tournament {
  journal = new Journal();
  /** Storage has this many of the journal's lines. */
  #savedLength = 0;

  /** @param {Run} run */
  constructor(run) {
    this.run = run;
  }

  /**
   * @param {string} title
   * @param {string} gameName
   * @param {Run["request"]} request
   */
  static create(title, gameName, request) {
    return new Tournament({
      id: randomId(),
      title,
      summary: "",
      updated: 0,
      game: gameName,
      request,
      bots: [],
      secretive: [],
      isFinished: false,
      notices: [],
    });
  }

  /**
   * Returns the saved tournament with this id, or undefined if this browser does not have it. It writes
   * nothing, since another tab may be playing the tournament.
   * @param {string} id
   */
  static async load(id) {
    const [saved, oldGames] =
      (await transact(["runs", "games"], "readonly", (runs, games) => [
        runs.get(id),
        games.getAll(keysOf(id)),
      ])) ?? [];
    if (!saved) return undefined;

    if (isOldRun(saved)) {
      const { run, entries } = migrate(saved, oldGames);
      const tournament = new Tournament(run);
      tournament.journal.append(entries);
      return tournament;
    }

    const tournament = new Tournament(saved);
    await tournament.#readNewLines();
    return tournament;
  }

  /** Appends the stored lines that the journal lacks, a block at a time so that the page stays responsive. */
  async #readNewLines() {
    const { run, journal } = this;
    let block;
    do {
      block = await getAll("lines", keysOf(run.id, journal.length), LINES_PER_BLOCK);
      // Another call may have read some of them meanwhile.
      journal.append(block.filter(({ position }) => position >= journal.length));
      this.#savedLength = journal.length;
    } while (block.length === LINES_PER_BLOCK);
  }

  /** @param {string} id */
  static delete(id) {
    return transact(["runs", "lines", "games"], "readwrite", (runs, lines, games) => {
      runs.delete(id);
      lines.delete(keysOf(id));
      games.delete(keysOf(id));
    });
  }

  /** Returns the bots' names, in the order of the run's `bots`. */
  get players() {
    return this.journal.start?.players ?? [];
  }

  /**
   * Takes in what another tab has done to the tournament, and returns whether there was anything. Before `play`,
   * call it with the lock held.
   */
  async catchUp() {
    const { id, updated } = this.run;
    const stored = await get("runs", id);
    // If the tournament has been deleted, it is saved again from its first line.
    if (!stored) this.#savedLength = 0;
    if (!(stored?.updated > updated)) return false;

    if (this.#savedLength > 0 && this.#savedLength === this.journal.length) {
      await this.#readNewLines();
      if (stored.updated > this.run.updated) this.run = stored;
      return true;
    }
    const saved = await Tournament.load(id);
    if (!saved) return false;
    this.run = saved.run;
    this.journal = saved.journal;
    this.#savedLength = saved.#savedLength;
    return true;
  }

  /**
   * Plays the games that are left, and yields the stream's lines once the journal has them. If the service
   * refuses the request, this throws before it yields, and nothing has changed.
   * @param {Bot[]} bots
   * @param {Ruling | null} ruling It is sent only this once, since the journal remembers it.
   * @param {AbortSignal} signal
   * @returns {AsyncGenerator<StreamLine[]>}
   */
  async *play(bots, ruling, signal) {
    const { run, journal } = this;
    /** @type {Record<Ruling["action"], string[]>} */
    const rulings = {
      rerun: [],
      withdraw: [],
      same: run.same?.filter((name) => name !== ruling?.name) ?? [],
    };
    if (ruling) rulings[ruling.action].push(ruling.name);
    const body = journal.requestWith({ ...run.request, bots, ...rulings, live: true });

    let hasEnded = false;
    let wasCutOff = false;
    let isStorageWorking = true;
    /** @type {number | undefined} */
    let finalCount;
    for await (const received of acceptedStream(run.game, body, signal)) {
      const lines = received.map(({ line }) => line);
      for (const line of lines) {
        if (line.type === "start") {
          Object.assign(run, splitOffSecrets(run.id, bots), { isFinished: false, notices: [] });
          delete run.same;
        } else if (line.type === "end") {
          Object.assign(run, { isFinished: !line.report.interrupted, notices: line.report.notices ?? [] });
          finalCount = line.report.games.length;
          hasEnded = true;
          // Otherwise games are left only because a bot is absent, which the standings explain.
          wasCutOff = line.report.interrupted && !line.report.absent?.length;
        }
      }

      const entries = entriesOf(received);
      journal.append(entries);
      // After a failure, the lines wait for the end, or else every game would write the whole backlog.
      if (hasEnded || (isStorageWorking && entries.length > 0))
        isStorageWorking = await this.#save(finalCount ?? journal.gameCount);
      yield lines;

      for (const line of lines) if (line.type === "error") throw new ProblemError(line.problem);
    }
    if (!hasEnded || wasCutOff)
      throw new Error("The server stopped before the end. Resume the tournament to play the rest.");
  }

  /**
   * Has the service give a bot its warm-up call, as it does before it accepts a ruling, and throws if the bot
   * fails it. No game is played and the journal is not involved, so a run may go on meanwhile.
   * @param {Bot} bot
   * @param {string} name
   */
  async tryBot(bot, name) {
    const { game, request } = this.run;
    const standIn = { name: name === "A" ? "B" : "A", level: 0 };
    const match = { bots: [{ ...bot, name }, standIn], rerun: [name], withdraw: [standIn.name] };
    const body = new Journal().requestWith({ ...request, format: null, stages: null, ...match });

    const controller = new AbortController();
    await acceptedStream(game, body, controller.signal).next();
    controller.abort();
  }

  /**
   * Saves the run and the lines that storage lacks, and returns whether that worked. It is one transaction,
   * so the stored journal never has a gap, and the games of release 0.1.0 go only as their lines arrive.
   * @param {number | undefined} gameCount It is the number of games that count, if the service has told it.
   */
  async #save(gameCount) {
    const { run, journal } = this;
    const bots = formatCount(this.players.length, "bot");
    const sizes = gameCount === undefined ? bots : `${bots}, ${formatCount(gameCount, "game")}`;
    run.summary = run.isFinished ? sizes : `${sizes}, unfinished`;
    run.updated = Math.max(Date.now(), run.updated + 1);

    const from = this.#savedLength;
    const entries = journal.entriesFrom(from);
    const key = await transact(["runs", "lines", "games"], "readwrite", (runs, lines, games) => {
      if (from === 0) games.delete(keysOf(run.id));
      // Unlike `put`, `add` never overwrites.
      entries.forEach(({ text, outline }, at) =>
        lines.add({ run: run.id, position: from + at, text, outline }),
      );
      return runs.put(run);
    });
    if (key !== undefined) this.#savedLength = from + entries.length;
    return key !== undefined;
  }
}

/**
 * Yields a tournament's stream from the batch that has its `start` line, which shows that the service has
 * accepted the request. A stream that has none is a refusal, which is thrown.
 * @param {string} gameName
 * @param {Blob} body
 * @param {AbortSignal} signal
 */
async function* acceptedStream(gameName, body, signal) {
  let isAccepted = false;
  for await (const received of streamTournament(gameName, body, signal)) {
    for (const { line } of received) {
      isAccepted ||= line.type === "start";
      if (line.type === "error" && !isAccepted) throw new ProblemError(line.problem);
    }
    if (isAccepted) yield received;
  }
  if (!isAccepted) throw new Error("The server broke off before it began, so nothing has changed.");
}
