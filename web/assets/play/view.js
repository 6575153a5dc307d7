// This is the Play view, in which the user plays a game against an opponent.

import { Board } from "../board/board.js";
import { describeOpinion, shownLine, watchOpinion } from "../review/opinion.js";
import { ReviewPanel } from "../review/panel.js";
import { ViewAddress, addressOf, navigate } from "../shared/address.js";
import { call, fetchPicture } from "../shared/api.js";
import { isConfirmed } from "../shared/dialogs.js";
import { byId, html } from "../shared/dom.js";
import { LatestTask, sleep } from "../shared/latest.js";
import { addressFields, requestInAddress } from "../shared/links.js";
import { pliesOf, requestFor, withDice } from "../shared/log.js";
import { plyLabel, scrollToEntry, showPlayers } from "../shared/panels.js";
import { ProblemBox } from "../shared/problems.js";
import { randomId } from "../shared/random.js";
import { SavedList } from "../shared/saved.js";
import { GameChooser, findGameType, settingsOf, withoutDefaults } from "../shared/settings.js";
import { get, put, remove } from "../shared/store.js";
import { describeResult, describeSetting, formatCount } from "../shared/words.js";
import { Opponent } from "./opponent.js";
import { remarkOn, statusOf } from "./prompts.js";

/**
 * A saved game is stored as its address, which holds the whole game.
 * @typedef {SavedEntry & {address: string}} SavedPlay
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
    open: ({ id, updated, address }) => navigate(address, { id, updated }),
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
  /** @type {Bookmark} */
  #bookmark = { id: "", updated: 0 };

  /** @param {Catalog} catalog */
  constructor(catalog) {
    const setup = byId("play-setup", HTMLFormElement);
    this.#catalog = catalog;
    this.#chooser = new GameChooser(setup, byId("play-game"), catalog, () => setup.requestSubmit());
    this.#opponent = new Opponent(catalog, () => this.#onSeatingChange());
    this.#review = new ReviewPanel("play", catalog, {
      onSeek: (plyCount) => navigate(this.#replayAddress(plyCount), null),
    });

    setup.onsubmit = (event) => {
      event.preventDefault();
      this.#setupProblem.run(() => this.#startChosenGame());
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
    if (this.#state && this.#address.reclaimEntry()) return;
    if (this.#state && query.size === 0) return this.#showPanels(this.#state);

    // Nothing may write to the address until its game has loaded, so that a failure loses no link.
    this.#showNoGame();
    await this.#gameProblem.runWithRetry(() => this.#openLink(query));
  }

  /**
   * Opens the game in an address. If the history entry belongs to a saved game that has been played further
   * since, the saved game is opened instead.
   * @param {URLSearchParams} linked
   */
  async #openLink(linked) {
    const signal = this.#setupTask.restart();
    /** @type {Bookmark} */
    const bookmark = history.state ?? { id: randomId(), updated: 0 };
    /** @type {SavedPlay | undefined} */
    const saved = history.state ? await get("plays", bookmark.id) : undefined;
    const isSavedNewer = saved && saved.updated > bookmark.updated;
    const query = isSavedNewer ? new URLSearchParams(saved.address.split("?")[1]) : linked;

    const gameType = findGameType(this.#catalog, query.get("game"));
    const request = await requestInAddress(this.#catalog, query);
    this.#chooser.show(gameType, {});
    const isNew = Object.keys(request).length === 0;
    const state = await call(gameType.name, "state", isNew ? this.#chooser.settings : request, signal);
    this.#chooser.show(gameType, await withoutDefaults(gameType, settingsOf(this.#catalog, state), signal));

    this.#opponent.newGame(gameType, query);
    this.#bookmark = { id: bookmark.id, updated: saved?.updated ?? 0 };
    this.#playOn(state, this.#gameTask.restart());
  }

  /**
   * Starts the game that the form describes. The current game goes on until the service has accepted the new
   * one, and Back returns to it.
   */
  async #startChosenGame() {
    const { gameType, settings } = this.#chooser;
    const state = await call(gameType.name, "state", settings, this.#setupTask.restart());

    this.#opponent.newGame(gameType);
    this.#state = undefined;
    this.#board.lock();
    this.#bookmark = { id: randomId(), updated: 0 };
    const fields = { game: gameType.name, ...settings, ...this.#opponent.seating };
    this.#address.write(fields, this.#bookmark, "push");
    this.#playOn(state, this.#gameTask.restart());
  }

  #onSeatingChange() {
    const state = this.#state;
    const sideBefore = this.#opponent.seating.you;
    const isActive = Boolean(state?.turn);
    this.#opponent.applyForm({ opponent: isActive, you: isActive && this.#plies.length === 0 });
    if (!state || !isActive) return;

    // The change may come from a click on the board, which takes the focus from the form and must count.
    if (this.#isUsersTurn && this.#opponent.seating.you === sideBefore) this.#showPanels(state);
    else this.#playOn(state, this.#gameTask.restart());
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
    const isSure = await isConfirmed("Resign this game?", "The other side wins.", "Resign");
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
      this.#playOn(after, signal);
      return true;
    } catch (error) {
      if (signal.aborted) return false;
      this.#playOn(before, signal);
      problem.show(error);
      return false;
    }
  }

  /**
   * Shows a game, and lets the opponent move for as long as it has the turn.
   * @param {State} state
   * @param {AbortSignal} signal
   */
  async #playOn(state, signal) {
    this.#gameProblem.clear();
    this.#movesProblem.clear();
    try {
      while (true) {
        state = await withDice(state, signal);
        await this.#show(state, signal);
        if (!this.#opponent.plays(state.turn) || this.#opponent.needsUrl) return;
        [state] = await Promise.all([this.#opponent.move(state, signal), sleep(MIN_REPLY_MS)]);
      }
    } catch (error) {
      if (signal.aborted) return;
      byId("play-status").textContent = "The game is held up";
      this.#gameProblem.show(error, () => this.#playOn(state, this.#gameTask.restart()));
    }
  }

  /**
   * Shows a game. It fetches everything first, so that the whole view changes at once.
   * @param {State} state
   * @param {AbortSignal} signal
   */
  async #show(state, signal) {
    const [picture, fields] = await Promise.all([
      fetchPicture(state.game, requestFor(state), signal),
      addressFields(this.#catalog, state, signal),
    ]);
    signal.throwIfAborted();
    this.#hintTask.abort();

    // A game is saved from its first change, so that merely opening a link adds nothing to the list.
    const hasChanged = this.#state && this.#state.events.length !== state.events.length;
    if (hasChanged) this.#bookmark.updated = Date.now();
    this.#state = state;
    this.#fields = fields;

    /** @type {import("../board/board.js").MoveHandlers} */
    const turn = {
      onMove: (move) => this.#changeGame({ move }, "play"),
      fetchPartialMove: (clicked, signal) => fetchPicture(state.game, requestFor(state), signal, { clicked }),
    };
    this.#board.show(picture, this.#opponent.bottom, this.#isUsersTurn ? turn : undefined);
    this.#showPanels(state);
    showMoves(state);

    byId("play-ending").hidden = !state.result;
    this.#review.show(state.result ? state : undefined);
  }

  /** @param {State} state */
  #showPanels(state) {
    const gameType = findGameType(this.#catalog, state.game);
    showPlayers(byId("play-players"), gameType, state, this.#opponent.playerNames);
    byId("play-setting").textContent = describeSetting(state);
    byId("play-status").textContent = statusOf(state, this.#opponent);
    byId("play-remark").textContent = remarkOn(gameType, state, this.#isUsersTurn);
    byId("play-review", HTMLAnchorElement).href = this.#replayAddress();
    this.#enableButtons();
    this.#save(gameType, state);
  }

  #showNoGame() {
    this.#gameTask.abort();
    this.#hintTask.abort();
    this.#state = undefined;
    this.#board.clear();
    this.#review.show(undefined);
    for (const part of ["players", "setting", "status", "remark", "moves"])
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
   * Puts the game in the address bar, and saves it in the browser if it has ever been changed.
   * @param {GameInfo} gameType
   * @param {State} state
   */
  async #save(gameType, { result }) {
    const fields = { ...this.#fields, ...this.#opponent.seating };
    this.#address.write(fields, this.#bookmark, "replace");
    if (!this.#bookmark.updated) return;

    const { black, white } = this.#opponent.playerNames;
    const title = `${gameType.title}: ${black} – ${white}`;
    const summary = result ? describeResult(result) : formatCount(this.#plies.length, "move");
    await put("plays", { ...this.#bookmark, title, summary, address: addressOf("play", fields) });
    this.#savedList.refresh();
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
 * Lists the moves so far, and offers the legal ones as suggestions for a typed move.
 * @param {State} state
 */
function showMoves(state) {
  const list = byId("play-moves");
  list.replaceChildren(...pliesOf(state).map((ply, index) => html("li", {}, ...plyLabel(ply, index))));
  scrollToEntry(list, list.lastElementChild);

  byId("play-legal").replaceChildren(...state.legal.map((move) => new Option(move)));
}
