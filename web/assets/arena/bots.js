// The list of bots: reading it, and checking each one.

import { messageOf } from "../shared/alert.js";
import { call } from "../shared/api.js";
import { html, span } from "../shared/dom.js";

const LINE = /^(?:([^=]*?)\s*=\s*)??(?:level[: ]\s*(\d+)|(https?:\/\/\S+)(?:\s+(json|fragment))?)$/i;

/**
 * @param {string} text
 * @returns {Bot[]}
 */
export function readBots(text) {
  return text.split("\n").flatMap((line, index) => {
    if (!line.trim()) return [];
    const [isBot, name, level, url, protocol] = line.trim().match(LINE) ?? [];
    if (!isBot)
      throw new Error(`Line ${index + 1} is not a bot: write an http or https URL, name=URL, or level:N.`);
    const spoken = /** @type {Bot["protocol"]} */ (protocol?.toLowerCase());
    return { name: name || undefined, ...(url ? { url, protocol: spoken } : { level: Number(level) }) };
  });
}

/**
 * A bot's name before the service has given it one.
 * @param {Bot} bot
 */
function labelOf({ name, url }) {
  if (name) return name;
  return url && URL.canParse(url) ? new URL(url).host + new URL(url).pathname : `${url}`;
}

/**
 * @param {boolean} ok
 * @param {string} text
 */
const verdict = (ok, text) => span(ok ? "good" : "bad", `${ok ? "✓" : "✗"} ${text}`);

/**
 * Checks a bot, and returns at once with the element that will show the findings.
 * @param {string} game
 * @param {Bot} bot
 * @param {number} time_ms
 * @param {AbortSignal} signal
 */
export function checkBot(game, bot, time_ms, signal) {
  const status = span("note", "checking…");
  const findings = html(
    "details",
    { className: "check" },
    html("summary", {}, span("name", labelOf(bot)), status),
  );
  /**
   * @param {boolean} ok
   * @param {string} summary
   * @param {(Node | string)[][]} lines
   */
  const conclude = (ok, summary, lines) => {
    status.replaceWith(verdict(ok, summary));
    findings.append(...lines.map((line) => html("p", { className: "note" }, ...line)));
    findings.open = !ok;
  };
  call(game, "check", { bot, time_ms }, signal).then(
    ({ ok, checks }) => {
      const failed = checks.filter((check) => !check.ok);
      const lines = (ok ? checks : failed).map((check) => [
        verdict(check.ok, check.name),
        ` ${check.detail}`,
      ]);
      conclude(ok, ok ? "ready" : `${failed.length} of ${checks.length} failed`, lines);
    },
    (error) => conclude(false, "not checked", [[messageOf(error)]]),
  );
  return findings;
}
