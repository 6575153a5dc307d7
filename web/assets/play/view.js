// Play: a game between the person and an opponent.

import { addressOf, fieldsOf, isOwnAddress, namingIn, writeAddress } from "../shared/address.js";
import { attempt, report } from "../shared/alert.js";
import { call, fetchPicture } from "../shared/api.js";
import { button, byId, html } from "../shared/dom.js";
import { Latest, pause } from "../shared/latest.js";
import { namingBefore, namingOf, pliesOf } from "../shared/log.js";
import { plyLabel, reveal, showPlayers } from "../shared/panels.js";
import { GameChooser, kindNamed, settingsOf } from "../shared/settings.js";
import { capitalise, describeResult, signed } from "../shared/words.js";
import { Board } from "./board.js";
import { Opponent } from "./opponent.js";

/** The least time for which a position shows before the opponent's move replaces it. */
const GLANCE_MS = matchMedia("(prefers-reduced-motion)").matches ? 0 : 450;
const HINT_MS = 400;
const MOST_CHOICES = 8;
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
    (moves, isPartway) => this.#offer(moves, isPartway),
  );
  #work = new Latest();
  #hinting = new Latest();
  /** @type {State | undefined} */
  #state;

  /** @param {Catalog} catalog */
  constructor(catalog) {
    this.#catalog = catalog;
    const setup = byId("play-setup", HTMLFormElement);
    this.#chooser = new GameChooser(setup, byId("play-game"), catalog, () => setup.requestSubmit());
    this.#opponent = new Opponent(catalog, () => this.#carryOn());
    setup.onsubmit = (event) => {
      event.preventDefault();
      attempt(() => this.#begin(this.#chooser.kind, this.#chooser.settings));
    };
    byId("play-url").onkeydown = (event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      byId("play-board").focus();
    };
    byId("play-typing").onsubmit = (event) => {
      event.preventDefault();
      const typed = byId("play-typed", HTMLInputElement);
      if (this.#isPersonsTurn) this.#play(typed.value);
      typed.value = "";
    };
    byId("play-undo").onclick = () => this.#undo();
    byId("play-resign").onclick = () => this.#play("resign");
    byId("play-hint").onclick = () => attempt(() => this.#hint());
    byId("play-share").onclick = () => attempt(copyAddress);
  }

  /** @param {URLSearchParams} query */
  async open(query) {
    if (this.#state && isOwnAddress("play")) return;
    this.#opponent.read(query);
    try {
      const kind = kindNamed(this.#catalog, query.get("game"));
      const naming = await namingIn(query);
      const isNew = Object.keys(naming).length === 0;
      this.#chooser.show(kind, {});
      await this.#begin(kind, isNew ? this.#chooser.settings : naming, !isNew);
    } catch (error) {
      report(error);
      if (!this.#state) await this.#begin(this.#chooser.kind, this.#chooser.settings);
    }
  }

  /**
   * @param {Kind} kind
   * @param {Naming} naming
   * @param {boolean} [fillsForm] whether the form takes the game's settings
   */
  async #begin(kind, naming, fillsForm) {
    const signal = this.#work.begin();
    const state = await call(kind.name, "state", naming, signal);
    if (fillsForm) this.#chooser.show(kind, settingsOf(state));
    this.#opponent.prepare(kind);
    this.#continue(state, signal).catch(report);
  }

  /** @param {string} move */
  #play(move) {
    this.#change((state, signal) => call(state.game, "play", { ...namingOf(state), move }, signal));
  }

  #undo() {
    const at = this.#lastOwnEvent;
    if (at > 0) this.#change((state, signal) => call(state.game, "state", namingBefore(state, at), signal));
  }

  #carryOn() {
    this.#change(async (state) => state);
  }

  /**
   * Goes on from the game that `step` gives, or from the same game if it is refused.
   * @param {(state: State, signal: AbortSignal) => Promise<State>} step
   */
  #change(step) {
    const before = this.#state;
    if (!before) return;
    const signal = this.#work.begin();
    this.#hinting.cancel();
    this.#board.lock();
    attempt(async () => {
      const after = await step(before, signal).catch((error) => {
        report(error);
        return before;
      });
      await this.#continue(after, signal);
    });
  }

  /**
   * Shows a game, and lets the opponent move for as long as it has the turn.
   * @param {State} state
   * @param {AbortSignal} signal
   */
  async #continue(state, signal) {
    try {
      await this.#show(state, signal);
      while (this.#opponent.plays(state.turn) && !this.#opponent.lacksUrl) {
        [state] = await Promise.all([this.#opponent.move(state, signal), pause(GLANCE_MS)]);
        await this.#show(state, signal);
      }
    } catch (error) {
      signal.throwIfAborted();
      byId("play-status").textContent = "The game is held up";
      byId("play-choices").replaceChildren(button(() => this.#carryOn(), "Try again"));
      throw error;
    }
  }

  /**
   * @param {State} state
   * @param {AbortSignal} signal
   */
  async #show(state, signal) {
    const drawing = fetchPicture(state.game, namingOf(state), signal);
    const [picture, fields] = await Promise.all([drawing, fieldsOf(state, signal)]);
    signal.throwIfAborted();
    this.#hinting.cancel();
    this.#state = state;
    const { names } = this.#opponent;
    writeAddress("play", { ...fields, ...this.#opponent.fields });
    byId("play-review", HTMLAnchorElement).href = addressOf("replay", { ...fields, ...names });
    this.#board.show(picture, this.#isPersonsTurn);
    showPlayers(byId("play-players"), state, names);
    byId("play-status").textContent = this.#status(state);
    byId("play-remark").textContent = this.#remark(state);

    const list = byId("play-moves");
    list.replaceChildren(...pliesOf(state).map((ply, index) => html("li", {}, ...plyLabel(ply, index))));
    reveal(list, list.lastElementChild);
    byId("play-legal").replaceChildren(...state.legal.map((move) => new Option(move)));
    byId("play-undo", HTMLButtonElement).disabled = this.#lastOwnEvent < 0;
    for (const id of ["play-hint", "play-resign"])
      byId(id, HTMLButtonElement).disabled = !this.#isPersonsTurn;
  }

  /** @param {State} state */
  #status({ result, turn, dice }) {
    if (result) return describeResult(result);
    if (this.#opponent.plays(turn)) {
      return this.#opponent.lacksUrl ? "Give the bot’s URL" : `${this.#opponent.name} is thinking…`;
    }
    const whose = this.#opponent.fields.you === "both" ? `${capitalise(turn ?? "")} to move` : "Your move";
    return dice ? `${whose}: ${dice.join(" and ")}` : whose;
  }

  /** @param {State} state */
  #remark(state) {
    if (state.result) return "";
    const last = pliesOf(state).at(-1);
    const played = last ? `${capitalise(last.side)} played ${last.move}.` : "";
    const skipped = state.events.at(-1)?.kind === "pass" && last?.side === state.turn;
    return `${played} ${skipped ? "The other side has no move." : (PHASE_REMARKS[state.phase] ?? "")}`.trim();
  }

  /**
   * @param {string[]} moves
   * @param {boolean} isPartway
   */
  #offer(moves, isPartway) {
    const holder = byId("play-choices");
    const shown = isPartway && moves.length > MOST_CHOICES ? [] : moves;
    if (holder.contains(document.activeElement)) byId("play-board").focus({ preventScroll: true });
    holder.replaceChildren(...shown.map((move) => button(() => this.#play(move), capitalise(move))));
    if (!isPartway) return;
    holder.append(
      Object.assign(
        button(() => this.#board.startAgain(), "Cancel"),
        { className: "quiet" },
      ),
    );
  }

  async #hint() {
    if (!this.#state) return;
    const body = { ...namingOf(this.#state), time_ms: Math.min(HINT_MS, this.#catalog.limits.think_ms) };
    const { move, score, exact } = await call(this.#state.game, "move", body, this.#hinting.begin());
    this.#board.hint(move);
    byId("play-remark").textContent =
      `Try ${move}: it scores ${exact ? "exactly" : "about"} ${signed(score ?? 0)}.`;
  }

  get #isPersonsTurn() {
    return Boolean(this.#state?.turn) && !this.#opponent.plays(this.#state?.turn);
  }

  /** The index of the event that Undo takes back, or -1. */
  get #lastOwnEvent() {
    if (!this.#state) return -1;
    const resignation = this.#state.events.findIndex(({ kind }) => kind === "resign");
    if (resignation >= 0) return resignation;
    return pliesOf(this.#state).findLast(({ side }) => !this.#opponent.plays(side))?.at ?? -1;
  }
}

async function copyAddress() {
  if (!isSecureContext) throw new Error("Copy the link from the address bar: it holds the game.");
  await navigator.clipboard.writeText(location.href);
  byId("play-remark").textContent = "The link is copied.";
}
