// Play: a game between the user and an opponent.

import { addressFields, addressOf, isOwnAddress, requestInAddress, writeAddress } from "../shared/address.js";
import { runAction, showError } from "../shared/alert.js";
import { call, fetchPicture } from "../shared/api.js";
import { button, byId, html } from "../shared/dom.js";
import { LatestTask, sleep } from "../shared/latest.js";
import { pliesOf, requestBefore, requestFor } from "../shared/log.js";
import { plyLabel, scrollToEntry, showPlayers } from "../shared/panels.js";
import { GameChooser, findGame, settingsOf } from "../shared/settings.js";
import { capitalise, describeResult, describeScore } from "../shared/words.js";
import { Board } from "./board.js";
import { Opponent } from "./opponent.js";

/** The opponent takes at least this long, so that the user sees each position. */
const MIN_REPLY_MS = matchMedia("(prefers-reduced-motion)").matches ? 0 : 450;
const HINT_MS = 400;
/** The moves that fit a partly entered one become buttons once there are this few. */
const MAX_CHOICES = 8;

/** @type {Record<string, string | undefined>} */
const PHASE_REMARKS = {
  opening: "The players fill the centre first. Nothing flips yet.",
  marking: "Click dead stones to mark them, then agree on the count.",
};

export class PlayView {
  #catalog;
  #chooser;
  #opponent;
  #board = new Board(
    byId("play-board"),
    (move) => this.#play(move),
    (moves, isMidMove) => this.#showChoices(moves, isMidMove),
  );
  /** A change to the game, with the opponent's replies to it. */
  #gameTask = new LatestTask();
  #hintTask = new LatestTask();
  /** @type {State | undefined} The game that is showing. */
  #state;

  /** @param {Catalog} catalog */
  constructor(catalog) {
    const setup = byId("play-setup", HTMLFormElement);
    this.#catalog = catalog;
    this.#chooser = new GameChooser(setup, byId("play-game"), catalog, () => setup.requestSubmit());
    this.#opponent = new Opponent(catalog, () => this.#resume());

    setup.onsubmit = (event) => {
      event.preventDefault();
      runAction(() => this.#startChosenGame());
    };
    // Enter would submit the form and so start a new game. Leaving the field just applies the URL.
    byId("play-url").onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      byId("play-board").focus();
    };
    byId("play-typing").onsubmit = (event) => {
      event.preventDefault();
      const typed = byId("play-typed", HTMLInputElement);
      if (this.#isUsersTurn) this.#play(typed.value);
      typed.value = "";
    };

    byId("play-undo").onclick = () => this.#undo();
    byId("play-resign").onclick = () => this.#play("resign");
    byId("play-hint").onclick = () => runAction(() => this.#hint());
    byId("play-share").onclick = () => runAction(copyLink);
  }

  /** @param {URLSearchParams} query */
  async open(query) {
    if (this.#state && isOwnAddress("play")) return;
    this.#opponent.readAddress(query);

    try {
      const game = findGame(this.#catalog, query.get("game"));
      const request = await requestInAddress(this.#catalog, query);
      this.#chooser.show(game, {});
      if (Object.keys(request).length === 0) {
        await this.#startChosenGame();
      } else {
        const state = await this.#startGame(game, request);
        this.#chooser.show(game, settingsOf(this.#catalog, state));
      }
    } catch (error) {
      // A bad link leaves the game that was showing, or else a new one.
      showError(error);
      if (!this.#state) await this.#startChosenGame();
    }
  }

  #startChosenGame() {
    return this.#startGame(this.#chooser.game, this.#chooser.settings);
  }

  /**
   * Returns the first state as soon as the service accepts the game, while play goes on.
   * @param {GameInfo} game
   * @param {StateRequest} request
   */
  async #startGame(game, request) {
    const signal = this.#gameTask.restart();
    const state = await call(game.name, "state", request, signal);
    this.#opponent.newGame(game);
    this.#playOn(state, signal).catch(showError);
    return state;
  }

  /** @param {string} move */
  #play(move) {
    this.#update((state, signal) => call(state.game, "play", { ...requestFor(state), move }, signal));
  }

  #undo() {
    const index = this.#undoIndex;
    if (index <= 0) return;
    this.#update((state, signal) => call(state.game, "state", requestBefore(state, index), signal));
  }

  /** Goes on with the same game, after the opponent has been changed or has failed. */
  #resume() {
    this.#update(async (state) => state);
  }

  /**
   * Plays on from the game that `change` gives, or from the same game if the service refuses it.
   * @param {(state: State, signal: AbortSignal) => Promise<State>} change
   */
  #update(change) {
    const before = this.#state;
    if (!before) return;

    const signal = this.#gameTask.restart();
    this.#hintTask.abort();
    this.#board.lock();

    runAction(async () => {
      const after = await change(before, signal).catch((error) => {
        showError(error);
        return before;
      });
      await this.#playOn(after, signal);
    });
  }

  /**
   * Shows a game, and lets the opponent move for as long as it has the turn.
   * @param {State} state
   * @param {AbortSignal} signal
   */
  async #playOn(state, signal) {
    try {
      await this.#show(state, signal);
      while (this.#opponent.plays(state.turn) && !this.#opponent.needsUrl) {
        [state] = await Promise.all([this.#opponent.move(state, signal), sleep(MIN_REPLY_MS)]);
        await this.#show(state, signal);
      }
    } catch (error) {
      signal.throwIfAborted();
      byId("play-status").textContent = "The game is held up";
      byId("play-choices").replaceChildren(button(() => this.#resume(), "Try again"));
      throw error;
    }
  }

  /**
   * Fetches all that it needs first, so that the whole view changes at once.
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
    this.#state = state;

    const names = this.#opponent.playerNames;
    writeAddress("play", { ...fields, ...this.#opponent.addressFields });
    byId("play-review", HTMLAnchorElement).href = addressOf("replay", { ...fields, ...names });

    this.#board.show(picture, this.#isUsersTurn);
    showPlayers(byId("play-players"), state, names);
    showMoves(state);
    byId("play-status").textContent = this.#statusLine(state);
    byId("play-remark").textContent = remarkOn(state);

    byId("play-undo", HTMLButtonElement).disabled = this.#undoIndex < 0;
    byId("play-hint", HTMLButtonElement).disabled = !this.#isUsersTurn;
    byId("play-resign", HTMLButtonElement).disabled = !this.#isUsersTurn;
  }

  /** @param {State} state */
  #statusLine({ result, turn, dice }) {
    if (result) return describeResult(result);
    if (this.#opponent.plays(turn)) {
      return this.#opponent.needsUrl ? "Give the bot’s URL" : `${this.#opponent.name} is thinking…`;
    }

    const prompt = this.#opponent.isNobody ? `${capitalise(turn ?? "")} to move` : "Your move";
    return dice ? `${prompt}: ${dice.join(" and ")}` : prompt;
  }

  /**
   * @param {string[]} moves
   * @param {boolean} isMidMove
   */
  #showChoices(moves, isMidMove) {
    const shown = isMidMove && moves.length > MAX_CHOICES ? [] : moves;
    const buttons = shown.map((move) => button(() => this.#play(move), capitalise(move)));
    if (isMidMove) {
      const cancel = button(() => this.#board.cancelMove(), "Cancel");
      cancel.className = "quiet";
      buttons.push(cancel);
    }

    // The keyboard's focus would be lost with the button that has it.
    const container = byId("play-choices");
    if (container.contains(document.activeElement)) byId("play-board").focus({ preventScroll: true });
    container.replaceChildren(...buttons);
  }

  async #hint() {
    if (!this.#state) return;
    const time_ms = Math.min(HINT_MS, this.#catalog.limits.think_ms);
    const request = { ...requestFor(this.#state), time_ms };
    const { move, score, exact } = await call(this.#state.game, "move", request, this.#hintTask.restart());

    this.#board.showHint(move);
    byId("play-remark").textContent = `Try ${move}: it scores ${describeScore(score ?? 0, exact)}.`;
  }

  get #isUsersTurn() {
    const turn = this.#state?.turn;
    return Boolean(turn) && !this.#opponent.plays(turn);
  }

  /** The index of the event that Undo takes back: a resignation, or else the user's last move. -1 for none. */
  get #undoIndex() {
    if (!this.#state) return -1;
    const resignation = this.#state.events.findIndex(({ kind }) => kind === "resign");
    if (resignation >= 0) return resignation;

    const lastOwnPly = pliesOf(this.#state).findLast(({ side }) => !this.#opponent.plays(side));
    return lastOwnPly?.eventIndex ?? -1;
  }
}

/**
 * The moves so far, and the legal ones as suggestions for a typed move.
 * @param {State} state
 */
function showMoves(state) {
  const list = byId("play-moves");
  list.replaceChildren(...pliesOf(state).map((ply, index) => html("li", {}, ...plyLabel(ply, index))));
  scrollToEntry(list, list.lastElementChild);

  byId("play-legal").replaceChildren(...state.legal.map((move) => new Option(move)));
}

/**
 * The line under the status: the last move, and anything unusual about this turn.
 * @param {State} state
 */
function remarkOn(state) {
  if (state.result) return "";
  const last = pliesOf(state).at(-1);
  const played = last ? `${capitalise(last.side)} played ${last.move}.` : "";

  const wasForcedPass = state.events.at(-1)?.kind === "pass" && last?.side === state.turn;
  const note = wasForcedPass ? "The other side has no move." : PHASE_REMARKS[state.phase];
  return `${played} ${note ?? ""}`.trim();
}

async function copyLink() {
  // Browsers offer the clipboard only to HTTPS and localhost.
  if (!isSecureContext) throw new Error("Copy the link from the address bar: it holds the game.");
  await navigator.clipboard.writeText(location.href);
  byId("play-remark").textContent = "The link is copied.";
}
