// The standings and the cross-table, as the service's report gives them.

import { html, span, svg } from "../shared/dom.js";
import { signed } from "../shared/words.js";

/** @typedef {Schemas["PairResult"]} Pair */

/** How far the widest interval reaches from the middle of its bar, which leaves room for a round end. */
const BAR_EXTENT_PERCENT = 47;
/** The strength of a cross-table cell's colour for a clean sweep. */
const MAX_TINT_PERCENT = 30;

/** @param {Node | string} content */
const cell = (content) => html("td", {}, content);

/**
 * A table in which each row begins with a bot's rank and its name.
 * @param {string} className
 * @param {string[]} headings for the columns after those two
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
      html("th", { scope: "row" }, standing.name),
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
 * @param {Standing} standing
 * @param {number} maxElo the rating at each end of the scale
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
  return span("interval", bar, span("note", `${signed(elo_low, 0)} to ${signed(elo_high, 0)}`));
}

/**
 * Every error bar is on one scale.
 * @param {Standing[]} standings
 */
export function standingsTable(standings) {
  const maxElo = Math.max(1, ...standings.flatMap(({ elo_low, elo_high }) => [-elo_low, elo_high]));
  /** @type {Record<string, (standing: Standing) => Node | string>} */
  const columns = {
    Points: ({ points }) => html("b", {}, `${points}`),
    "Tie-break": ({ tiebreak }) => `${tiebreak}`,
    "W–D–L": ({ wins, draws, losses }) => `${wins}–${draws}–${losses}`,
    Faults: ({ faults }) => span(faults ? "bad" : "", `${faults}`),
    "ms a move": ({ p50_ms }) => p50_ms?.toFixed(1) ?? "–",
    Elo: ({ elo }) => signed(elo, 0),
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
 * Looks up one bot's points against another, and the other's against it.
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
 * One bot's points against another, tinted by the size of its lead or deficit.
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
