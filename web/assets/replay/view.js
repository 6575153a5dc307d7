// This is the Replay view, in which the user steps through a game with the engine's review of it.

import { Board } from "../board/board.js";
import { shownLine } from "../review/opinion.js";
import { ReviewPanel, describeReviewed } from "../review/panel.js";
import { ViewAddress, addressOf, navigate } from "../shared/address.js";
import { call, fetchPicture } from "../shared/api.js";
import { button, byId, hasModifier, html } from "../shared/dom.js";
import { LatestTask } from "../shared/latest.js";
import { addressFields, compress, decompress, loadLinkedGame, requestWithoutSeed } from "../shared/links.js";
import { pliesOf, requestBefore, requestFor, withDice } from "../shared/log.js";
import { plyLabel, revealBoard, scrollToEntry, showPlayers } from "../shared/panels.js";
import { ProblemBox, rewordForPage } from "../shared/problems.js";
import { findGameType } from "../shared/settings.js";
import { describePly, describeResult, describeSetting, explainScore, formatDate } from "../shared/words.js";
import { captionOfFileGame, captionOfLink } from "./caption.js";
import { RecordOpener } from "./opener.js";
import { showVariation } from "./variation.js";

/**
 * @typedef {object} ShownGame
 * @property {GameInfo} gameType
 * @property {State} state It holds the whole game, whichever position is showing.
 * @property {import("../shared/log.js").Ply[]} plies
 * @property {import("./caption.js").Caption} caption
 * @property {Record<string, unknown>} fields They put the game in a link.
 * @property {Bookmark | null} bookmark It says which saved file the game came from.
 */

/**
 * This gives the number of plies by which each key moves.
 * @type {Record<string, number | undefined>}
 */
const KEY_STEPS = { Home: -Infinity, ArrowLeft: -1, ArrowRight: 1, End: Infinity };
/** These controls use those keys themselves. The list of a file's games needs only Up and Down. */
const TAKES_ARROW_KEYS = "textarea, select:not(#replay-entry), input:not([type=range])";
const BUTTON_STEPS = { first: -Infinity, back: -1, forward: 1, last: Infinity };
/**
 * The address is written after this delay, because browsers refuse to change it as fast as a held key
 * repeats.
 */
const ADDRESS_DELAY_MS = 150;

export class ReplayView {
  #catalog;
  #opener;
  #review;
  #address = new ViewAddress("replay");
  #board = new Board(byId("replay-board"), byId("replay-choices"));
  #problem = new ProblemBox(byId("replay-problem"));
  #linkProblem = new ProblemBox(byId("replay-link-problem"));
  #slider = byId("replay-slider", HTMLInputElement);
  #moveList = byId("replay-moves");
  #linkTask = new LatestTask();
  #positionTask = new LatestTask();
  #addressTimer = 0;

  /** @type {ShownGame | undefined} */
  #shown;
  /** This many plies have been played in the position that is showing, or before the variation branches. */
  #plyCount = 0;
  /** This says whether a side is to move in the position that is showing. */
  #hasTurn = false;
  /**
   * This is set while the user tries a variation. `state` is on the board, and `link` is its compressed log, for
   * the address. `line` has the moves that were stepped back over too, and `plyCount` is where the steps lead.
   * @type {{state: State, link: string, line: State, plyCount: number} | undefined}
   */
  #variation;

