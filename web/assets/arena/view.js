// Arena: checking bots, and running tournaments between them.

import { attempt, report } from "../shared/alert.js";
import { randomSeed } from "../shared/api.js";
import { byId, html } from "../shared/dom.js";
import { Latest } from "../shared/latest.js";
import { GameChooser, kindNamed, settingsOf } from "../shared/settings.js";
import { recall, remember } from "../shared/tab.js";
import { checkBot, readBots } from "./bots.js";
import { LiveBoards } from "./live.js";
import { Results } from "./results.js";
import { Run } from "./run.js";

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
  #checking = new Latest();
  #playing = new Latest();
  /** @type {Run | undefined} */
  #run;

  /** @param {Catalog} catalog */
  constructor(catalog) {
    this.#catalog = catalog;
    const setup = byId("arena-setup", HTMLFormElement);
    this.#chooser = new GameChooser(setup, byId("arena-game"), catalog);
    for (const [name, field] of Object.entries(this.#fields)) {
      field.value = recall(`arena.${name}`) ?? field.value;
      field.oninput = () => remember(`arena.${name}`, field.value);
    }
    setup.onsubmit = (event) => {
      event.preventDefault();
      attempt(() => this.#play(Run.of(this.#chooser.kind.name, this.#request)));
    };
    byId("arena-check").onclick = () => attempt(() => this.#check());
    byId("arena-resume").onclick = () => attempt(() => this.#run && this.#play(this.#run));
    byId("arena-stop").onclick = () => {
      this.#run?.stop();
      this.#playing.cancel();
    };
  }

  async open() {
    if (this.#run) return;
    const run = (this.#run = Run.recall());
    if (!run) return;
    const { game, request, isStopped } = run.progress;
    this.#chooser.show(kindNamed(this.#catalog, game), settingsOf(request));
    new Results(run).show(false);
    if (!isStopped && !run.progress.report) this.#play(run).catch(report);
  }

  get #request() {
    const { bots, format, games, time } = this.#fields;
    return {
      ...this.#chooser.settings,
      bots: readBots(bots.value),
      format: /** @type {Schemas["Format"]} */ (format.value),
      games_per_pair: games.valueAsNumber,
      time_ms: time.valueAsNumber,
      seed: randomSeed(),
    };
  }

  #check() {
    const [{ bots, time_ms }, signal] = [this.#request, this.#checking.begin()];
    const remote = bots.filter(({ url }) => url);
    if (remote.length === 0) throw new Error("Add a bot’s URL to check. The built-in levels need no check.");
    const findings = remote.map((bot) => checkBot(this.#chooser.kind.name, bot, time_ms, signal));
    byId("arena-checks").replaceChildren(html("h2", {}, "Checks"), ...findings);
    byId("arena-checks").hidden = false;
  }

  /**
   * The last tournament stays on show until the service has accepted this one.
   * @param {Run} run
   */
  async #play(run) {
    const signal = this.#playing.begin();
    const { game, request } = run.progress;
    const live = new LiveBoards(byId("arena-live"), game, settingsOf(request));
    /** @type {Results | undefined} */
    let results;
    let isStale = false;
    const refresh = setInterval(() => {
      if (isStale) results?.show(true);
      isStale = false;
    }, REFRESH_MS);
    try {
      for await (const line of run.play(signal)) {
        if (line.type === "start") {
          this.#run = run;
          results = new Results(run);
          results.show(true);
          byId("arena-status").scrollIntoView({ block: "nearest" });
        }
        if (line.type === "move") live.moved(line);
        if (line.type === "game") live.ended(line.game);
        isStale ||= line.type === "game";
      }
    } finally {
      clearInterval(refresh);
      results?.show(false);
    }
  }
}
