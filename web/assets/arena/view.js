// This is the Arena view, in which the user checks bots and runs tournaments between them.

import { ViewAddress, addressOf, navigate } from "../shared/address.js";
import { isConfirmed } from "../shared/dialogs.js";
import { byId, html, selectOption } from "../shared/dom.js";
import { KeptList } from "../shared/kept.js";
import { LatestTask } from "../shared/latest.js";
import { ProblemBox } from "../shared/problems.js";
import { randomSeed } from "../shared/random.js";
import { GameChooser, findGame } from "../shared/settings.js";
import { load, save } from "../shared/tab.js";
import { checkBots } from "./checks.js";
import { LiveBoards } from "./live.js";
import { lock } from "./lock.js";
import { Results } from "./results.js";
import { Roster, byLine } from "./roster.js";
import { Run } from "./run.js";
import { mendedBots, wholeBots } from "./secrets.js";
import { askToRerun, askToWithdraw } from "./settle.js";

/** The tab stores the id of the tournament that it is playing under this key, so that a reload resumes it. */
const PLAYING_KEY = "arena.playing";

export class ArenaView {
  #chooser;
  #roster = new Roster(() => this.#chooser.game.name);
  #results;
  #address = new ViewAddress("arena");
  #fields = {
    format: byId("arena-format", HTMLSelectElement),
    stages: byId("arena-stage-count", HTMLInputElement),
    games: byId("arena-games", HTMLInputElement),
    time: byId("arena-time", HTMLInputElement),
  };
  #botMenu = byId("arena-bot", HTMLSelectElement);
  #setupProblem = new ProblemBox(byId("arena-setup-problem"));
  #runProblem = new ProblemBox(byId("arena-problem"));
  #botProblem = new ProblemBox(byId("arena-bot-problem"));
  #kept = new KeptList(byId("arena-kept", HTMLDetailsElement), "runs", {
    open: ({ id }) => navigate(addressOf("arena", { tournament: id }), null),
    remove: ({ id }) => this.#delete(id),
  });
  #checkTask = new LatestTask();
  #openTask = new LatestTask();
  /** This promise settles once any tournament that a reload interrupted has been read from storage. */
  #restored;

  /** @type {Run | undefined} */
  #shown;
  /**
   * This tournament is being played. It goes on while another tournament or another view is showing.
   * @type {{run: Run, controller: AbortController} | undefined}
   */
  #playing;

  /** @param {Catalog} catalog */
  constructor(catalog) {
    const setup = byId("arena-setup", HTMLFormElement);
    const saveGame = () =>
      save("arena.game", { name: this.#chooser.game.name, settings: this.#chooser.settings });
    this.#chooser = new GameChooser(setup, byId("arena-game"), catalog, saveGame);
    this.#results = new Results(catalog);

    const chosen = load("arena.game");
    if (chosen) this.#chooser.show(findGame(catalog, chosen.name), chosen.settings);
    for (const [name, field] of Object.entries(this.#fields))
      field.value = load(`arena.${name}`) ?? field.value;
    setup.oninput = () => this.#onInput();
    this.#onInput();

    // Only the button starts a tournament, and not Enter in a field.
    setup.onsubmit = (event) => event.preventDefault();
    byId("arena-start").onclick = () => setup.reportValidity() && this.#setupProblem.run(() => this.#start());
    byId("arena-check").onclick = () => this.#setupProblem.run(() => this.#checkBots());
    byId("arena-toggle").onclick = () => this.#runProblem.run(() => this.#stopOrResume());
    byId("arena-rerun").onclick = () => this.#botProblem.run(() => this.#settle(askToRerun));
    byId("arena-withdraw").onclick = () => this.#botProblem.run(() => this.#settle(askToWithdraw));

    this.#restored = this.#resumeAfterReload();
  }

  /** @param {URLSearchParams} query */
  async open(query) {
    const signal = this.#openTask.restart();
    await this.#restored;
    const id = query.get("tournament") ?? this.#shown?.progress.id;
    if (!id) return;

    const known = [this.#playing?.run, this.#shown].find((run) => run?.progress.id === id);
    const run = known ?? (await Run.load(id));
    signal.throwIfAborted();
    this.#show(run, "replace");
    if (!run)
      throw new Error("This browser does not have that tournament. Each is kept only where it was run.");
  }

  async #resumeAfterReload() {
    const id = load(PLAYING_KEY);
    const run = id && (await Run.load(id));
    const bots = run && wholeBots(run.progress);
    if (!bots || run.progress.isFinished) return;

    this.#shown = run;
    this.#runProblem.run(() => this.#play(run, bots, {}));
  }

  #onInput() {
    for (const [name, field] of Object.entries(this.#fields)) save(`arena.${name}`, field.value);
    this.#fields.stages.disabled = this.#fields.format.value !== "swiss";
  }

  async #checkBots() {
    const roster = await this.#roster.read();
    if (!roster) return;
    const findings = checkBots(
      this.#chooser.game.name,
      roster,
      this.#fields.time.valueAsNumber,
      this.#checkTask.restart(),
    );
    if (findings.length === 0)
      throw new Error("Add a bot’s URL to check. The built-in levels need no check.");

    byId("arena-checks").replaceChildren(html("h2", {}, "Checks"), ...findings);
    byId("arena-checks").hidden = false;
  }

  async #start() {
    const roster = await this.#roster.read();
    if (!roster) return;

    const { game, settings } = this.#chooser;
    const { format, stages, games, time } = this.#fields;
    const run = Run.create(`${game.title}: ${format.selectedOptions[0].text}`, game.name, {
      ...settings,
      format: /** @type {Schemas["Format"]} */ (format.value),
      stages: stages.disabled || !stages.value ? null : stages.valueAsNumber,
      games_per_pair: games.valueAsNumber,
      time_ms: time.valueAsNumber,
      seed: randomSeed(),
    });

    await this.#play(run, roster.bots, {}).catch((error) => {
      const aboutBots = byLine(error, roster);
      if (!aboutBots) throw error;
      this.#roster.problem.show(aboutBots);
    });
  }

  async #stopOrResume() {
    const run = this.#shown;
    if (run && run === this.#playing?.run) this.#stop();
    else if (run) await this.#play(run, await this.#botsOf(run), {});
  }

  /**
   * Asks the organiser about the bot that is chosen in the menu, and plays on with that decision.
   * @param {typeof askToRerun} ask
   */
  async #settle(ask) {
    const run = this.#shown;
    const decision = run && (await ask(run, await this.#botsOf(run), this.#botMenu.selectedIndex));
    if (!decision) return;

    if (run === this.#playing?.run) this.#stop();
    await this.#play(run, decision.bots, decision.settlement);
  }

  /**
   * Returns a tournament's bots with their secrets, which come from the tab or else from the roster in the
   * form.
   * @param {Run} run
   */
  async #botsOf({ progress }) {
    return wholeBots(progress) ?? mendedBots(progress, (await this.#roster.read())?.bots ?? []);
  }

  /** @param {string} id */
  async #delete(id) {
    if (id === this.#playing?.run.progress.id) this.#stop();
    if (id === this.#shown?.progress.id) this.#show(undefined, "replace");
    await Run.delete(id);
  }

  #stop() {
    save(PLAYING_KEY, null);
    this.#playing?.controller.abort();
    this.#playing = undefined;
    this.#show(this.#shown, "replace");
  }

  /**
   * Starts or resumes a tournament. It returns once the service has accepted the request, and throws if the
   * service refuses it. Until then, nothing changes.
   * @param {Run} run
   * @param {Bot[]} bots
   * @param {import("./run.js").Settlement} settlement
   */
  async #play(run, bots, settlement) {
    const consequence = "It is kept, and you can resume it later.";
    if (this.#playing && !(await isConfirmed("Stop the tournament that is playing?", consequence, "Stop it")))
      return;

    const controller = new AbortController();
    const stream = run.play(bots, settlement, controller.signal);
    try {
      await lock(run.progress.id, controller.signal);
      await run.catchUp();
      await stream.next();
    } catch (error) {
      controller.abort();
      throw error;
    }

    this.#playing?.controller.abort();
    this.#playing = { run, controller };
    save(PLAYING_KEY, run.progress.id);
    this.#runProblem.clear();
    this.#show(run, run === this.#shown ? "replace" : "push");
    if (!byId("arena").hidden) byId("arena-status").scrollIntoView({ block: "nearest" });
    this.#follow(run, stream, controller.signal);
  }

  /**
   * Feeds a tournament's stream to the live boards and the results, until it ends or is stopped.
   * @param {Run} run
   * @param {AsyncGenerator<StreamLine[]>} stream
   * @param {AbortSignal} signal
   */
  async #follow(run, stream, signal) {
    const live = new LiveBoards(run.progress.game);
    try {
      for await (const lines of stream) {
        for (const line of lines) {
          if (line.type === "move") live.showMove(line);
          else if (line.type !== "ping") this.#results.noteChange();
          if (line.type === "game") live.showEnd(line.game);
        }
      }
      save(PLAYING_KEY, null);
    } catch (error) {
      // A reload breaks the stream too, so the tab still counts this tournament as playing.
      this.#runProblem.show(error);
    }
    if (signal.aborted) return;
    this.#playing?.controller.abort();
    this.#playing = undefined;
    this.#show(this.#shown, "replace");
  }

  /**
   * @param {Run | undefined} run
   * @param {"push" | "replace"} how
   */
  #show(run, how) {
    if (run !== this.#shown) for (const problem of [this.#runProblem, this.#botProblem]) problem.clear();
    this.#shown = run;
    this.#address.write({ tournament: run?.progress.id }, null, how);

    const rest = run?.progress.isFinished ? "Finished" : "Stopped";
    this.#results.show(run, run && run === this.#playing?.run ? "Playing…" : rest);

    const chosen = this.#botMenu.value;
    this.#botMenu.replaceChildren(...(run?.progress.players ?? []).map((name) => new Option(name, name)));
    selectOption(this.#botMenu, chosen);
    this.#kept.refresh();
  }
}
