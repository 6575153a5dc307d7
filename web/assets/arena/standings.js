// This module draws the standings and the cross-table from the service's report.

import { html, span, svg } from "../shared/dom.js";
import { formatSigned } from "../shared/words.js";
import { botWithBuild } from "./labels.js";

/** @typedef {Schemas["PairResult"]} Pair */

/** The widest interval reaches this far from the middle of its bar, which leaves room for a rounded end. */
const BAR_EXTENT_PERCENT = 47;
/** A cross-table cell is tinted this strongly when one bot won every game. */
const MAX_TINT_PERCENT = 30;

/** @param {Node | string} content */
const cell = (content) => html("td", {}, content);

/**
 * Builds a table in which each row begins with a bot's rank and its name.
 * @param {string} className
 * @param {string[]} headings They head the columns after the rank and the name.
 * @param {Standing[]} standings
 * @param {(standing: Standing) => HTMLTableCellElement[]} cellsOf
 */
function rankedTable(className, headings, standings, cellsOf) {
  const headCells = ["Rank", "Bot", ...headings].map((heading) => html("th", { scope: "col" }, heading));
  const bodyRows = standings.map((standing) =>
    html(
      "tr",
      {},
      cell(`${standing.rank}`),
      html("th", { scope: "row" }, botWithBuild(standing.name, standing)),
      ...cellsOf(standing),
    ),
  );
  return html(
    "table",
    { className },
    html("thead", {}, html("tr", {}, ...headCells)),
    html("tbody", {}, ...bodyRows),
  );
}

/**
 * Draws a bot's rating and its confidence interval on a scale from `-maxElo` to `maxElo`.
 * @param {Standing} standing
 * @param {number} maxElo
 */
function errorBar({ elo, elo_low, elo_high }, maxElo) {
  const x = (/** @type {number} */ rating) => `${50 + (BAR_EXTENT_PERCENT * rating) / maxElo}%`;
  const bar = svg(
    "svg",
    { class: "error-bar", "aria-hidden": "true" },
    svg("line", { x1: "50%", x2: "50%", y2: "100%", class: "zero" }),
    svg("line", { x1: x(elo_low), x2: x(elo_high), y1: "50%", y2: "50%", class: "range" }),
    svg("circle", { cx: x(elo), cy: "50%", r: 4.5 }),
  );
  return span("interval", bar, span("note", `${formatSigned(elo_low, 0)} to ${formatSigned(elo_high, 0)}`));
}

/** @param {Standing} standing */
function pointsLabel({ points, unplayed_wins }) {
  const total = html("b", {}, `${points}`);
  return unplayed_wins ? span("", total, span("unplayed", ` (${unplayed_wins} unplayed)`)) : total;
}

/**
 * Builds the table of standings. All its error bars share one scale.
 * @param {Standing[]} standings
 */
export function standingsTable(standings) {
  const maxElo = Math.max(1, ...standings.flatMap(({ elo_low, elo_high }) => [-elo_low, elo_high]));
  /** @type {Record<string, (standing: Standing) => Node | string>} */
  const columns = {
    Points: pointsLabel,
    "Tie-break": ({ tiebreak }) => `${tiebreak}`,
    "W–D–L": ({ wins, draws, losses }) => `${wins}–${draws}–${losses}`,
    Faults: ({ faults }) => span(faults ? "bad" : "", `${faults}`),
    "ms a move": ({ p50_ms }) => p50_ms?.toFixed(1) ?? "–",
    Elo: ({ elo }) => formatSigned(elo, 0),
    "95% interval": (standing) => errorBar(standing, maxElo),
  };

  // On a narrow screen, each cell shows its own label.
  return rankedTable("standings", Object.keys(columns), standings, (standing) =>
    Object.entries(columns).map(([label, contentOf]) => {
      const element = cell(contentOf(standing));
      element.dataset.label = label;
      return element;
    }),
  );
}

/**
 * Returns a function that looks up two bots' points against each other, or undefined if they have not met.
 * @param {Pair[]} pairs
 * @returns {(name: string, opponent: string) => [number, number] | undefined}
 */
export function pointsBetween(pairs) {
  const byNames = new Map();
  for (const { a, b, wins, draws, losses } of pairs) {
    if (wins + draws + losses === 0) continue;
    byNames.set(JSON.stringify([a, b]), [wins + draws / 2, losses + draws / 2]);
    byNames.set(JSON.stringify([b, a]), [losses + draws / 2, wins + draws / 2]);
  }
  return (name, opponent) => byNames.get(JSON.stringify([name, opponent]));
}

/** @param {TournamentReport} report */
export function crossTable({ standings, pairs }) {
  const points = pointsBetween(pairs);
  const ranks = standings.map(({ rank }) => `${rank}`);
  return rankedTable("cross", ranks, standings, ({ name }) =>
    standings.map((opponent) => pairCell(`${name} against ${opponent.name}`, points(name, opponent.name))),
  );
}

/**
 * Builds the cell for one bot's points against another, tinted by the size of its lead or deficit.
 * @param {string} title
 * @param {[number, number] | undefined} points
 */
function pairCell(title, points) {
  if (!points) return cell("·");

  const [own, other] = points;
  const lead = (own - other) / (own + other);
  const element = html("td", { title, className: lead < 0 ? "behind" : "ahead" }, `${own}–${other}`);
  element.style.setProperty("--lead", `${Math.abs(lead) * MAX_TINT_PERCENT}%`);
  return element;
}
