// Everything that the arena shows of a tournament, apart from the live boards.

import { attempt } from "../shared/alert.js";
import { button, byId, disc, download, html, span } from "../shared/dom.js";
import { settingsOf } from "../shared/settings.js";
import { describeResult, spaced } from "../shared/words.js";
import { showExclusion, showGame } from "./detail.js";
import { crossTable, standingsCsv, standingsTable, tally } from "./tables.js";

const PAGE_OF_GAMES = 200;

export class Results {
  #run;
  #onlyFaults = byId("arena-faults", HTMLInputElement);
  #listed = PAGE_OF_GAMES;
  /** @type {WeakMap<TournamentGame, HTMLElement>} Rows stay in place, so that a new game moves no focus. */
  #rows = new WeakMap();
  #more = button(() => this.#listMore(), "Show more");

  /** @param {import("./run.js").Run} run */
  constructor(run) {
    this.#run = run;
    this.#onlyFaults.onchange = () => this.#listGames();
    const { game } = run.progress;
    byId("arena-csv").onclick = () => download(`${game}-standings.csv`, standingsCsv(this.#standings));
    byId("arena-json").onclick = () => {
      const report = { seed: run.progress.request.seed, ...run.progress.report, games: run.games };
      download(`${game}-tournament.json`, JSON.stringify(report));
    };
    byId("arena-empty").hidden = true;
    byId("arena-run").hidden = false;
  }

  get #standings() {
    const { report, players } = this.#run.progress;
    return report?.standings ?? tally(players, this.#run.games);
  }

  /** @param {boolean} isRunning */
  show(isRunning) {
    const { games, isKept, progress } = this.#run;
    const { game, total, report } = progress;
    byId("arena-status").textContent = report ? "Finished" : isRunning ? "Playing…" : "Stopped";
    const warning = isKept ? "" : ". The tab is full: a reload will lose the latest ones";
    byId("arena-count").textContent = `${games.length} of ${total} games${warning}`;
    Object.assign(byId("arena-progress"), { max: total || 1, value: games.length });
    byId("arena-stop").hidden = byId("arena-live").hidden = !isRunning || Boolean(report);
    byId("arena-resume").hidden = isRunning || Boolean(report);

    const standings = this.#standings;
    byId("arena-standings").replaceChildren(standingsTable(standings, report?.standings));
    byId("arena-cross").replaceChildren(
      crossTable(
        standings.map(({ name }) => name),
        games,
      ),
    );
    byId("arena-excluded").replaceChildren(
      ...(report?.excluded ?? []).map((excluded) =>
        button(
          () => attempt(() => showExclusion(game, excluded)),
          span("name", `${excluded.name} was left out`),
          span("bad", spaced(excluded.fault.code)),
        ),
      ),
    );
    this.#listGames();
  }

  #listMore() {
    this.#listed += PAGE_OF_GAMES;
    this.#listGames();
  }

  #listGames() {
    const list = byId("arena-list");
    const games = this.#run.games.filter(({ fault }) => fault || !this.#onlyFaults.checked);
    const rows = games.slice(0, this.#listed).map((game) => this.#rowOf(game));
    if (games.length > rows.length) rows.push(this.#more);
    for (const row of [...list.children]) if (!rows.some((kept) => kept === row)) row.remove();
    rows.forEach((row, at) => list.children[at] === row || list.insertBefore(row, list.children[at] ?? null));
  }

  /** @param {TournamentGame} played */
  #rowOf(played) {
    const { game, request } = this.#run.progress;
    const { index = 0, result, fault } = played;
    const player = (/** @type {Side} */ side) =>
      span(
        "entrant",
        disc(side),
        html(result.winner === side ? "b" : "span", { className: "name" }, played[side]),
      );
    const row =
      this.#rows.get(played) ??
      button(
        () => attempt(() => showGame(game, settingsOf(request), played)),
        span("number", `${index + 1}`),
        player("black"),
        player("white"),
        fault ? span("bad", `Forfeit: ${spaced(fault.code)}`) : span("note", describeResult(result)),
      );
    this.#rows.set(played, row);
    return row;
  }
}
