// This is the Play view, in which the user plays a game against an opponent.

import { Board } from "../board/board.js";
import { describeOpinion, shownLine, watchOpinion } from "../review/opinion.js";
import { ReviewPanel } from "../review/panel.js";
import { ViewAddress, addressOf, navigate } from "../shared/address.js";
import { call, fetchPicture } from "../shared/api.js";
import { isConfirmed } from "../shared/dialogs.js";
import { button, byId, html } from "../shared/dom.js";
import { LatestTask, sleep } from "../shared/latest.js";
import { addressFields, compress, hasSecretSeed, loadLinkedGame } from "../shared/links.js";
import { opponentOf, pliesOf, requestFor, withDice } from "../shared/log.js";
import { plyLabel, revealBoard, scrollToEntry, showPlayers } from "../shared/panels.js";
import { ProblemBox } from "../shared/problems.js";
import { SavedList } from "../shared/saved.js";
import { GameChooser, findGameType, settingsOf, withoutDefaults } from "../shared/settings.js";
import { get, onChangeElsewhere, remove } from "../shared/store.js";
import { capitalise, describeResult, describeSetting, formatCount } from "../shared/words.js";
import { explainDispute, hasJustStopped, isMarking, withProposedMarks } from "./counting.js";
import { KeptGame, gameInProgress } from "./kept.js";
import { Opponent } from "./opponent.js";
import { remarkOn, statusOf } from "./prompts.js";

/** @typedef {import("./kept.js").SavedPlay} SavedPlay */

/**
 * This says why a game is being shown: the user has moved or taken a move back, the opponent has moved, or
 * nothing has changed.
 * @typedef {"move" | "undo" | "reply" | "nothing"} Change
 */

/** The opponent takes at least this long, so that the user sees each position. */
const MIN_REPLY_MS = matchMedia("(prefers-reduced-motion)").matches ? 0 : 600;

