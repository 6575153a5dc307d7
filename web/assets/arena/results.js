// This module shows a tournament's progress, standings and games, and offers its downloads.

import { call, fetchReportFile } from "../shared/api.js";
import { button, byId, download, note, span } from "../shared/dom.js";
import { LatestTask, sleep } from "../shared/latest.js";
import { ProblemBox, rewordForPage } from "../shared/problems.js";
import { FAULT_WORDS } from "../shared/words.js";
import { showFailedWarmUp, showGame } from "./detail.js";
import { GameList, reconcileChildren } from "./games.js";
import { stageColumns } from "./stages.js";
import { crossTable, standingsTable } from "./standings.js";

/** @typedef {import("./tournament.js").Tournament} Tournament */
/** @typedef {"Calling the bots…" | "Playing…" | "Playing in another tab" | "Stopped" | "Finished"} Status */

/** Refreshes are at least this far apart, because games can end far faster than they can be listed. */
const MIN_REFRESH_PAUSE_MS = 250;
/**
 * The service ranks all games afresh each time, so a refresh is followed by a pause this many times as long.
 */
const RANKING_PAUSE_FACTOR = 4;
/** Beyond this many bots, a cross-table is too large to read. */
const MAX_CROSS_TABLE_BOTS = 40;

/**
 * This maps each download button's name to the `output` that it asks `/report` for.
 * @type {Record<string, Schemas["ReportOutput"]>}
 */
const DOWNLOADS = { standings: "csv", games: "export", report: "report" };

export class Results {
  #gameList;
  #standingsProblem = new ProblemBox(byId("arena-standings-problem"));
  #downloadProblem = new ProblemBox(byId("arena-download-problem"));
  #gameProblem = new ProblemBox(byId("arena-game-problem"));
  #task = new LatestTask();
  /** @type {Map<string, HTMLElement>} */
  #warmUpRows = new Map();
  /** @type {Tournament | undefined} */
  #tournament;
  /** This counts the changes to the tournament, so that a refresh can be skipped when there are none. */
  #version = 0;
  /** @type {Status} */
  #status = "Stopped";
  /**
   * The latest standings gave this total, if the format has a fixed one.
   * @type {number | undefined}
   */
  #scheduledGames;