  /** @param {Catalog} catalog */
  constructor(catalog) {
    this.#catalog = catalog;
    this.#opener = new RecordOpener(catalog, (game, bookmark, signal) =>
      this.#openFileGame(game, bookmark, signal),
    );
    this.#review = new ReviewPanel("replay", catalog, {
      onSeek: (plyCount) => {
        this.#seek(plyCount);
        revealBoard("replay");
      },
      onChange: () => this.#showReview(),
    });

    for (const [name, step] of Object.entries(BUTTON_STEPS))
      byId(`replay-${name}`).onclick = () => this.#step(step);
    this.#slider.oninput = () => this.#seek(this.#slider.valueAsNumber);
    addEventListener("keydown", (event) => this.#onKey(event));
    addEventListener("popstate", () => clearTimeout(this.#addressTimer));

    byId("replay-try").onclick = () => this.#toggleVariation();
    byId("replay-play").onclick = () => this.#problem.run(() => this.#playFromHere());
    byId("replay-share").onclick = () => {
      this.#writeAddress("replace");
      this.#problem.run(() => this.#address.copy(byId("replay-share")));
    };
  }

  /** @param {URLSearchParams} query */
  async open(query) {
    if (this.#shown && this.#address.reclaimEntry()) return;

    this.#showNoGame();
    this.#opener.restore(history.state);
    if (query.has("game")) await this.#linkProblem.runWithRetry(() => this.#openLink(query));
  }

  /** @param {URLSearchParams} query */
  async #openLink(query) {
    const signal = this.#linkTask.restart();
    const { name } = findGameType(this.#catalog, query.get("game"));
    const { state, notice } = await loadLinkedGame(this.#catalog, name, query, signal);
    const fields = await addressFields(this.#catalog, state, signal);
    const variation = query.get("variation");
    const variationState = variation ? await call(name, "state", await decompress(variation), signal) : null;

    const linkedPly = parseInt(query.get("move") ?? "");
    const plyCount = linkedPly >= 0 ? linkedPly : Infinity;
    const caption = captionOfLink(query, state);
    this.#load(state, fields, { ...caption, note: notice || caption.note }, history.state, plyCount);
    this.#writeAddress("replace");
    if (variationState) this.#updateVariation(async () => variationState);
  }

  /**
   * Opens one of a file's games. A game with a bad move is shown up to that move.
   * @param {FileGame} fileGame
   * @param {Bookmark} bookmark
   * @param {AbortSignal} signal
   */
  async #openFileGame(fileGame, bookmark, signal) {
    this.#linkTask.abort();
    const events = fileGame.events ?? fileGame.events_before_problem;
    if (!events) {
      this.#showNoGame();
      this.#address.write({}, bookmark, "push");
      this.#linkProblem.show(fileGame.problem?.detail);
      return;
    }

    const state = await call(fileGame.game, "state", { events, seed: fileGame.seed }, signal);
    const fields = await addressFields(this.#catalog, state, signal);
    this.#load(state, fields, captionOfFileGame(fileGame), bookmark, Infinity);
    this.#writeAddress("push");
  }

  /**
   * Shows a game after `plyCount` of its moves, and starts a review of it.
   * @param {State} state
   * @param {ShownGame["fields"]} fields
   * @param {ShownGame["caption"]} caption
   * @param {Bookmark | null} bookmark
   * @param {number} plyCount
   */
  #load(state, fields, caption, bookmark, plyCount) {
    this.#showNoGame();
    const plies = pliesOf(state);
    this.#slider.max = `${plies.length}`;
    this.#moveList.replaceChildren(...plies.map((ply, index) => this.#moveListEntry(ply, index)));
    byId("replay-about").textContent = [caption.event, formatDate(caption.date)].filter(Boolean).join(" · ");
    byId("replay-note").textContent = rewordForPage(caption.note ?? "");
    byId("replay-reviewed").hidden = plies.length === 0;
    this.#review.show(state, caption.result);

    this.#shown = {
      gameType: findGameType(this.#catalog, state.game),
      state,
      plies,
      caption,
      fields,
      bookmark,
    };
    this.#setGameVisible(true);
    this.#seek(plyCount);
    revealBoard("replay");
    const isChoosing = byId("replay-which").contains(document.activeElement);
    if (!isChoosing) this.#slider.focus({ preventScroll: true });
  }

  #showNoGame() {
    for (const task of [this.#linkTask, this.#positionTask]) task.abort();
    clearTimeout(this.#addressTimer);
    this.#shown = this.#variation = undefined;
    this.#review.show(undefined);
    this.#linkProblem.clear();
    this.#board.clear();
    this.#setGameVisible(false);
  }

  /** @param {boolean} hasGame */
  #setGameVisible(hasGame) {
    byId("replay-empty").hidden = hasGame;
    byId("replay-stage").hidden = !hasGame;
    byId("replay-game").hidden = !hasGame;
  }

  /** @param {"push" | "replace"} how */
  #writeAddress(how) {
    clearTimeout(this.#addressTimer);
    if (!this.#shown) return;
    const { fields, caption, plies, bookmark } = this.#shown;
    const move = this.#plyCount < plies.length ? this.#plyCount : null;
    this.#address.write({ ...fields, ...caption, move, variation: this.#variation?.link }, bookmark, how);
  }

  /**
   * @param {ShownGame["plies"][0]} ply
   * @param {number} index
   */
  #moveListEntry(ply, index) {
    const jump = button(() => this.#seek(index + 1), ...plyLabel(ply, index));
    // The arrow keys reach every move, so Tab need not stop at each.
    jump.tabIndex = -1;
    return html("li", {}, jump);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const step = KEY_STEPS[event.key];
    const { target, defaultPrevented } = event;
    const isTyping = target instanceof Element && target.matches(TAKES_ARROW_KEYS);
    if (!step || isTyping || defaultPrevented || hasModifier(event) || byId("replay").hidden) return;

    event.preventDefault();
    this.#step(step);
  }

  /**
   * Moves through the record by a number of plies, or through the variation if there is one.
   * @param {number} step
   */
  #step(step) {
    const variation = this.#variation;
    if (!variation) return this.#seek(this.#plyCount + step);

    const { line } = variation;
    const plies = pliesOf(line);
    variation.plyCount = Math.max(this.#plyCount, Math.min(variation.plyCount + step, plies.length));
    const nextPly = plies.at(variation.plyCount);
    const request = nextPly ? requestBefore(line, nextPly) : requestFor(line);
    this.#updateVariation((signal) => call(line.game, "state", request, signal), line);
  }

  /**
   * Shows the record after `plyCount` moves, leaving any variation. The controls and text change at once, and
   * the board follows when the service has drawn it.
   * @param {number} plyCount
   */
  #seek(plyCount) {
    if (!this.#shown) return;
    const leavesVariation = Boolean(this.#variation);
    this.#variation = undefined;
    this.#plyCount = Math.max(0, Math.min(plyCount, this.#shown.plies.length));

    // Leaving a variation adds a history entry, so that Back returns to the variation.
    clearTimeout(this.#addressTimer);
    if (leavesVariation) this.#writeAddress("push");
    else this.#addressTimer = setTimeout(() => this.#writeAddress("replace"), ADDRESS_DELAY_MS);

    this.#showCurrentPly(this.#shown);
    this.#problem.runWithRetry(() => this.#shown && this.#showPosition(this.#shown));
  }

  /**
   * Returns the request for the record up to a position, which by default is the one that is showing.
   * @param {ShownGame} shown
   */
  #currentRequest({ state, plies }, plyCount = this.#plyCount) {
    const nextPly = plies.at(plyCount);
    return nextPly ? requestBefore(state, nextPly) : requestFor(state);
  }

  /** @param {ShownGame} shown */
  async #showPosition(shown) {
    const signal = this.#positionTask.restart();
    const request = this.#currentRequest(shown);
    const [picture, position] = await Promise.all([
      fetchPicture(shown.gameType.name, request, signal, { last_move: true }),
      call(shown.gameType.name, "state", request, signal),
    ]);
    signal.throwIfAborted();

    this.#board.show(picture, null);
    this.#showBetterMove();
    this.#showPlayers(shown, position);
  }

  /**
   * @param {ShownGame} shown
   * @param {State} position
   */
  #showPlayers({ gameType, caption }, position) {
    const names = { black: caption.black || "Black", white: caption.white || "White" };
    showPlayers(byId("replay-players"), gameType, position, names);
    byId("replay-setting").textContent = describeSetting(position);
    this.#hasTurn = Boolean(position.turn);
    this.#enableButtons();
  }

  #enableButtons() {
    const canPlay = this.#hasTurn || this.#isAfterMistake;
    byId("replay-play", HTMLButtonElement).disabled = !canPlay;
    byId("replay-try", HTMLButtonElement).disabled = !canPlay && !this.#variation;
    byId("replay-try").ariaPressed = `${Boolean(this.#variation)}`;
  }

  #showBetterMove() {
    const reviewed = this.#review.moves.get(this.#plyCount - 1);
    this.#board.showHint(reviewed?.mistake ? shownLine(reviewed.pv) : []);
  }

  /**
   * Says where in the game the view is, and what the engine made of the last move.
   * @param {ShownGame} shown
   */
  #showCurrentPly(shown) {
    const lastIndex = this.#plyCount - 1;
    const entries = [...this.#moveList.children];
    this.#slider.valueAsNumber = this.#plyCount;
    this.#review.moveCursor(this.#plyCount);
    for (const [index, entry] of entries.entries()) entry.ariaCurrent = index === lastIndex ? "step" : null;
    scrollToEntry(this.#moveList, entries[lastIndex]);

    const ply = shown.plies[lastIndex];
    const reviewed = this.#review.moves.get(lastIndex);
    const ending = this.#plyCount === shown.plies.length ? describeEnding(shown) : "";
    byId("replay-status").textContent = ply ? `${this.#plyCount}. ${describePly(ply)}` : "The start";
    byId("replay-remark").textContent = `${ending} ${reviewed ? describeReviewed(reviewed) : ""}`.trim();
  }

  #showReview() {
    const marked = this.#review.marked.map(({ ply }) => ply);
    for (const [index, entry] of [...this.#moveList.children].entries()) {
      entry.classList.toggle("bad", marked.includes(index));
    }
    if (!this.#shown || this.#variation) return;
    this.#showCurrentPly(this.#shown);
    this.#showBetterMove();
    this.#enableButtons();
  }

  #toggleVariation() {
    const shown = this.#shown;
    if (!shown || this.#variation) return this.#seek(this.#plyCount);

    // The record's entry is brought up to date, and the variation gets its own, so that Back leaves it.
    this.#writeAddress("replace");
    if (this.#isAfterMistake) this.#seek(this.#plyCount - 1);
    this.#writeAddress("push");
    this.#updateVariation((signal) =>
      call(shown.gameType.name, "state", this.#currentRequest(shown), signal),
    );
    byId("replay-board").focus();
  }

  /** Returns whether the last move on the board was a mistake, which is then the move to try again. */
  get #isAfterMistake() {
    return !this.#variation && Boolean(this.#review.moves.get(this.#plyCount - 1)?.mistake);
  }

  /**
   * Starts or continues a variation, at the position that `change` fetches.
   * @param {(signal: AbortSignal) => Promise<State>} change
   * @param {State} [line] The variation keeps these moves, if the change is only a step along them.
   */
  #updateVariation(change, line) {
    const shown = this.#shown;
    if (!shown) return;

    this.#problem.runWithRetry(async () => {
      const signal = this.#positionTask.restart();
      this.#board.lock();
      const state = await withDice(await change(signal), signal);
      const link = await compress(shown.state.result ? requestFor(state) : requestWithoutSeed(state));
      signal.throwIfAborted();

      this.#variation = { state, link, line: line ?? state, plyCount: pliesOf(state).length };
      this.#writeAddress("replace");
      this.#showPlayers(shown, state);
      const onMove = (/** @type {string} */ move) =>
        this.#updateVariation((signal) => call(state.game, "play", { ...requestFor(state), move }, signal));
      const { limits } = this.#catalog;
      await showVariation(state, this.#plyCount, { board: this.#board, limits, onMove }, signal);
    });
  }

  async #playFromHere() {
    if (!this.#shown) return;
    this.#writeAddress("replace");
    const request = this.#currentRequest(this.#shown, this.#plyCount - Number(this.#isAfterMistake));
    const position = this.#variation?.state ?? (await call(this.#shown.gameType.name, "state", request));
    const fields = await addressFields(this.#catalog, position);
    navigate(addressOf("play", { ...fields, you: position.turn }), null);
  }
}

/** @param {ShownGame} shown */
function describeEnding({ gameType, state, caption }) {
  const byMoves = state.result
    ? `${describeResult(state.result, state.counts)}. ${explainScore(gameType, state)}`.trim()
    : "";
  const byRecord = caption.result ? `The record gives the result as ${caption.result}.` : "";
  return `${byMoves} ${byRecord}`.trim();
}
