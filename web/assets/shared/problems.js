// This module tells the user what went wrong, beside the part of the page that failed.

import { button, html } from "./dom.js";

/**
 * This maps the API's fields to the labels of the page's controls.
 * @type {Record<string, string | undefined>}
 */
const LABELS = {
  name_column: "Column of names",
  bot_column: "Column of bots",
  game: "Kind of game",
  encoding: "Encoding",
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
 * Rewords a message from the service for the page's user. Names in backticks are put in quotation marks, and
 * those in `LABELS` are replaced by their labels.
 * @param {string} sentence
 */
export const rewordForPage = (sentence) =>
  sentence.replace(/`([^`]*)`/g, (_, name) => `“${Object.hasOwn(LABELS, name) ? LABELS[name] : name}”`);

/** @param {unknown} error */
export const messageOf = (error) => rewordForPage(error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export const isCancellation = (error) => error instanceof DOMException && error.name === "AbortError";

/** An error that has more to show than a sentence. */
export class DetailedError extends Error {
  /**
   * @param {string} message
   * @param {Node} details
   */
  constructor(message, details) {
    super(message);
    this.details = details;
  }
}

/** Shows the latest error of one part of the page. */
export class ProblemBox {
  #element;

  /** @param {HTMLElement} element It has the role `alert`, and is visible only while it has content. */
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
    if (error instanceof DetailedError) this.#element.append(error.details);
    if (retry) this.#element.append(button(retry, "Try again"));
    this.#element.scrollIntoView({ block: "nearest" });
  }

  /**
   * Clears the box and runs an action. If the action fails, the error is shown and not rethrown.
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
   * Works like `run`, and adds a button to any error that runs the action again.
   * @param {() => unknown} action
   * @returns {Promise<void>}
   */
  runWithRetry(action) {
    return this.run(action, () => this.runWithRetry(action));
  }
}
