// This module manages the user's opponent: the engine at a level or a rating, a bot at a URL, or a second
// person at the same board.

import { call } from "../shared/api.js";
import { byId, selectOption } from "../shared/dom.js";
import { requestFor } from "../shared/log.js";
import { randomSeed } from "../shared/random.js";
import { RemoteBot } from "./remote.js";

const DEFAULT_LEVEL = "3";
const RATING_STEP = 50;
const RATED = /^elo:(\d+)$/;

export class Opponent {
  /** This menu's value is a level's number, `elo` or `bot`. */
  #playerMenu = byId("play-opponent", HTMLSelectElement);
  #sideMenu = byId("play-side", HTMLSelectElement);
  #rating = byId("play-rating", HTMLInputElement);
  #bot;
  #levels;
  /** A new seed for each game varies the engine's play. */
  #engineSeed = randomSeed();
  /** The slider stops at the top of each game's scale, so this remembers what the user had chosen. */
  #wantedRating = this.#rating.value;

  /**
   * The seating says who the opponent is and which side the user has in the current game. The form may
   * already hold other values for the next game. Both fields go into links under these names.
   */
  seating = { opponent: DEFAULT_LEVEL, you: "black" };

  /**
   * @param {Catalog} catalog
   * @param {() => void} onChange It is called when the user changes the form.
   */
  constructor({ levels, limits }, onChange) {
    this.#levels = levels;
    this.#bot = new RemoteBot(limits, onChange);

    this.#playerMenu.append(new Option("By rating", "elo"));
    this.#playerMenu.append(...levels.map((level) => new Option("", `${level}`)));
    this.#playerMenu.append(new Option("A bot’s URL", "bot"));
    selectOption(this.#playerMenu, DEFAULT_LEVEL);

    this.#rating.oninput = () => {
      this.#wantedRating = this.#rating.value;
      this.#showFields();
    };
    for (const control of [this.#playerMenu, this.#sideMenu, this.#rating]) control.onchange = onChange;
  }

  /**
   * Sets the seating for a new game from the form, after copying into the form any seating that `query` has.
   * @param {GameInfo} gameType
   * @param {URLSearchParams} [query]
   */
  newGame(gameType, query) {
    this.#engineSeed = randomSeed();
    this.#bot.newGame(gameType);

    for (const [index, level] of this.#levels.entries()) {
      // The scale begins at a random mover's 0, and a measured rating just below that is noise.
      this.#playerMenu.options[index + 1].text =
        `Level ${level} (${Math.max(0, gameType.level_elos[index])})`;
    }
    this.#rating.max = `${gameType.level_elos.at(-1)}`;

    const rating = query?.get("opponent")?.match(RATED)?.[1];
    this.#wantedRating = rating ?? this.#wantedRating;
    this.#rating.step = Number(this.#wantedRating) % RATING_STEP === 0 ? `${RATING_STEP}` : "1";
    this.#rating.value = this.#wantedRating;
    selectOption(this.#playerMenu, rating ? "elo" : query?.get("opponent"));
    selectOption(this.#sideMenu, query?.get("you"));
    this.applyForm({ opponent: true, you: true });
  }

  /**
   * Copies from the form the parts of the seating that may still change in this game.
   * @param {{opponent: boolean, you: boolean}} mayChange
   */
  applyForm(mayChange) {
    const wanted = this.#seatingInForm;
    if (mayChange.opponent) this.seating.opponent = wanted.opponent;
    if (mayChange.you) this.seating.you = wanted.you;
    this.#showFields();
  }

  /** Returns whether the form has a seating that waits for the next game. */
  get hasChangeWaiting() {
    const { opponent, you } = this.#seatingInForm;
    return opponent !== this.seating.opponent || you !== this.seating.you;
  }

  get #seatingInForm() {
    const player = this.#playerMenu.value;
    return { opponent: player === "elo" ? `elo:${this.#rating.value}` : player, you: this.#sideMenu.value };
  }

  /** Returns whether two people share the board, so that the page plays neither side. */
  get isHotSeat() {
    return this.seating.you === "both";
  }

  /** Returns the side whose end of the board is nearest to the user. */
  get bottom() {
    return this.seating.you === "white" ? "white" : "black";
  }

  /**
   * Returns whether the engine or the bot moves for this side.
   * @param {Side | null | undefined} side
   */
  plays(side) {
    return Boolean(side) && !this.isHotSeat && side !== this.seating.you;
  }

  get name() {
    if (this.isBot) return this.#bot.name;
    const { elo, level } = this.#strength;
    return elo === undefined ? `Level ${level}` : `Rated ${elo}`;
  }

  /** @returns {Record<Side, string>} */
  get playerNames() {
    if (this.isHotSeat) return { black: "Black", white: "White" };
    return this.plays("black") ? { black: this.name, white: "You" } : { black: "You", white: this.name };
  }

  get needsUrl() {
    return this.isBot && !this.#bot.url;
  }

  /**
   * Returns the game after the opponent's move. It throws if a bot fails to give a legal move.
   * @param {State} state
   * @param {AbortSignal} signal
   */
  async move(state, signal) {
    if (this.isBot) return this.#bot.move(state, signal);

    // In a game with dice the seed rolls them, so it must stay the game's own.
    const hasDice = state.dice !== undefined;
    const seed = hasDice ? state.seed : this.#engineSeed;
    const reply = await call(state.game, "move", { ...requestFor(state), seed, ...this.#strength }, signal);
    return reply.state;
  }

  get isBot() {
    return this.seating.opponent === "bot";
  }

  get #strength() {
    const rating = this.seating.opponent.match(RATED)?.[1];
    return rating ? { elo: Number(rating) } : { level: Number(this.seating.opponent) };
  }

  #showFields() {
    byId("play-bot").hidden = this.#playerMenu.value !== "bot";
    byId("play-rated").hidden = this.#playerMenu.value !== "elo";
    byId("play-rating-shown").textContent = this.#rating.value;
  }
}
