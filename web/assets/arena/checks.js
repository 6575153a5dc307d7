// This module has the service check each bot before a tournament, and shows the findings.

import { call } from "../shared/api.js";
import { html, note, span } from "../shared/dom.js";
import { messageOf, rewordForPage } from "../shared/problems.js";
import { botLabel } from "./roster.js";

/** A browser opens only six connections to a server, and bots that hang must not hold them all. */
const MAX_CONCURRENT_CHECKS = 3;

/**
 * @param {boolean} ok
 * @param {string} text
 */
const verdict = (ok, text) => span(ok ? "good" : "bad", `${ok ? "✓" : "✗"} ${text}`);

/**
 * Summarises a bot's report. The notes list every check if the bot passed, and only the failures otherwise.
 * @param {Replies["check"]} report
 */
function findingsOf({ ok, checks }) {
  const failed = checks.filter((check) => !check.ok);
  const summary = ok ? "ready" : `${failed.length} of ${checks.length} failed`;
  const notes = (ok ? checks : failed).map((check) =>
    note(verdict(check.ok, check.name), ` ${rewordForPage(check.detail)}`),
  );
  return { ok, summary, notes };
}

/**
 * Returns the findings for a bot that the service could not check at all.
 * @param {unknown} error
 */
const findingsOfError = (error) => ({ ok: false, summary: "not checked", notes: [note(messageOf(error))] });

/**
 * Starts checking the bots that have URLs, and returns at once with the elements that will show the findings.
 * @param {string} gameName
 * @param {Schemas["Roster"]} roster
 * @param {number} time_ms
 * @param {AbortSignal} signal
 */
export function checkBots(gameName, roster, time_ms, signal) {
  const checks = roster.bots.flatMap((bot, index) => {
    if (!bot.url) return [];
    const status = span("note", "waiting…");
    const heading = html("summary", {}, span("name", botLabel(roster, index)), status);
    return [{ bot, status, details: html("details", { className: "check" }, heading) }];
  });

  // The workers share one iterator, so each check is made once.
  const waiting = checks.values();
  async function work() {
    for (const { bot, status, details } of waiting) {
      status.textContent = "checking…";
      const report = call(gameName, "check", { bot, time_ms }, signal);
      const { ok, summary, notes } = await report.then(findingsOf, findingsOfError);
      status.replaceWith(verdict(ok, summary));
      details.append(...notes);
      details.open = !ok;
    }
  }
  for (let worker = 0; worker < MAX_CONCURRENT_CHECKS; worker++) work();
  return checks.map(({ details }) => details);
}
