// Arena: checking bots, and running tournaments between them.

import { runAction, showError } from "../shared/alert.js";
import { randomSeed } from "../shared/api.js";
import { byId, html } from "../shared/dom.js";
import { LatestTask } from "../shared/latest.js";
import { GameChooser, findGame, settingsOf } from "../shared/settings.js";
import { load, save } from "../shared/tab.js";
import { checkBot, parseBots } from "./bots.js";
import { LiveBoards } from "./live.js";
import { Results } from "./results.js";
import { Run } from "./run.js";

/** Games can end far faster than the tables can be drawn, so they are redrawn on a timer. */
const REFRESH_MS = 250;

export class ArenaView {
  #catalog;
  #chooser;
  #fields = {
    bots: byId("arena-bots", HTMLTextAreaElement),
    format: byId("arena-format", HTMLSelectElement),
    games: byId("arena-games", HTMLInputElement),
    time: byId("arena-time", HTMLInputElement),
  };
  #checkTask = new LatestTask();
  #tournamentTask = new LatestTask();
  /** @type {Run | undefined} The tournament that is showing. */
  #run;

  /** @param {Catalog} catalog */
  constructor(catalog) {
    const setup = byId("arena-setup", HTMLFormElement);
    this.#catalog = catalog;
    this.#chooser = new GameChooser(setup, byId("arena-game"), catalog);

    for (const [name, field] of Object.entries(this.#fields)) {
      field.value = load(`arena.${name}`) ?? field.value;
      field.oninput = () => save(`arena.${name}`, field.value);
    }

    setup.onsubmit = (event) => {
      event.preventDefault();
      runAction(() => this.#play(Run.create(this.#chooser.game.name, this.#readForm())));
    };
    byId("arena-check").onclick = () => runAction(() => this.#checkBots());
    byId("arena-resume").onclick = () => runAction(() => this.#run && this.#play(this.#run));
    byId("arena-stop").onclick = () => {
      this.#run?.markStopped();
      this.#tournamentTask.abort();
    };
  }

  /** On the first visit after a reload, brings back the tab's tournament and resumes it. */
  async open() {
    if (this.#run) return;
    this.#run = Run.restore();
    if (!this.#run) return;

    const { game, request, isStopped, report } = this.#run.progress;
    const settings = settingsOf(this.#catalog, request);
    this.#chooser.show(findGame(this.#catalog, game), settings);
    new Results(this.#run, settings).show(false);

    if (!isStopped && !report) this.#play(this.#run).catch(showError);
  }

  #readForm() {
    const { bots, format, games, time } = this.#fields;
    return {
      ...this.#chooser.settings,
      bots: parseBots(bots.value),
      format: /** @type {Schemas["Format"]} */ (format.value),
      games_per_pair: games.valueAsNumber,
      time_ms: time.valueAsNumber,
      seed: randomSeed(),
    };
  }

  #checkBots() {
    const { bots, time_ms } = this.#readForm();
    const signal = this.#checkTask.restart();
    const remote = bots.filter(({ url }) => url);
    if (remote.length === 0) throw new Error("Add a bot’s URL to check. The built-in levels need no check.");

    const findings = remote.map((bot) => checkBot(this.#chooser.game.name, bot, time_ms, signal));
    byId("arena-checks").replaceChildren(html("h2", {}, "Checks"), ...findings);
    byId("arena-checks").hidden = false;
  }

  /**
   * The last tournament stays on show until the service has accepted this one.
   * @param {Run} run
   */
  async #play(run) {
    const signal = this.#tournamentTask.restart();
    const settings = settingsOf(this.#catalog, run.progress.request);
    const live = new LiveBoards(byId("arena-live"), run.progress.game, settings);

    /** @type {Results | undefined} */
    let results;
    let hasNewGames = false;
    const refreshTimer = setInterval(() => {
      if (hasNewGames) results?.show(true);
      hasNewGames = false;
    }, REFRESH_MS);

    try {
      for await (const line of run.play(signal)) {
        if (line.type === "start") {
          this.#run = run;
          results = new Results(run, settings);
          results.show(true);
          byId("arena-status").scrollIntoView({ block: "nearest" });
        } else if (line.type === "move") {
          live.showMove(line);
        } else if (line.type === "game") {
          live.showEnd(line.game);
          hasNewGames = true;
        }
      }
    } finally {
      clearInterval(refreshTimer);
      results?.show(false);
    }
  }
}
