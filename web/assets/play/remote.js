// This module lets a bot at a URL be the user's opponent. The URL may be secret, so only the tab stores it.

import { call } from "../shared/api.js";
import { byId, html, note, selectOption } from "../shared/dom.js";
import { faultExchange } from "../shared/faults.js";
import { requestFor } from "../shared/log.js";
import { DetailedError, rewordForPage } from "../shared/problems.js";
import { randomId } from "../shared/random.js";
import { loadFromTab, saveInTab } from "../shared/tab.js";

/** A bot has this long for a move, which is enough for a sleeping host to wake up. */
const TIME_MS = 30_000;
/** These faults mean that the bot did not answer at all, so another protocol would do no better. */
const NO_ANSWER_FAULTS = ["timeout", "unreachable"];
/** Servers refuse a method with these statuses, or a request that lacks what they look for. */
const STATUSES_OF_A_WRONG_REQUEST = [400, 404, 405, 415, 422, 501];

export class RemoteBot {
  #url = byId("play-url", HTMLInputElement);
  #protocolMenu = byId("play-protocol", HTMLSelectElement);
  #timeMs;
  #gameName = "";
  #gameId = randomId();
  /** @type {string[]} */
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
   * Returns the game after the bot's move. Unless the user has chosen a protocol, or one has worked with this
   * URL, each is tried in turn. If none works, it throws the fault in the protocol that the bot speaks.
   * @param {State} state
   * @param {AbortSignal} signal
   */
  async move(state, signal) {
    const { url } = this;
    const memoryKey = `play.found.${this.#gameName}`;
    const found = loadFromTab(memoryKey);
    const known = this.#protocolMenu.value || (found?.url === url && found.protocol);

    const faults = [];
    for (const protocol of known ? [known] : this.#protocols) {
      const fields = { bot: { url, protocol }, time_ms: this.#timeMs, game_id: this.#gameId };
      const request = { ...requestFor(state), ...fields };
      const { fault, state: after } = await call(state.game, "ask", request, signal);
      if (!fault) {
        saveInTab(memoryKey, { url, protocol });
        return after;
      }
      faults.push(fault);
      if (NO_ANSWER_FAULTS.includes(fault.code)) break;
    }
    throw errorFor(faults);
  }
}

/**
 * Returns the error for the fault in which the bot understood the request best, or for all that are equal in that.
 * @param {Fault[]} faults
 */
function errorFor(faults) {
  const best = Math.max(...faults.map(understanding));
  const [first, other] = faults.filter((fault) => understanding(fault) === best);
  const details = html("div", { className: "stack" }, faultExchange(first));
  if (other)
    details.append(
      note(rewordForPage(`The other protocol failed too. ${other.detail}`)),
      faultExchange(other),
    );
  return new DetailedError(first.detail, details);
}

/**
 * Returns how strongly a fault shows that the bot understood the request. It is 0 where a server turned the
 * request away, or served its front page.
 * @param {Fault} fault
 */
function understanding({ code, status, reply }) {
  if (STATUSES_OF_A_WRONG_REQUEST.includes(status ?? 0)) return 0;
  if (code === "bad_reply" && reply?.trimStart().startsWith("<")) return 0;
  return code === "illegal_move" ? 2 : 1;
}
