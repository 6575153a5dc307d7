// Who the person plays: a level of the engine, a bot at a URL, or nobody.

import { call, randomSeed } from "../shared/api.js";
import { byId, choose } from "../shared/dom.js";
import { namingOf } from "../shared/log.js";
import { recall, remember } from "../shared/tab.js";

const USUAL_LEVEL = "3";
/** Long enough for a host that has to wake up. */
const BOT_TIME_MS = 30_000;

export class Opponent {
  #who = byId("play-opponent", HTMLSelectElement);
  #side = byId("play-side", HTMLSelectElement);
  #url = byId("play-url", HTMLInputElement);
  #protocol = byId("play-protocol", HTMLSelectElement);
  #limits;
  /** Varies the engine's play from game to game. */
  #seed = randomSeed();

  /**
   * @param {Catalog} catalog
   * @param {() => void} onChange
   */
  constructor({ levels, limits }, onChange) {
    this.#limits = limits;
    this.#who.append(
      ...levels.map((level) => new Option(`Level ${level}`, `${level}`)),
      new Option("A bot’s URL", "bot"),
    );
    choose(this.#who, USUAL_LEVEL);
    this.#url.value = recall("play.url") ?? "";
    for (const control of [this.#who, this.#side, this.#url, this.#protocol]) {
      control.onchange = () => {
        remember("play.url", this.#url.value);
        remember("play.protocol", this.#protocol.value);
        this.#showBotFields();
        onChange();
      };
    }
  }

  /** @param {Kind} kind */
  prepare({ protocols }) {
    this.#seed = randomSeed();
    this.#protocol.replaceChildren(...protocols.map((name) => new Option(name)));
    choose(this.#protocol, recall("play.protocol"));
  }

  /** For the address. It never holds the bot's URL, which may be secret. */
  get fields() {
    return { opponent: this.#who.value, you: this.#side.value };
  }

  /** @param {URLSearchParams} query */
  read(query) {
    choose(this.#who, query.get("opponent"));
    choose(this.#side, query.get("you"));
    this.#showBotFields();
  }

  /** @param {Side | null | undefined} side */
  plays(side) {
    return Boolean(side) && ![side, "both"].includes(this.#side.value);
  }

  get name() {
    if (!this.#isBot) return `Level ${this.#who.value}`;
    return URL.canParse(this.#url.value) ? new URL(this.#url.value).host : "Bot";
  }

  /** @returns {Record<Side, string>} */
  get names() {
    if (this.#side.value === "both") return { black: "Black", white: "White" };
    return this.plays("black") ? { black: this.name, white: "You" } : { black: "You", white: this.name };
  }

  get lacksUrl() {
    return this.#isBot && !this.#url.value.trim();
  }

  /**
   * The game after the opponent's move.
   * @param {State} state
   * @param {AbortSignal} signal
   */
  async move(state, signal) {
    const naming = namingOf(state);
    if (!this.#isBot) {
      const seed = state.dice === undefined ? this.#seed : state.seed;
      return (await call(state.game, "move", { ...naming, seed, level: Number(this.#who.value) }, signal))
        .state;
    }
    const bot = { url: this.#url.value.trim(), protocol: this.#protocol.value };
    const time_ms = Math.min(BOT_TIME_MS, this.#limits.clock_ms);
    const { fault, state: after } = await call(state.game, "ask", { ...naming, bot, time_ms }, signal);
    if (!fault) return after;
    throw new Error(fault.reply ? `${fault.detail} It answered: ${fault.reply}` : fault.detail);
  }

  get #isBot() {
    return this.#who.value === "bot";
  }

  #showBotFields() {
    byId("play-bot").hidden = !this.#isBot;
  }
}