  /** @param {Catalog} catalog */
  constructor(catalog) {
    this.#gameList = new GameList((game) =>
      this.#gameProblem.run(() => this.#tournament && showGame(catalog, this.#tournament, game)),
    );
    for (const [name, output] of Object.entries(DOWNLOADS)) {
      byId(`arena-save-${name}`).onclick = () =>
        this.#downloadProblem.run(() => this.#download(name, output));
    }
    byId("arena-save-journal").onclick = () => this.#downloadProblem.run(() => this.#downloadJournal());
  }

  /**
   * Shows a tournament at once, and its standings when the service has ranked its games.
   * @param {Tournament | undefined} tournament
   * @param {Status} status
   */
  show(tournament, status) {
    const signal = this.#task.restart();
    if (tournament !== this.#tournament) {
      for (const part of ["standings", "cross", "stages", "excluded", "notices"])
        byId(`arena-${part}`).replaceChildren();
      this.#warmUpRows.clear();
      this.#scheduledGames = undefined;
      this.#gameList.show([]);
      this.#gameList.markBuiltIn([]);
      for (const problem of [this.#downloadProblem, this.#gameProblem]) problem.clear();
    }
    this.#tournament = tournament;
    byId("arena-empty").hidden = Boolean(tournament);
    byId("arena-run").hidden = !tournament;
    if (!tournament) return;

    byId("arena-title").textContent = tournament.run.title;
    this.showStatus(status);

    const isPlaying = status === "Playing…";
    this.#keepRefreshing(() => this.#showGames(tournament), isPlaying, signal);
    this.#keepRefreshing(
      () => this.#standingsProblem.runWithRetry(() => this.#showStandings(tournament, signal)),
      isPlaying,
      signal,
    );
  }

  /** @param {Status} status */
  showStatus(status) {
    this.#status = status;
    byId("arena-status").textContent = status;
    byId("arena-live").hidden = status !== "Playing…";
    const toggle = byId("arena-toggle", HTMLButtonElement);
    toggle.textContent = status === "Playing…" ? "Stop" : "Resume";
    toggle.disabled = status === "Finished" || status === "Calling the bots…";
  }

  /** Records that the tournament has changed, so that the next refresh shows it. */
  noteChange() {
    this.#version += 1;
  }

  /**
   * Does some work now and, while games are being played, again after each change, but not too often.
   * @param {() => unknown} work
   * @param {boolean} isPlaying
   * @param {AbortSignal} signal
   */
  async #keepRefreshing(work, isPlaying, signal) {
    let shownVersion;
    do {
      const started = performance.now();
      if (shownVersion !== this.#version) {
        shownVersion = this.#version;
        await work();
      }
      await sleep(Math.max(MIN_REFRESH_PAUSE_MS, RANKING_PAUSE_FACTOR * (performance.now() - started)));
    } while (isPlaying && !signal.aborted);
  }

  /** @param {Tournament} tournament */
  #showGames({ run, journal }) {
    const games = journal.listedGames;
    if (!games) {
      byId("arena-count").textContent = "Counting the games…";
      return;
    }
    this.#gameList.show(games);

    // The `start` line cannot foresee a knockout's extra rounds, or which bots will be left out.
    const played = games.length;
    const known = run.isFinished ? played : this.#scheduledGames;
    const scheduled = Math.max(known ?? journal.start?.games ?? 0, played);
    byId("arena-count").textContent = `${played} of ${known === undefined ? "about " : ""}${scheduled} games`;
    Object.assign(byId("arena-progress", HTMLProgressElement), { max: scheduled || 1, value: played });
  }

  /**
   * Returns the row for a bot that failed its warm-up or changed its version. Rows are cached, so that they
   * keep the keyboard's focus.
   * @param {string} gameName
   * @param {Schemas["Excluded"]} bot
   * @param {string} fate
   */
  #warmUpRow(gameName, { name, fault }, fate) {
    const title = `${name} ${fate}`;
    // A change of version has no position to show.
    if (!fault.board) return note(`${title}. ${rewordForPage(fault.detail)}`);

    const key = JSON.stringify([title, fault]);
    const open = () => this.#standingsProblem.run(() => showFailedWarmUp(gameName, title, fault));
    const row =
      this.#warmUpRows.get(key) ?? button(open, span("name", title), span("bad", FAULT_WORDS[fault.code]));
    this.#warmUpRows.set(key, row);
    return row;
  }

  /**
   * @param {Tournament} tournament
   * @param {AbortSignal} signal
   */
  async #showStandings(tournament, signal) {
    const { run, journal } = tournament;
    if (!journal.start) return;
    const { length } = journal;
    const report = await call(run.game, "report", journal.requestWith({ output: "standings" }), signal);
    const { standings, excluded, absent = [], withdrawn = [], notices = [], built_in = [] } = report;
    const hasStages = report.format === "swiss" || report.format === "knockout";
    const hasCrossTable = !hasStages && standings.length <= MAX_CROSS_TABLE_BOTS;

    journal.noteRanking(length, report.game_lines ?? []);
    this.#scheduledGames = report.scheduled_games;
    this.#gameList.markBuiltIn(built_in);
    this.#showGames(tournament);
    byId("arena-standings").replaceChildren(standingsTable(standings), note(report.legend ?? ""));
    reconcileChildren(byId("arena-excluded"), [
      ...excluded.map((bot) => this.#warmUpRow(run.game, bot, "was left out")),
      ...absent.map((bot) => this.#warmUpRow(run.game, bot, "is absent, with games still to play")),
      ...withdrawn.map((name) => note(`${name} has withdrawn.`)),
    ]);
    byId("arena-notices").replaceChildren(
      ...[...new Set([...notices, ...run.notices])].map((notice) => note(rewordForPage(notice))),
    );
    byId("arena-cross-card").hidden = !hasCrossTable;
    byId("arena-cross").replaceChildren(hasCrossTable ? crossTable(report) : "");
    byId("arena-stages-card").hidden = !hasStages;
    byId("arena-stages-title").textContent = report.format === "knockout" ? "Bracket" : "Stages";
    byId("arena-stages").className = `stages ${report.format}`;
    byId("arena-stages").replaceChildren(...stageColumns(report));
  }

  /**
   * @param {string} name
   * @param {Schemas["ReportOutput"]} output
   */
  async #download(name, output) {
    const { run, journal } = await this.#latest();
    const { extension = "json", content } = await fetchReportFile(run.game, journal.requestWith({ output }));
    download(`${run.game}-${name}.${extension}`, content);
  }

  async #downloadJournal() {
    const { run, journal } = await this.#latest();
    download(`${run.game}-journal.ndjson`, journal.toFile());
  }

  /** Returns the tournament, with all that another tab has added to it. */
  async #latest() {
    const tournament = this.#tournament;
    if (!tournament) throw new Error("No tournament is showing.");
    if (this.#status !== "Playing…") await tournament.catchUp();
    return tournament;
  }
}
