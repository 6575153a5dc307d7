// Telling the user what went wrong, beside the thing that it is about.

import { button, html } from "./dom.js";

/** @type {Record<string, string | undefined>} The service's fields and flags, as the page labels them. */
const LABELS = {
  "--name-column": "Column of names",
  "--bot-column": "Column of bots",
  games_per_pair: "Games a pair",
  time_ms: "ms a move",
  stages: "Stages",
  bots: "Bots",
  "bot.url": "Bot’s URL",
  bot: "Bot’s URL",
  komi: "Komi",
  handicap: "Handicap",
  size: "Size",
};

/**
 * A sentence of the service's, which sets names in backticks, in the page's own words.
 * @param {string} sentence
 */
export const inPlainWords = (sentence) =>
  sentence
    .replace("with `--game`, or in a request's `game`", "under “Kind of game”")
    .replace(/`([^`]*)`/g, (_, name) => `“${Object.hasOwn(LABELS, name) ? LABELS[name] : name}”`);

/** @param {unknown} error */
export const messageOf = (error) => inPlainWords(error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export const isCancellation = (error) => error instanceof DOMException && error.name === "AbortError";

/** The place for the latest problem with one part of the page. */
export class ProblemBox {
  #element;

  /** @param {HTMLElement} element it has the role `alert`, and shows only while it has content */
  constructor(element) {
    this.#element = element;
  }

  clear() {
    this.#element.replaceChildren();
  }

  /**
   * Shows an error, unless it only says that the work was cancelled.
   * @param {unknown} error
   * @param {() => unknown} [retry]
   */
  show(error, retry) {
    if (isCancellation(error)) return;
    this.#element.replaceChildren(html("p", {}, messageOf(error)));
    if (retry) this.#element.append(button(retry, "Try again"));
    this.#element.scrollIntoView({ block: "nearest" });
  }

  /**
   * Does what the user asked for, and shows its failure in place of any earlier one.
   * @param {() => unknown} action
   * @param {() => unknown} [retry]
   */
  async run(action, retry) {
    this.clear();
    try {
      await action();
    } catch (error) {
      this.show(error, retry);
    }
  }

  /**
   * As `run`, with a button to try the same again.
   * @param {() => unknown} action
   * @returns {Promise<void>}
   */
  runWithRetry(action) {
    return this.run(action, () => this.runWithRetry(action));
  }
}
