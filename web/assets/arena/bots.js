// The list of bots: parsing it, and checking each one.

import { messageOf } from "../shared/alert.js";
import { call } from "../shared/api.js";
import { html, span } from "../shared/dom.js";

/** `name=` is tried last, so that an `=` in a URL's query is not taken for it. */
const NAME = /(?:(?<name>[^=]*?)\s*=\s*)??/.source;
const LEVEL = /level[: ]\s*(?<level>\d+)/.source;
const URL_AND_PROTOCOL = /(?<url>https?:\/\/\S+)(?:\s+(?<protocol>json|fragment))?/.source;
const BOT_LINE = new RegExp(`^${NAME}(?:${LEVEL}|${URL_AND_PROTOCOL})$`, "i");

/**
 * @param {string} text a bot on each line
 * @returns {Bot[]}
 */
export function parseBots(text) {
  return text.split("\n").flatMap((line, index) => (line.trim() ? [parseBot(line.trim(), index + 1)] : []));
}

/**
 * @param {string} line
 * @param {number} lineNumber
 * @returns {Bot}
 */
function parseBot(line, lineNumber) {
  const parts = line.match(BOT_LINE)?.groups;
  if (!parts) {
    throw new Error(`Line ${lineNumber} is not a bot: write an http or https URL, name=URL, or level:N.`);
  }

  const name = parts.name || undefined;
  if (!parts.url) return { name, level: Number(parts.level) };
  const protocol = /** @type {Bot["protocol"]} */ (parts.protocol?.toLowerCase());
  return { name, url: parts.url, protocol };
}

/**
 * A bot's name before the service has given it one.
 * @param {Bot} bot
 */
function labelOf({ name, url }) {
  if (name) return name;
  if (!url || !URL.canParse(url)) return `${url}`;
  const { host, pathname } = new URL(url);
  return host + pathname;
}

/**
 * @param {boolean} ok
 * @param {string} text
 */
const verdict = (ok, text) => span(ok ? "good" : "bad", `${ok ? "✓" : "✗"} ${text}`);

/** @param {(Node | string)[]} content */
const note = (...content) => html("p", { className: "note" }, ...content);

/**
 * All the checks of a bot that passed, or only the failures of one that did not.
 * @param {Replies["check"]} report
 */
function findingsOf({ ok, checks }) {
  const failed = checks.filter((check) => !check.ok);
  const summary = ok ? "ready" : `${failed.length} of ${checks.length} failed`;
  const notes = (ok ? checks : failed).map((check) =>
    note(verdict(check.ok, check.name), ` ${check.detail}`),
  );
  return { ok, summary, notes };
}

/**
 * Checks a bot, and returns at once with the element that will show the findings.
 * @param {string} game
 * @param {Bot} bot
 * @param {number} time_ms
 * @param {AbortSignal} signal
 */
export function checkBot(game, bot, time_ms, signal) {
  const status = span("note", "checking…");
  const heading = html("summary", {}, span("name", labelOf(bot)), status);
  const details = html("details", { className: "check" }, heading);

  call(game, "check", { bot, time_ms }, signal)
    .then(findingsOf, (error) => ({ ok: false, summary: "not checked", notes: [note(messageOf(error))] }))
    .then(({ ok, summary, notes }) => {
      status.replaceWith(verdict(ok, summary));
      details.append(...notes);
      details.open = !ok;
    });
  return details;
}
