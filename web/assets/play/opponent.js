// Who the user plays: a level of the engine, a bot at a URL, or nobody.

import { call, randomSeed } from "../shared/api.js";
import { byId, selectOption } from "../shared/dom.js";
import { requestFor } from "../shared/log.js";
import { load, save } from "../shared/tab.js";

const DEFAULT_LEVEL = "3";
/** Long enough for a host that has to wake up. */
const BOT_TIME_MS = 30_000;

export class Opponent {
  /** A level's number, or `bot`. */
  #player = byId("play-opponent", HTMLSelectElement);
  /** The user's side, or `both`. */
  #userSide = byId("play-side", HTMLSelectElement);
  #url = byId("play-url", HTMLInputElement);
  #protocol = byId("play-protocol", HTMLSelectElement);
  #limits;
  /** Varies the engine's play from game to game. */
  #engineSeed = randomSeed();

  /**
   * @param {Catalog} catalog
   * @param {() => void} onChange
   */
  constructor({ levels, limits }, onChange) {
    this.#limits = limits;

    const levelOptions = levels.map((level) => new Option(`Level ${level}`, `${level}`));
    this.#player.append(...levelOptions, new Option("A bot’s URL", "bot"));
    selectOption(this.#player, DEFAULT_LEVEL);
    this.#url.value = load("play.url") ?? "";

    for (const control of [this.#player, this.#userSide, this.#url, this.#protocol]) {
      control.onchange = () => {
        save("play.url", this.#url.value);
        save("play.protocol", this.#protocol.value);
        this.#toggleBotFields();
        onChange();
      };
    }
  }

  /** @param {GameInfo} game */
  newGame({ protocols }) {
    this.#engineSeed = randomSeed();
    this.#protocol.replaceChildren(...protocols.map((name) => new Option(name)));
    selectOption(this.#protocol, load("play.protocol"));
  }

  /** These never hold the bot's URL, which may be secret. */
  get addressFields() {
    return { opponent: this.#player.value, you: this.#userSide.value };
  }

  /** @param {URLSearchParams} query */
  readAddress(query) {
    selectOption(this.#player, query.get("opponent"));
    selectOption(this.#userSide, query.get("you"));
    this.#toggleBotFields();
  }

  /** Whether two people share the board. */
  get isNobody() {
    return this.#userSide.value === "both";
  }

  /** @param {Side | null | undefined} side */
  plays(side) {
    return Boolean(side) && !this.isNobody && side !== this.#userSide.value;
  }

  get name() {
    if (!this.#isBot) return `Level ${this.#player.value}`;
    return URL.canParse(this.#url.value) ? new URL(this.#url.value).host : "Bot";
  }

  /** @returns {Record<Side, string>} */
  get playerNames() {
    if (this.isNobody) return { black: "Black", white: "White" };
    return this.plays("black") ? { black: this.name, white: "You" } : { black: "You", white: this.name };
  }

  get needsUrl() {
    return this.#isBot && !this.#url.value.trim();
  }

  /**
   * The game after the opponent's move. A bot's fault throws.
   * @param {State} state
   * @param {AbortSignal} signal
   */
  move(state, signal) {
    return this.#isBot ? this.#botMove(state, signal) : this.#engineMove(state, signal);
  }

  /**
   * @param {State} state
   * @param {AbortSignal} signal
   */
  async #engineMove(state, signal) {
    // In a game with dice the seed rolls them, so it must stay the game's own.
    const hasDice = state.dice !== undefined;
    const seed = hasDice ? state.seed : this.#engineSeed;
    const level = Number(this.#player.value);

    const reply = await call(state.game, "move", { ...requestFor(state), seed, level }, signal);
    return reply.state;
  }

  /**
   * @param {State} state
   * @param {AbortSignal} signal
   */
  async #botMove(state, signal) {
    const bot = { url: this.#url.value.trim(), protocol: this.#protocol.value };
    const time_ms = Math.min(BOT_TIME_MS, this.#limits.clock_ms);

    const reply = await call(state.game, "ask", { ...requestFor(state), bot, time_ms }, signal);
    const { fault } = reply;
    if (fault) throw new Error(fault.reply ? `${fault.detail} It answered: ${fault.reply}` : fault.detail);
    return reply.state;
  }

  get #isBot() {
    return this.#player.value === "bot";
  }

  #toggleBotFields() {
    byId("play-bot").hidden = !this.#isBot;
  }
}
