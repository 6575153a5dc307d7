// This is the Arena view, in which the user checks bots and runs tournaments between them.

import { ViewAddress, addressOf, navigate } from "../shared/address.js";
import { isConfirmed } from "../shared/dialogs.js";
import { byId, html, selectOption } from "../shared/dom.js";
import { LatestTask, sleep } from "../shared/latest.js";
import { ProblemBox } from "../shared/problems.js";
import { SavedList } from "../shared/saved.js";
import { GameChooser, findGameType } from "../shared/settings.js";
import { loadFromTab, saveInTab } from "../shared/tab.js";
import { checkBots } from "./checks.js";
import { LiveBoards } from "./live.js";
import { isLocked, lockTournament } from "./lock.js";
import { Results } from "./results.js";
import { RosterInput, rewordBotsError } from "./roster.js";
import { askToRerun, askToWithdraw, rewordRefusal } from "./rulings.js";
import { botsWithSecrets, restoreSecrets } from "./secrets.js";
import { Tournament } from "./tournament.js";

/** The tab stores the id of the tournament that it is playing under this key, so that a reload resumes it. */
const PLAYING_KEY = "arena.playing";
/** A tournament that this tab is not playing is checked this often for what another tab has done to it. */
const FOLLOW_MS = 1000;

export class ArenaView {
  #chooser;
  #roster = new RosterInput(() => this.#chooser.gameType.name);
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
  #tournamentProblem = new ProblemBox(byId("arena-problem"));
  #botProblem = new ProblemBox(byId("arena-bot-problem"));
  #savedList = new SavedList(byId("arena-kept", HTMLDetailsElement), "runs", {
    open: ({ id }) => navigate(addressOf("arena", { tournament: id }), null),
    remove: ({ id }) => this.#setupProblem.run(() => this.#delete(id)),
  });
  #checkTask = new LatestTask();
  #openTask = new LatestTask();
  /** This promise settles once any tournament that a reload interrupted has been read from storage. */
  #restoring;

  /** @type {Tournament | undefined} */
  #shown;
  /**
   * This tournament is being played. It goes on while another tournament or another view is showing.
   * @type {{tournament: Tournament, controller: AbortController} | undefined}
   */
  #playing;
  /**
   * The service is calling this tournament's bots, before it begins to play.
   * @type {Tournament | undefined}
   */
  #starting;
  #isPlayedElsewhere = false;

  /** @param {Catalog} catalog */
  constructor(catalog) {
    const setup = byId("arena-setup", HTMLFormElement);
    const saveGame = () =>
      saveInTab("arena.game", { name: this.#chooser.gameType.name, settings: this.#chooser.settings });
    this.#chooser = new GameChooser(setup, byId("arena-game"), catalog, saveGame);
    this.#results = new Results(catalog);

    const chosen = loadFromTab("arena.game");
    if (chosen) this.#chooser.show(findGameType(catalog, chosen.name), chosen.settings);
    for (const [name, field] of Object.entries(this.#fields))
      field.value = loadFromTab(`arena.${name}`) ?? field.value;
    setup.oninput = () => this.#onInput();
    this.#onInput();

    // Only the button starts a tournament, and not Enter in a field.
    setup.onsubmit = (event) => event.preventDefault();
    byId("arena-start").onclick = () => setup.reportValidity() && this.#setupProblem.run(() => this.#start());
    byId("arena-check").onclick = () => this.#setupProblem.run(() => this.#checkBots());
    byId("arena-toggle").onclick = () => this.#tournamentProblem.run(() => this.#stopOrResume());
    byId("arena-rerun").onclick = () => this.#botProblem.run(() => this.#askForRuling(askToRerun));
    byId("arena-withdraw").onclick = () => this.#botProblem.run(() => this.#askForRuling(askToWithdraw));

    this.#restoring = this.#resumeAfterReload();
    this.#roster.restore();
    this.#keepFollowing();
  }

  /** @param {URLSearchParams} query */
  async open(query) {
    const signal = this.#openTask.restart();
    await this.#restoring;
    const id = query.get("tournament") ?? this.#shown?.run.id;
    if (!id) return;

    const inMemory = [this.#playing?.tournament, this.#shown].find((other) => other?.run.id === id);
    const tournament = inMemory ?? (await Tournament.load(id));
    signal.throwIfAborted();
    this.#show(tournament, "replace");
    this.#followOtherTabs();
    if (!tournament)
      throw new Error("This browser does not have that tournament. Each is kept only where it was run.");
  }

  async #resumeAfterReload() {
    const id = loadFromTab(PLAYING_KEY);
    const tournament = id && (await Tournament.load(id));
    const bots = tournament && botsWithSecrets(tournament.run);
    if (!bots || tournament.run.isFinished) return;

    this.#shown = this.#starting = tournament;
    this.#tournamentProblem.run(() => this.#play(tournament, bots, null));
  }

  async #keepFollowing() {
    while (true) {
      await sleep(FOLLOW_MS);
      if (!byId("arena").hidden) await this.#followOtherTabs();
    }
  }

  /** Shows what another tab has done to the tournament that is showing, and whether that tab is playing it. */
  async #followOtherTabs() {
    const tournament = this.#shown;
    const isIdleHere = () =>
      tournament === this.#shown && ![this.#playing?.tournament, this.#starting].includes(tournament);
    if (!tournament || !isIdleHere()) return;

    const isPlayedElsewhere = await isLocked(tournament.run.id);
    const hasChanged = isIdleHere() && (await tournament.catchUp());
    if (!isIdleHere() || (!hasChanged && isPlayedElsewhere === this.#isPlayedElsewhere)) return;
    this.#isPlayedElsewhere = isPlayedElsewhere;
    this.#show(tournament, "replace");
  }

  #onInput() {
    for (const [name, field] of Object.entries(this.#fields)) saveInTab(`arena.${name}`, field.value);
    this.#fields.stages.disabled = this.#fields.format.value !== "swiss";
  }

  async #checkBots() {
    const roster = await this.#roster.read();
    if (!roster) return;
    const findings = checkBots(
      this.#chooser.gameType.name,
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

    const { gameType, settings } = this.#chooser;
    const { format, stages, games, time } = this.#fields;
    const tournament = Tournament.create(
      `${gameType.title}: ${format.selectedOptions[0].text}`,
      gameType.name,
      {
        ...settings,
        format: /** @type {Schemas["Format"]} */ (format.value),
        stages: stages.disabled || !stages.value ? null : stages.valueAsNumber,
        games_per_pair: games.valueAsNumber,
        time_ms: time.valueAsNumber,
      },
    );

    await this.#play(tournament, roster.bots, null).catch((error) => {
      const aboutBots = rewordBotsError(error, roster);
      if (!aboutBots) throw error;
      this.#roster.problem.show(aboutBots);
    });
  }

  async #stopOrResume() {
    const tournament = this.#shown;
    if (tournament && tournament === this.#playing?.tournament) this.#stop();
    else if (tournament) await this.#play(tournament, await this.#botsOf(tournament), null);
  }

  /**
   * Asks the organiser about the bot that is chosen in the menu, and plays on with that ruling.
   * @param {typeof askToRerun} ask
   */
  async #askForRuling(ask) {
    const tournament = this.#shown;
    if (!tournament) return;
    const bots = await this.#botsOf(tournament);
    const decision = await ask(tournament, bots, this.#botMenu.selectedIndex);
    if (!decision) return;

    // A bot's warm-up call can take a minute, and a second ruling must not overtake this one.
    const buttons = ["arena-rerun", "arena-withdraw"].map((id) => byId(id, HTMLButtonElement));
    for (const button of buttons) button.disabled = true;
    const { action, name } = decision.ruling;
    byId("arena-bot-status").textContent = action === "withdraw" ? "" : `Calling ${name}…`;
    try {
      await this.#carryOut(tournament, bots, decision);
    } catch (error) {
      throw rewordRefusal(error, name);
    } finally {
      for (const button of buttons) button.disabled = false;
      byId("arena-bot-status").textContent = "";
    }
  }

  /**
   * Plays on with a ruling. A journal has one writer at a time, so a run has to stop for it, and the bot is
   * tried first. If the service refuses the ruling all the same, the run goes on as it was.
   * @param {Tournament} tournament
   * @param {Bot[]} formerBots
   * @param {import("./rulings.js").Decision} decision
   */
  async #carryOut(tournament, formerBots, { bots, ruling }) {
    const isPlaying = () => tournament === this.#playing?.tournament;
    if (isPlaying() && ruling.action !== "withdraw")
      await tournament.tryBot(bots[tournament.players.indexOf(ruling.name)], ruling.name);
    if (!isPlaying()) return this.#play(tournament, bots, ruling);

    this.#stop();
    try {
      await this.#play(tournament, bots, ruling);
    } catch (error) {
      await this.#tournamentProblem.run(() => this.#play(tournament, formerBots, null));
      throw error;
    }
  }

  /**
   * Returns a tournament's bots with their secrets, which come from the tab or else from the roster in the
   * form.
   * @param {Tournament} tournament
   */
  async #botsOf(tournament) {
    return (
      botsWithSecrets(tournament.run) ?? restoreSecrets(tournament, (await this.#roster.read())?.bots ?? [])
    );
  }

  /** @param {string} id */
  async #delete(id) {
    if (id === this.#playing?.tournament.run.id) this.#stop();
    // A tab that went on appending would leave a journal without its first lines.
    const controller = new AbortController();
    await lockTournament(id, controller.signal);
    if (id === this.#shown?.run.id) this.#show(undefined, "replace");
    await Tournament.delete(id).finally(() => controller.abort());
  }

  #stop() {
    saveInTab(PLAYING_KEY, null);
    this.#playing?.controller.abort();
    this.#playing = undefined;
    this.#show(this.#shown, "replace");
  }

  /**
   * Starts or resumes a tournament. It returns once the service has accepted the request, and throws if the
   * service refuses it. Until then, nothing changes.
   * @param {Tournament} tournament
   * @param {Bot[]} bots
   * @param {import("./tournament.js").Ruling | null} ruling
   */
  async #play(tournament, bots, ruling) {
    const consequence = "It is kept, and you can resume it later.";
    if (this.#playing) {
      const isSure = await isConfirmed("Stop the tournament that is playing?", consequence, "Stop it");
      if (!isSure) return;
    }

    const controller = new AbortController();
    const stream = tournament.play(bots, ruling, controller.signal);
    try {
      await lockTournament(tournament.run.id, controller.signal);
      this.#setStarting(tournament);
      await tournament.catchUp();
      // The generator sends its request only now, and yields once the service has accepted it.
      await stream.next();
    } catch (error) {
      controller.abort();
      this.#setStarting(undefined);
      throw error;
    }

    this.#starting = undefined;
    this.#isPlayedElsewhere = false;
    this.#playing?.controller.abort();
    this.#playing = { tournament, controller };
    saveInTab(PLAYING_KEY, tournament.run.id);
    this.#tournamentProblem.clear();
    this.#show(tournament, tournament === this.#shown ? "replace" : "push");
    if (!byId("arena").hidden) byId("arena-status").scrollIntoView({ block: "nearest" });
    this.#follow(tournament, stream, controller.signal);
  }

  /** @param {Tournament | undefined} tournament */
  #setStarting(tournament) {
    this.#starting = tournament;
    this.#results.showStatus(this.#status);
  }

  /** @returns {import("./results.js").Status} */
  get #status() {
    const tournament = this.#shown;
    if (tournament === this.#playing?.tournament) return "Playing…";
    if (tournament?.run.isFinished) return "Finished";
    if (tournament === this.#starting) return "Calling the bots…";
    return this.#isPlayedElsewhere ? "Playing in another tab" : "Stopped";
  }

  /**
   * Feeds a tournament's stream to the live boards and the results, until it ends or is stopped.
   * @param {Tournament} tournament
   * @param {AsyncGenerator<StreamLine[]>} stream
   * @param {AbortSignal} signal
   */
  async #follow(tournament, stream, signal) {
    const live = new LiveBoards(tournament.run.game);
    try {
      for await (const lines of stream) {
        for (const line of lines) {
          if (line.type === "move") live.showMove(line);
          else if (line.type !== "ping") this.#results.noteChange();
          if (line.type === "game") live.showEnd(line.game);
        }
      }
      saveInTab(PLAYING_KEY, null);
    } catch (error) {
      // A reload breaks the stream too, so the tab still counts this tournament as playing.
      this.#tournamentProblem.show(error);
    }
    if (signal.aborted) return;
    this.#playing?.controller.abort();
    this.#playing = undefined;
    this.#show(this.#shown, "replace");
  }

  /**
   * @param {Tournament | undefined} tournament
   * @param {"push" | "replace"} how
   */
  #show(tournament, how) {
    if (tournament !== this.#shown) {
      for (const problem of [this.#tournamentProblem, this.#botProblem]) problem.clear();
      this.#isPlayedElsewhere = false;
    }
    this.#shown = tournament;
    this.#address.write({ tournament: tournament?.run.id }, null, how);

    this.#results.show(tournament, this.#status);

    const chosen = this.#botMenu.value;
    const players = tournament?.players ?? [];
    this.#botMenu.replaceChildren(...players.map((name) => new Option(name, name)));
    selectOption(this.#botMenu, chosen);
    this.#savedList.refresh();
  }
}
