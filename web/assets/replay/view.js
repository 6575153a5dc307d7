// Replay: stepping through a game, with the engine's review of it.

import { addressOf, fieldsOf, isOwnAddress, namingIn, writeAddress } from "../shared/address.js";
import { attempt, messageOf, report } from "../shared/alert.js";
import { call, fetchPicture } from "../shared/api.js";
import { button, byId, disc, html, span } from "../shared/dom.js";
import { Latest } from "../shared/latest.js";
import { namingBefore, namingOf, pliesOf } from "../shared/log.js";
import { plyLabel, reveal, showPlayers } from "../shared/panels.js";
import { kindNamed } from "../shared/settings.js";
import { capitalise, describeResult, signed } from "../shared/words.js";
import { Graph, worstOf } from "./graph.js";
import { Opener } from "./opener.js";

const [QUICK_REVIEW_MS, DEEP_REVIEW_MS] = [2000, 20_000];
/** @type {Record<string, number | undefined>} */
const STEPS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };

export class ReplayView {
  #catalog;
  #slider = byId("replay-slider", HTMLInputElement);
  #list = byId("replay-moves");
  #loading = new Latest();
  #seeking = new Latest();
  #reviewing = new Latest();
  /** @type {State | undefined} */
  #state;
  /** @type {import("../shared/log.js").Ply[]} */
  #plies = [];
  /** @type {ReviewedMove[]} */
  #review = [];
  /** @type {Graph | undefined} */
  #graph;
  #names = { black: "", white: "" };
  /** How many moves have been played in the position that shows. */
  #played = 0;

