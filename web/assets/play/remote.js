// This module lets a bot at a URL be the user's opponent. The URL may be secret, so only the tab stores it.

import { call } from "../shared/api.js";
import { byId, selectOption } from "../shared/dom.js";
import { requestFor } from "../shared/log.js";
import { randomId } from "../shared/random.js";
import { loadFromTab, saveInTab } from "../shared/tab.js";

/** A bot has this long for a move, which is enough for a sleeping host to wake up. */
const TIME_MS = 30_000;
/** These faults mean that the bot did not answer at all, so another protocol would do no better. */
const NO_ANSWER_FAULTS = ["timeout", "unreachable"];

export class RemoteBot {
  #url = byId("play-url", HTMLInputElement);
  #protocolMenu = byId("play-protocol", HTMLSelectElement);
  #timeMs;
  #gameName = "";
  #gameId = randomId();
  /**
   * These are the game type's protocols in the order to try them, with the last one that worked first.
   * @type {string[]}
   */
  #protocols = [];

  /**
   * @param {Catalog["limits"]} limits
   * @param {() => void} onChange
   */
  constructor(limits, onChange) {
    this.#timeMs = Math.min(TIME_MS, limits.clock_ms);
    this.#url.value = loadFromTab("play.url") ?? "";

    this.#url.onchange = this.#protocolMenu.onchange = () => {
      saveInTab("play.url", this.#url.value);
      saveInTab(`play.protocol.${this.#gameName}`, this.#protocolMenu.value);
      onChange();
    };
  }

  /** @param {GameInfo} game */
  newGame({ name, protocols }) {
    this.#gameName = name;
    this.#gameId = randomId();
    this.#protocols = protocols;
    this.#protocolMenu.replaceChildren(
      new Option("Find it", ""),
      ...protocols.map((name) => new Option(name)),
    );
    selectOption(this.#protocolMenu, loadFromTab(`play.protocol.${name}`));
  }

  get url() {
    return this.#url.value.trim();
  }

  get name() {
    return (URL.canParse(this.url) && new URL(this.url).host) || "Bot";
  }

  /**
   * Returns the game after the bot's move. Unless the user has chosen a protocol, each is tried in turn. If
   * none works, it throws the most informative fault.
   * @param {State} state
   * @param {AbortSignal} signal
   */
  async move(state, signal) {
    const chosen = this.#protocolMenu.value;
    const faults = [];
    for (const protocol of chosen ? [chosen] : this.#protocols) {
      const fields = { bot: { url: this.url, protocol }, time_ms: this.#timeMs, game_id: this.#gameId };
      const request = { ...requestFor(state), ...fields };
      const { fault, state: after } = await call(state.game, "ask", request, signal);
      if (!fault) {
        this.#protocols = [...new Set([protocol, ...this.#protocols])];
        return after;
      }
      faults.push(fault);
      if (NO_ANSWER_FAULTS.includes(fault.code)) break;
    }

    // A bot refuses the wrong protocol with an HTTP status, so any other fault says more.
    const { code, detail, reply } = faults.find(({ code }) => code !== "http_status") ?? faults[0];
    throw new Error(reply && code !== "http_status" ? `${detail} It answered: ${reply}` : detail);
  }
}
