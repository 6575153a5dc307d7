// Everything that the arena shows of a tournament, apart from the live boards.

import { runAction } from "../shared/alert.js";
import { button, byId, disc, download, html, span } from "../shared/dom.js";
import { describeResult, spaced } from "../shared/words.js";
import { showExclusion, showGame } from "./detail.js";
import { crossTable, ratingsTable, standingsCsv, tally, tallyTable } from "./tables.js";

const GAMES_PER_PAGE = 200;

export class Results {
  #run;
  #settings;
  #onlyFaults = byId("arena-faults", HTMLInputElement);
  #maxListed = GAMES_PER_PAGE;
  /** @type {WeakMap<TournamentGame, HTMLElement>} */
  #rows = new WeakMap();
  #showMore = button(() => this.#listMore(), "Show more");

  /**
   * @param {import("./run.js").Run} run
   * @param {Settings} settings those of its games
   */
  constructor(run, settings) {
    this.#run = run;
    this.#settings = settings;

    this.#onlyFaults.onchange = () => this.#listGames();
    byId("arena-csv").onclick = () => download(`${this.#game}-standings.csv`, standingsCsv(this.#standings));
    byId("arena-json").onclick = () => download(`${this.#game}-tournament.json`, JSON.stringify(run.report));

    byId("arena-empty").hidden = true;
    byId("arena-run").hidden = false;
  }

  /** @param {boolean} isRunning */
  show(isRunning) {
    this.#showProgress(isRunning);
    this.#showTables();
    this.#listGames();
  }

  get #game() {
    return this.#run.progress.game;
  }

  get #standings() {
    const { report, players } = this.#run.progress;
    return report?.standings ?? tally(players, this.#run.games);
  }

  /** @param {boolean} isRunning */
  #showProgress(isRunning) {
    const { games, isFullySaved } = this.#run;
    const { total, report } = this.#run.progress;

    let status = isRunning ? "Playing…" : "Stopped";
    if (report) status = "Finished";
    byId("arena-status").textContent = status;
    byId("arena-stop").hidden = status !== "Playing…";
    byId("arena-live").hidden = status !== "Playing…";
    byId("arena-resume").hidden = status !== "Stopped";

    const warning = isFullySaved ? "" : ". The tab is full: a reload will lose the latest ones";
    byId("arena-count").textContent = `${games.length} of ${total} games${warning}`;
    const bar = byId("arena-progress", HTMLProgressElement);
    bar.max = total || 1;
    bar.value = games.length;
  }

  #showTables() {
    const { report } = this.#run.progress;
    const standings = this.#standings;
    const names = standings.map(({ name }) => name);
    const exclusions = (report?.excluded ?? []).map((excluded) => this.#exclusionRow(excluded));

    byId("arena-standings").replaceChildren(report ? ratingsTable(report.standings) : tallyTable(standings));
    byId("arena-cross").replaceChildren(crossTable(names, this.#run.games));
    byId("arena-excluded").replaceChildren(...exclusions);
  }

  /** @param {Schemas["Excluded"]} excluded */
  #exclusionRow(excluded) {
    return button(
      () => runAction(() => showExclusion(this.#game, excluded)),
      span("name", `${excluded.name} was left out`),
      span("bad", spaced(excluded.fault.code)),
    );
  }

  #listMore() {
    this.#maxListed += GAMES_PER_PAGE;
    this.#listGames();
  }

  #listGames() {
    const games = this.#run.games.filter(({ fault }) => fault || !this.#onlyFaults.checked);
    const rows = games.slice(0, this.#maxListed).map((game) => this.#gameRow(game));
    if (games.length > rows.length) rows.push(this.#showMore);
    reconcileChildren(byId("arena-list"), rows);
  }

  /**
   * Always the same element for the same game.
   * @param {TournamentGame} played
   */
  #gameRow(played) {
    const cached = this.#rows.get(played);
    if (cached) return cached;

    const { index = 0, result, fault } = played;
    const row = button(
      () => runAction(() => showGame(this.#game, this.#settings, played)),
      span("number", `${index + 1}`),
      entrant(played, "black"),
      entrant(played, "white"),
      fault ? span("bad", `Forfeit: ${spaced(fault.code)}`) : span("note", describeResult(result)),
    );
    this.#rows.set(played, row);
    return row;
  }
}

/**
 * One player of a game, in bold if it won.
 * @param {TournamentGame} played
 * @param {Side} side
 */
function entrant(played, side) {
  const tag = played.result.winner === side ? "b" : "span";
  return span("entrant", disc(side), html(tag, { className: "name" }, played[side]));
}

/**
 * As `replaceChildren`, but a child that stays is not touched, and so keeps the keyboard's focus.
 * @param {HTMLElement} parent
 * @param {Element[]} wanted
 */
function reconcileChildren(parent, wanted) {
  for (const child of [...parent.children]) {
    if (!wanted.includes(child)) child.remove();
  }
  for (const [index, child] of wanted.entries()) {
    const occupant = parent.children.item(index);
    if (occupant !== child) parent.insertBefore(child, occupant);
  }
}