  /** @param {Catalog} catalog */
  constructor(catalog) {
    this.#catalog = catalog;
    new Opener(catalog, (game, { naming, black, white }) => this.#load(game, naming, black, white));
    const buttons = { first: -Infinity, back: -1, forward: 1, last: Infinity };
    for (const [name, step] of Object.entries(buttons)) {
      byId(`replay-${name}`).onclick = () => this.#seek(this.#played + step);
    }
    this.#slider.oninput = () => this.#seek(this.#slider.valueAsNumber);
    byId("replay-deeper").onclick = () => this.#evaluate(DEEP_REVIEW_MS);
    byId("replay-play").onclick = () => attempt(() => this.#playFromHere());
    addEventListener("keydown", (event) => this.#press(event));
  }

  /** @param {URLSearchParams} query */
  async open(query) {
    if (!query.has("game") || (this.#state && isOwnAddress("replay"))) return;
    const { name } = kindNamed(this.#catalog, query.get("game"));
    await this.#load(name, await namingIn(query), query.get("black"), query.get("white"));
  }

  /**
   * @param {string} game
   * @param {Naming} naming
   * @param {string | null} [black]
   * @param {string | null} [white]
   */
  async #load(game, naming, black, white) {
    const signal = this.#loading.begin();
    const state = await call(game, "state", naming, signal);
    writeAddress("replay", { ...(await fieldsOf(state, signal)), black, white });
    this.#state = state;
    this.#plies = pliesOf(state);
    this.#names = { black: black || "Black", white: white || "White" };
    this.#slider.max = `${this.#plies.length}`;
    this.#list.replaceChildren(
      ...this.#plies.map((ply, index) => {
        const seek = button(() => this.#seek(index + 1), ...plyLabel(ply, index));
        return html("li", {}, Object.assign(seek, { tabIndex: -1 }));
      }),
    );
    byId("replay-empty").hidden = true;
    byId("replay-stage").hidden = byId("replay-game").hidden = false;
    this.#showReview([]);
    this.#seek(this.#plies.length);
    this.#slider.focus({ preventScroll: true });
    this.#evaluate(QUICK_REVIEW_MS);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const step = STEPS[event.key];
    const isTyping = event.target instanceof Element && event.target.matches("textarea, select");
    if (!step || isTyping || byId("replay").hidden || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    this.#seek(this.#played + step);
  }

  /**
   * The game up to the position that shows.
   * @param {State} state
   */
  #namingNow(state) {
    const next = this.#plies[this.#played];
    return next ? namingBefore(state, next.at) : namingOf(state);
  }

  /** @param {number} played */
  #seek(played) {
    if (!this.#state) return;
    this.#played = Math.max(0, Math.min(played, this.#plies.length));
    this.#describe();
    const [{ game }, naming, signal] = [this.#state, this.#namingNow(this.#state), this.#seeking.begin()];
    Promise.all([fetchPicture(game, naming, signal), call(game, "state", naming, signal)])
      .then(([picture, position]) => {
        signal.throwIfAborted();
        byId("replay-board").replaceChildren(picture.svg);
        showPlayers(byId("replay-players"), position, this.#names);
      })
      .catch(report);
  }

  /** Says where in the game the view is, and what the engine made of the last move. */
  #describe() {
    const index = this.#played - 1;
    const [ply, reviewed] = [this.#plies[index], this.#review[index]];
    this.#slider.valueAsNumber = this.#played;
    this.#graph?.point(this.#played);
    [...this.#list.children].forEach((entry, at) => (entry.ariaCurrent = at === index ? "step" : null));
    reveal(this.#list, this.#list.children[index]);
    byId("replay-status").textContent = ply
      ? `${index + 1}. ${capitalise(ply.side)} plays ${ply.move}`
      : "The start";
    const ending = this.#played === this.#plies.length ? this.#ending : "";
    byId("replay-remark").textContent = ending || (reviewed ? describeMove(reviewed) : "");
  }

  get #ending() {
    const { result, recorded_result: recorded } = this.#state ?? {};
    if (result) return `${describeResult(result)}.`;
    return recorded ? `The record gives the result as ${recorded}.` : "";
  }

  /** @param {number} ms */
  async #evaluate(ms) {
    const signal = this.#reviewing.begin();
    const caption = byId("replay-unit");
    caption.textContent =
      this.#plies.length > 0 ? "The engine is looking at every move…" : "There are no moves yet.";
    if (!this.#state || this.#plies.length === 0) return;
    const { name, score_unit } = kindNamed(this.#catalog, this.#state.game);
    const body = { ...namingOf(this.#state), time_ms: Math.min(ms, this.#catalog.limits.think_ms) };
    try {
      this.#showReview((await call(name, "review", body, signal)).moves);
      caption.textContent = `Black’s lead (${score_unit}). The worst moves:`;
    } catch (error) {
      if (!signal.aborted) caption.textContent = messageOf(error);
    }
  }

  /** @param {ReviewedMove[]} moves */
  #showReview(moves) {
    this.#review = moves;
    this.#graph = moves.length > 0 ? new Graph(moves, (played) => this.#seek(played)) : undefined;
    byId("replay-graph").replaceChildren(this.#graph?.element ?? "");
    const worst = worstOf(moves);
    byId("replay-worst").replaceChildren(
      ...worst.map(({ ply, side, move, loss }) =>
        button(() => this.#seek(ply + 1), disc(side), `${ply + 1}. ${move}`, span("bad", signed(-loss))),
      ),
    );
    [...this.#list.children].forEach((entry, at) => entry.classList.toggle("bad", worst.includes(moves[at])));
    this.#describe();
  }

  async #playFromHere() {
    if (!this.#state) return;
    const position = await call(this.#state.game, "state", this.#namingNow(this.#state));
    location.hash = addressOf("play", { ...(await fieldsOf(position)), you: position.turn });
  }
}

/** @param {ReviewedMove} reviewed */
function describeMove({ best, score, loss, exact }) {
  const scores = `It scores ${exact ? "exactly" : "about"} ${signed(score)}`;
  return loss > 0
    ? `${scores}; ${best} was better, at ${signed(score + loss)}.`
    : `${scores}, and is the best.`;
}