export class PlayView {
  #catalog;
  #chooser;
  #opponent;
  #review;
  #address = new ViewAddress("play");
  #board = new Board(byId("play-board"), byId("play-choices"));
  #gameProblem = new ProblemBox(byId("play-problem"));
  #setupProblem = new ProblemBox(byId("play-setup-problem"));
  #movesProblem = new ProblemBox(byId("play-moves-problem"));
  /** @type {SavedList<SavedPlay>} */
  #savedList = new SavedList(byId("play-kept", HTMLDetailsElement), "plays", {
    open: openSaved,
    remove: ({ id }) => remove("plays", id),
  });

  /** This task covers a change to the game and the opponent's replies to it. */
  #gameTask = new LatestTask();
  #setupTask = new LatestTask();
  #hintTask = new LatestTask();

  /**
   * This is the game that is showing.
   * @type {State | undefined}
   */
  #state;
  /**
   * These fields put the current game in a link.
   * @type {Record<string, unknown>}
   */
  #fields = {};
  /** It says why the engine disputed the user's marks, if it has just done so. */
  #explanation = "";
  /** These are the form's settings, as JSON, when they are those of the current game. */
  #settingsOfGame = "";
  #kept = new KeptGame();

  /** @param {Catalog} catalog */
  constructor(catalog) {
    const setup = byId("play-setup", HTMLFormElement);
    this.#catalog = catalog;
    this.#chooser = new GameChooser(setup, byId("play-game"), catalog, () => this.#onChoice(setup));
    this.#opponent = new Opponent(catalog, () => this.#onSeatingChange());
    this.#review = new ReviewPanel("play", catalog, {
      onSeek: (plyCount) => navigate(this.#replayAddress(plyCount), null),
    });
    onChangeElsewhere("plays", () => this.#follow());

    setup.onsubmit = (event) => {
      event.preventDefault();
      this.#setupProblem.run(async () => {
        await this.#startChosenGame();
        if (event.submitter) revealBoard("play");
      });
    };
    // Enter would submit the form and so start a new game. Leaving the field just applies the URL.
    byId("play-url").onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      byId("play-board").focus();
    };
    byId("play-typing").onsubmit = (event) => {
      event.preventDefault();
      this.#movesProblem.run(() => this.#playTyped());
    };

    byId("play-undo").onclick = () => this.#changeGame({ undo: this.#undoCount }, "state");
    byId("play-resign").onclick = () => this.#resign();
    byId("play-hint").onclick = () => this.#gameProblem.run(() => this.#hint());
    byId("play-share").onclick = () => this.#movesProblem.run(() => this.#address.copy(byId("play-share")));
  }

  /** @param {URLSearchParams} query */
  async open(query) {
    const isSameGame = () => this.#address.reclaimEntry() || history.state?.id === this.#kept.id;
    if (this.#state && (isSameGame() || query.size === 0)) {
      this.#showPanels(this.#state);
      return this.#follow();
    }

    // Nothing may write to the address until its game has loaded, so that a failure loses no link.
    this.#showNoGame();
    const id = history.state?.id;
    await this.#gameProblem.runWithRetry(() => this.#load(id, query));
    if (!this.#kept.updated && this.#plies.length === 0) await this.#offerGameInProgress();
  }

  /**
   * Shows the saved game with this id, or else the game in an address.
   * @param {string | undefined} id
   * @param {URLSearchParams} linked
   */
  async #load(id, linked) {
    const signal = this.#setupTask.restart();
    /** @type {SavedPlay | undefined} */
    const saved = id ? await get("plays", id) : undefined;
    const query = saved ? new URLSearchParams(saved.address.split("?")[1]) : linked;

    const gameType = findGameType(this.#catalog, query.get("game"));
    const isNew = [...query.keys()].every((name) => ["game", "opponent", "you"].includes(name));
    if (isNew) this.#chooser.show(gameType, {});
    const { state, notice } = isNew
      ? { state: await call(gameType.name, "state", this.#chooser.settings, signal), notice: "" }
      : await loadLinkedGame(this.#catalog, gameType.name, query, signal);
    const settings = await withoutDefaults(gameType, settingsOf(this.#catalog, state), signal);
    signal.throwIfAborted();

    this.#chooser.show(gameType, settings);
    this.#settingsOfGame = JSON.stringify(this.#chooser.settings);
    this.#opponent.newGame(gameType, query);
    this.#kept = new KeptGame(id, saved?.updated);
    byId("play-notice").textContent = notice;
    this.#playOn(state, "nothing");
  }

  /** Catches up, if another tab has changed the game. */
  async #follow() {
    const kept = this.#kept;
    if (!(await kept.isBehind()) || kept !== this.#kept || !this.#state) return;
    this.#gameTask.abort();
    this.#board.lock();
    await this.#gameProblem.runWithRetry(() => this.#load(kept.id, new URLSearchParams()));
  }

  async #offerGameInProgress() {
    const saved = await gameInProgress();
    if (!saved || this.#kept.updated) return;
    byId("play-notice").append(
      button(() => openSaved(saved), `Go on with ${saved.title}, after ${saved.summary}`),
    );
  }

  /**
   * Starts a game when the user chooses another kind, since Back returns to this one. A mere setting waits for
   * the next game if this one is under way.
   * @param {HTMLFormElement} setup
   */
  #onChoice(setup) {
    const isUnderWay = this.#state?.turn && this.#plies.some(({ side }) => !this.#opponent.plays(side));
    if (isUnderWay && this.#state?.game === this.#chooser.gameType.name) this.#showWhatWaits();
    else setup.requestSubmit();
  }

  #showWhatWaits() {
    const hasNewSettings = JSON.stringify(this.#chooser.settings) !== this.#settingsOfGame;
    const isWaiting = hasNewSettings || this.#opponent.hasChangeWaiting;
    byId("play-pending").textContent = isWaiting ? "That change is for the next game." : "";
  }

  /**
   * Starts the game that the form describes. The current game goes on until the service has accepted the new
   * one, and Back returns to it.
   */
  async #startChosenGame() {
    const { gameType, settings } = this.#chooser;
    const state = await call(gameType.name, "state", settings, this.#setupTask.restart());

    this.#opponent.newGame(gameType);
    this.#settingsOfGame = JSON.stringify(settings);
    this.#state = undefined;
    this.#board.lock();
    this.#kept = new KeptGame();
    byId("play-notice").replaceChildren();
    const fields = { game: gameType.name, ...settings, ...this.#opponent.seating };
    this.#address.write(fields, this.#kept.bookmark, "push");
    this.#playOn(state, "nothing");
  }

  #onSeatingChange() {
    const state = this.#state;
    const sideBefore = this.#opponent.seating.you;
    const isActive = Boolean(state?.turn);
    this.#opponent.applyForm({ opponent: isActive, you: isActive && this.#plies.length === 0 });
    this.#showWhatWaits();
    if (!state || !isActive) return;

    if (this.#kept.updated) this.#save(state, this.#fields);
    // The change may come from a click on the board, which takes the focus from the form and must count.
    if (this.#isUsersTurn && this.#opponent.seating.you === sideBefore) this.#showPanels(state);
    else this.#playOn(state, "nothing");
  }

  async #playTyped() {
    const typed = byId("play-typed", HTMLInputElement);
    if (!this.#isUsersTurn) throw new Error("It is not your turn.");

    if (typed.value.trim().toLowerCase() === "resign") {
      await this.#resign();
    } else {
      const isAccepted = await this.#changeGame({ move: typed.value }, "play", this.#movesProblem);
      // A refused move stays in the box, for the user to correct.
      if (!isAccepted) return;
    }
    typed.value = "";
  }

  async #resign() {
    const state = this.#state;
    if (!state?.turn) return;
    const question = this.#opponent.isHotSeat ? `Resign for ${capitalise(state.turn)}?` : "Resign this game?";
    const isSure = await isConfirmed(question, `${capitalise(opponentOf(state.turn))} wins.`, "Resign");
    if (isSure && state === this.#state) this.#changeGame({ move: "resign" }, "play");
  }

  /**
   * Sends the current game to a route with extra fields, such as a move or an undo, and plays on from the
   * reply. It returns whether that worked. After a refusal, it shows the error and resumes the unchanged
   * game.
   * @param {object} fields
   * @param {"play" | "state"} route
   * @param {ProblemBox} problem
   */
  async #changeGame(fields, route, problem = this.#gameProblem) {
    const before = this.#state;
    if (!before) return false;
    const signal = this.#gameTask.restart();
    this.#hintTask.abort();
    this.#board.lock();

    try {
      const after = await call(before.game, route, { ...requestFor(before), ...fields }, signal);
      this.#playOn(after, route === "play" ? "move" : "undo");
      return true;
    } catch (error) {
      if (signal.aborted) return false;
      this.#playOn(before, "nothing");
      problem.show(error);
      return false;
    }
  }

  /**
   * Shows a game, and lets the opponent move for as long as it has the turn.
   * @param {State} state
   * @param {Change} change
   */
  async #playOn(state, change) {
    const signal = this.#gameTask.restart();
    this.#gameProblem.clear();
    this.#movesProblem.clear();
    try {
      while (true) {
        state = await withDice(state, signal);
        const needsMarks = hasJustStopped(state) && !this.#opponent.plays(state.turn) && change !== "undo";
        if (needsMarks) state = await withProposedMarks(state, signal);
        if (!(await this.#show(state, change, signal))) return;
        change = "nothing";

        if (!this.#opponent.plays(state.turn) || this.#opponent.needsUrl) return;
        [state] = await Promise.all([this.#opponent.move(state, signal), sleep(MIN_REPLY_MS)]);
        change = "reply";
      }
    } catch (error) {
      if (signal.aborted) return;
      byId("play-status").textContent = "The game is held up";
      this.#gameProblem.show(error, () => this.#playOn(state, change));
    }
  }

  /**
   * Saves a game and shows it. It fetches everything first, so that the whole view changes at once. It returns
   * false if another tab's change came first.
   * @param {State} state
   * @param {Change} change
   * @param {AbortSignal} signal
   */
  async #show(state, change, signal) {
    const isAgainstEngine = !this.#opponent.isHotSeat && !this.#opponent.isBot;
    const mayExplain = isAgainstEngine && this.#opponent.plays(pliesOf(state).at(-1)?.side);
    const [picture, fields, explanation] = await Promise.all([
      fetchPicture(state.game, requestFor(state), signal),
      addressFields(this.#catalog, state, signal),
      mayExplain ? explainDispute(state, signal) : "",
    ]);
    signal.throwIfAborted();

    // A game is saved from the user's first move, so that merely looking at one adds nothing to the list.
    const isByUser = change === "move" || change === "undo";
    if ((isByUser || (change === "reply" && this.#kept.updated)) && !(await this.#save(state, fields))) {
      if (isByUser)
        byId("play-notice").textContent = "The game had gone on in another tab, so your move was not made.";
      return false;
    }
    signal.throwIfAborted();

    this.#hintTask.abort();
    if (isByUser) byId("play-notice").replaceChildren();
    this.#state = state;
    this.#fields = fields;
    this.#explanation = explanation;

    /** @type {import("../board/board.js").MoveHandlers} */
    const turn = {
      onMove: (move) => this.#changeGame({ move }, "play"),
      fetchPartialMove: (clicked, signal) => fetchPicture(state.game, requestFor(state), signal, { clicked }),
      isMarking: isMarking(state),
    };
    this.#showPanels(state);
    showMoves(state);

    byId("play-ending").hidden = !state.result;
    this.#review.show(state.result ? state : undefined);
    // This comes last, since a click that was waiting makes the next move at once.
    this.#board.show(picture, this.#opponent.bottom, this.#isUsersTurn ? turn : undefined);
    if (state.result && change !== "nothing") revealBoard("play");
    return true;
  }

  /** @param {State} state */
  #showPanels(state) {
    const gameType = findGameType(this.#catalog, state.game);
    showPlayers(byId("play-players"), gameType, state, this.#opponent.playerNames);
    byId("play-setting").textContent = describeSetting(state);
    byId("play-status").textContent = statusOf(state, this.#opponent);
    byId("play-remark").textContent = remarkOn(gameType, state, this.#isUsersTurn, this.#explanation);
    byId("play-review", HTMLAnchorElement).href = this.#replayAddress();
    this.#enableButtons();
    this.#showWhatWaits();
    this.#address.write({ ...this.#fields, ...this.#opponent.seating }, this.#kept.bookmark, "replace");
  }

  #showNoGame() {
    this.#gameTask.abort();
    this.#hintTask.abort();
    this.#state = undefined;
    this.#board.clear();
    this.#review.show(undefined);
    for (const part of ["notice", "players", "setting", "status", "remark", "moves"])
      byId(`play-${part}`).replaceChildren();
    byId("play-ending").hidden = true;
    this.#enableButtons();
  }

  #enableButtons() {
    byId("play-undo", HTMLButtonElement).disabled = this.#undoCount === 0;
    byId("play-hint", HTMLButtonElement).disabled = !this.#isUsersTurn;
    byId("play-resign", HTMLButtonElement).disabled = !this.#isUsersTurn;
    byId("play-share", HTMLButtonElement).disabled = !this.#state;
  }

  /**
   * Saves a game, and returns whether that went ahead. If another tab has changed the game, this one catches up.
   * @param {State} state
   * @param {Record<string, unknown>} linkFields
   */
  async #save(state, linkFields) {
    const { game, result, counts } = state;
    const { playerNames, seating } = this.#opponent;
    const kept = this.#kept;
    // Unlike a link, a saved game keeps the seed of its dice.
    const fields = hasSecretSeed(state) ? { game, log: await compress(requestFor(state)) } : linkFields;

    const isSaved = await kept.save({
      title: `${findGameType(this.#catalog, game).title}: ${playerNames.black} – ${playerNames.white}`,
      summary: result ? describeResult(result, counts) : formatCount(pliesOf(state).length, "move"),
      address: addressOf("play", { ...fields, ...seating }),
    });
    if (isSaved) this.#savedList.refresh();
    else await this.#follow();
    return isSaved;
  }

  /**
   * Returns the address of this game in Replay, after `plyCount` moves or else at its end.
   * @param {number} [plyCount]
   */
  #replayAddress(plyCount) {
    return addressOf("replay", { ...this.#fields, ...this.#opponent.playerNames, move: plyCount });
  }

  async #hint() {
    if (!this.#state) return;
    this.#board.cancelMove();
    const show = (/** @type {ScoredMove} */ best, /** @type {number} */ depth) => {
      this.#board.showHint(shownLine(best.pv));
      byId("play-remark").textContent = `Try ${best.move}: your ${describeOpinion(best, depth)}`;
    };
    await watchOpinion(this.#state, this.#catalog.limits, show, this.#hintTask.restart());
  }

  get #plies() {
    return this.#state ? pliesOf(this.#state) : [];
  }

  get #isUsersTurn() {
    const turn = this.#state?.turn;
    return Boolean(turn) && !this.#opponent.plays(turn);
  }

  /** Returns how many moves Undo takes back: a resignation, or else the user's last move and all since. */
  get #undoCount() {
    if (this.#state?.result?.reason === "resign") return 1;
    const plies = this.#plies;
    const lastOwn = plies.findLastIndex(({ side }) => !this.#opponent.plays(side));
    return lastOwn < 0 ? 0 : plies.length - lastOwn;
  }
}

/**
 * Goes to a saved game. The bookmark is what finds it, so the address need not show the seed of its dice.
 * @param {SavedPlay} saved
 */
function openSaved({ id, updated }) {
  navigate(addressOf("play", { saved: id }), { id, updated });
}

/**
 * Lists the moves so far, and offers the legal ones as suggestions for a typed move.
 * @param {State} state
 */
function showMoves(state) {
  const list = byId("play-moves");
  list.replaceChildren(...pliesOf(state).map((ply, index) => html("li", {}, ...plyLabel(ply, index))));
  scrollToEntry(list, list.lastElementChild);

  byId("play-legal").replaceChildren(...state.legal.map((move) => new Option(move)));
}
