// Replay: stepping through a game, with the engine's review of it.

import { addressFields, addressOf, isOwnAddress, requestInAddress, writeAddress } from "../shared/address.js";
import { messageOf, runAction, showError } from "../shared/alert.js";
import { call, fetchPicture } from "../shared/api.js";
import { button, byId, disc, hasModifier, html, span } from "../shared/dom.js";
import { LatestTask } from "../shared/latest.js";
import { pliesOf, requestBefore, requestFor } from "../shared/log.js";
import { plyLabel, scrollToEntry, showPlayers } from "../shared/panels.js";
import { findGame } from "../shared/settings.js";
import { capitalise, describeResult, describeScore, signed } from "../shared/words.js";
import { Graph, worstMoves } from "./graph.js";
import { RecordOpener } from "./opener.js";

/** @typedef {import("../shared/log.js").Ply} Ply */

const QUICK_REVIEW_MS = 2000;
const DEEP_REVIEW_MS = 20_000;

/** @type {Record<string, number | undefined>} How many plies each key moves by. */
const KEY_STEPS = { Home: -Infinity, ArrowLeft: -1, ArrowRight: 1, End: Infinity };
const BUTTON_STEPS = { first: -Infinity, back: -1, forward: 1, last: Infinity };

export class ReplayView {
  #catalog;
  #slider = byId("replay-slider", HTMLInputElement);
  #moveList = byId("replay-moves");
  #loadTask = new LatestTask();
  #seekTask = new LatestTask();
  #reviewTask = new LatestTask();

  /** @type {State | undefined} The whole game. */
  #state;
  /** @type {Ply[]} */
  #plies = [];
  #names = { black: "", white: "" };
  /** How many plies have been played in the position that is showing. */
  #plyCount = 0;

  /** @type {ReviewedMove[]} One for each ply, once the review has come. */
  #review = [];
  /** @type {Graph | undefined} */
  #graph;

