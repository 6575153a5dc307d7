// This module labels a bot in the Arena's tables, with its name and what it runs.

import { span } from "../shared/dom.js";

/** @typedef {{built_in?: boolean, version?: string | null}} Build */

/**
 * Returns a bot's name, marked if it is Outflank's own engine, and followed by its version if it has one. Bots
 * choose their own names and versions, so the mark has a look that text cannot imitate.
 * @param {string} name
 * @param {Build} build
 */
export function botWithBuild(name, { built_in, version }) {
  const label = span("bot", span("name", name));
  if (built_in) label.append(" ", span("built-in", "built-in"));
  if (version) label.append(" ", span("version", `version ${version}`));
  return label;
}

/**
 * Returns a function that looks up what a bot of a report runs.
 * @param {TournamentReport} report
 * @returns {(name: string) => Build}
 */
export function buildsIn({ standings, built_in = [] }) {
  const ranked = new Map(standings.map((standing) => [standing.name, standing]));
  return (name) => ranked.get(name) ?? { built_in: built_in.includes(name) };
}