  /** @param {Catalog} catalog */
  constructor(catalog) {
    this.#catalog = catalog;
    new RecordOpener(catalog, (game, { request, black, white }) => this.#load(game, request, black, white));

    for (const [name, step] of Object.entries(BUTTON_STEPS)) {
      byId(`replay-${name}`).onclick = () => this.#seek(this.#plyCount + step);
    }
    this.#slider.oninput = () => this.#seek(this.#slider.valueAsNumber);
    addEventListener("keydown", (event) => this.#onKey(event));

    byId("replay-deeper").onclick = () => this.#runReview(DEEP_REVIEW_MS);
    byId("replay-play").onclick = () => runAction(() => this.#playFromHere());
  }

  /** @param {URLSearchParams} query */
  async open(query) {
    const isLoaded = this.#state && isOwnAddress("replay");
    if (isLoaded || !query.has("game")) return;

    const game = findGame(this.#catalog, query.get("game"));
    const request = await requestInAddress(this.#catalog, query);
    await this.#load(game.name, request, query.get("black"), query.get("white"));
  }

  /**
   * Shows a game at its last move, and starts a review of it.
   * @param {string} game
   * @param {StateRequest} request
   * @param {string | null} [black]
   * @param {string | null} [white]
   */
  async #load(game, request, black, white) {
    const signal = this.#loadTask.restart();
    const state = await call(game, "state", request, signal);
    const fields = await addressFields(this.#catalog, state, signal);
    writeAddress("replay", { ...fields, black, white });

    this.#state = state;
    this.#plies = pliesOf(state);
    this.#names = { black: black || "Black", white: white || "White" };

    this.#slider.max = `${this.#plies.length}`;
    this.#moveList.replaceChildren(...this.#plies.map((ply, index) => this.#moveListEntry(ply, index)));
    byId("replay-empty").hidden = true;
    byId("replay-stage").hidden = false;
    byId("replay-game").hidden = false;

    this.#showReview([]);
    this.#seek(this.#plies.length);
    this.#slider.focus({ preventScroll: true });
    this.#runReview(QUICK_REVIEW_MS);
  }

  /**
   * @param {Ply} ply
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
    const isTyping = event.target instanceof Element && event.target.matches("textarea, select");
    if (!step || isTyping || hasModifier(event) || byId("replay").hidden) return;

    event.preventDefault();
    this.#seek(this.#plyCount + step);
  }

  /**
   * The game up to the position that is showing.
   * @param {State} state
   */
  #currentRequest(state) {
    const nextPly = this.#plies[this.#plyCount];
    return nextPly ? requestBefore(state, nextPly.eventIndex) : requestFor(state);
  }

  /**
   * The controls and text change at once, and the board when the service has drawn it.
   * @param {number} plyCount
   */
  #seek(plyCount) {
    if (!this.#state) return;
    this.#plyCount = Math.max(0, Math.min(plyCount, this.#plies.length));
    this.#showCurrentPly();
    this.#showPosition(this.#state.game, this.#currentRequest(this.#state)).catch(showError);
  }

  /**
   * @param {string} game
   * @param {StateRequest} request
   */
  async #showPosition(game, request) {
    const signal = this.#seekTask.restart();
    const [picture, position] = await Promise.all([
      fetchPicture(game, request, signal),
      call(game, "state", request, signal),
    ]);
    signal.throwIfAborted();

    byId("replay-board").replaceChildren(picture.svg);
    showPlayers(byId("replay-players"), position, this.#names);
  }

  /** Says where in the game the view is, and what the engine made of the last move. */
  #showCurrentPly() {
    const lastIndex = this.#plyCount - 1;
    const entries = [...this.#moveList.children];
    this.#slider.valueAsNumber = this.#plyCount;
    this.#graph?.moveCursor(this.#plyCount);
    for (const [index, entry] of entries.entries()) entry.ariaCurrent = index === lastIndex ? "step" : null;
    scrollToEntry(this.#moveList, entries[lastIndex]);

    const ply = this.#plies[lastIndex];
    const status = ply ? `${this.#plyCount}. ${capitalise(ply.side)} plays ${ply.move}` : "The start";
    byId("replay-status").textContent = status;

    const reviewed = this.#review[lastIndex];
    const ending = this.#plyCount === this.#plies.length ? this.#describeEnding() : "";
    byId("replay-remark").textContent = ending || (reviewed ? describeMove(reviewed) : "");
  }

  #describeEnding() {
    const { result, recorded_result: recorded } = this.#state ?? {};
    if (result) return `${describeResult(result)}.`;
    return recorded ? `The record gives the result as ${recorded}.` : "";
  }

  /**
   * A failure shows under the graph, since the game can be replayed without a review.
   * @param {number} wantedMs
   */
  async #runReview(wantedMs) {
    const signal = this.#reviewTask.restart();
    const caption = byId("replay-unit");
    if (!this.#state || this.#plies.length === 0) {
      caption.textContent = "There are no moves yet.";
      return;
    }

    const game = findGame(this.#catalog, this.#state.game);
    const time_ms = Math.min(wantedMs, this.#catalog.limits.think_ms);
    caption.textContent = "The engine is looking at every move…";
    try {
      const { moves } = await call(game.name, "review", { ...requestFor(this.#state), time_ms }, signal);
      this.#showReview(moves);
      caption.textContent = `Black’s lead (${game.score_unit}). The worst moves:`;
    } catch (error) {
      if (!signal.aborted) caption.textContent = messageOf(error);
    }
  }

  /** @param {ReviewedMove[]} moves */
  #showReview(moves) {
    this.#review = moves;
    this.#graph = moves.length > 0 ? new Graph(moves, (plyCount) => this.#seek(plyCount)) : undefined;
    byId("replay-graph").replaceChildren(this.#graph?.element ?? "");

    const worst = worstMoves(moves);
    const buttons = worst.map(({ ply, side, move, loss }) =>
      button(() => this.#seek(ply + 1), disc(side), `${ply + 1}. ${move}`, span("bad", signed(-loss))),
    );
    byId("replay-worst").replaceChildren(...buttons);
    for (const [index, entry] of [...this.#moveList.children].entries()) {
      entry.classList.toggle("bad", worst.includes(moves[index]));
    }

    this.#showCurrentPly();
  }

  async #playFromHere() {
    if (!this.#state) return;
    const position = await call(this.#state.game, "state", this.#currentRequest(this.#state));
    const fields = await addressFields(this.#catalog, position);
    location.hash = addressOf("play", { ...fields, you: position.turn });
  }
}

/** @param {ReviewedMove} reviewed */
function describeMove({ best, score, loss, exact }) {
  const scores = `It scores ${describeScore(score, exact)}`;
  if (loss > 0) return `${scores}; ${best} was better, at ${signed(score + loss)}.`;
  return `${scores}, and is the best.`;
}
