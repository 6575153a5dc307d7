// The standings and the cross-table.

import { html, span, svg } from "../shared/dom.js";
import { signed } from "../shared/words.js";

/** @typedef {Pick<Standing, "name" | "games" | "wins" | "draws" | "losses" | "points" | "faults">} Tally */
/** @typedef {{name: string, cells: HTMLTableCellElement[]}} Row */

/** How far the widest interval reaches from the middle of its bar, which leaves room for a round end. */
const BAR_EXTENT_PERCENT = 47;
/** The strength of a cross-table cell's colour for a clean sweep. */
const MAX_TINT_PERCENT = 30;

/**
 * A game as each of its two players saw it.
 * @param {TournamentGame} game
 */
function outcomesOf({ black, white, result: { winner } }) {
  const blackPoints = winner ? Number(winner === "black") : 0.5;
  return [
    { side: "black", name: black, opponent: white, points: blackPoints },
    { side: "white", name: white, opponent: black, points: 1 - blackPoints },
  ];
}

/**
 * The standings so far, best first. Ratings come only with the service's report.
 * @param {string[]} players
 * @param {TournamentGame[]} games
 * @returns {Tally[]}
 */
export function tally(players, games) {
  const zeros = { games: 0, wins: 0, draws: 0, losses: 0, points: 0, faults: 0 };
  const rows = new Map(players.map((name) => [name, { name, ...zeros }]));

  for (const game of games) {
    for (const { side, name, points } of outcomesOf(game)) {
      const row = rows.get(name);
      if (!row) continue;

      row.games += 1;
      row.points += points;
      if (points === 1) row.wins += 1;
      else if (points === 0) row.losses += 1;
      else row.draws += 1;
      if (game.fault?.side === side) row.faults += 1;
    }
  }
  return [...rows.values()].sort((a, b) => b.points - a.points);
}

/** @param {Node | string} content */
const cell = (content) => html("td", {}, content);

/**
 * A table of bots, in which each row begins with its rank and its name.
 * @param {string} className
 * @param {string[]} headings for the columns after those two
 * @param {Row[]} rows
 */
function rankedTable(className, headings, rows) {
  const headCells = ["#", "Bot", ...headings].map((heading) => html("th", { scope: "col" }, heading));
  const bodyRows = rows.map(({ name, cells }, index) => {
    const nameCell = html("th", { scope: "row", title: name }, name);
    return html("tr", {}, cell(`${index + 1}`), nameCell, ...cells);
  });

  const head = html("thead", {}, html("tr", {}, ...headCells));
  return html("table", { className }, head, html("tbody", {}, ...bodyRows));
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

const TALLY_HEADINGS = ["Points", "W–D–L", "Faults"];

/** @param {Tally} row */
const tallyCells = ({ points, wins, draws, losses, faults }) => [
  cell(`${points}`),
  cell(`${wins}–${draws}–${losses}`),
  cell(span(faults ? "bad" : "", `${faults}`)),
];

/**
 * The standings while games are being played.
 * @param {Tally[]} tallies
 */
export function tallyTable(tallies) {
  const rows = tallies.map((row) => ({ name: row.name, cells: tallyCells(row) }));
  return rankedTable("standings", TALLY_HEADINGS, rows);
}

/**
 * The final standings, with every error bar on one scale.
 * @param {Standing[]} standings
 */
export function ratingsTable(standings) {
  const maxElo = Math.max(1, ...standings.flatMap(({ elo_low, elo_high }) => [-elo_low, elo_high]));
  const rows = standings.map((standing) => ({
    name: standing.name,
    cells: [
      cell(html("b", {}, signed(standing.elo, 0))),
      cell(errorBar(standing, maxElo)),
      ...tallyCells(standing),
      cell(standing.p50_ms?.toFixed(1) ?? "–"),
    ],
  }));
  return rankedTable("standings", ["Elo", "95% interval", ...TALLY_HEADINGS, "Median ms"], rows);
}

/**
 * @param {string[]} names in the order of the standings
 * @param {TournamentGame[]} games
 */
export function crossTable(names, games) {
  const pairsByName = new Map(names.map((name) => [name, emptyRow(names)]));
  for (const { name, opponent, points } of games.flatMap(outcomesOf)) {
    const pair = pairsByName.get(name)?.get(opponent);
    if (!pair) continue;
    pair.points += points;
    pair.games += 1;
  }

  const rows = Array.from(pairsByName, ([name, pairs]) => ({
    name,
    cells: Array.from(pairs, ([opponent, pair]) => pairCell(`${name} against ${opponent}`, pair)),
  }));
  const ranks = names.map((_, index) => `${index + 1}`);
  return rankedTable("cross", ranks, rows);
}

/** @param {string[]} opponents */
const emptyRow = (opponents) => new Map(opponents.map((name) => [name, { points: 0, games: 0 }]));

/**
 * One bot's points against another, tinted by the size of its lead or deficit.
 * @param {string} title
 * @param {{points: number, games: number}} pair
 */
function pairCell(title, { points, games }) {
  if (games === 0) return cell("·");

  const lead = (2 * points) / games - 1;
  const element = html(
    "td",
    { title, className: lead < 0 ? "behind" : "ahead" },
    `${points}–${games - points}`,
  );
  element.style.setProperty("--lead", `${Math.abs(lead) * MAX_TINT_PERCENT}%`);
  return element;
}

/** @param {(Tally | Standing)[]} rows */
export function standingsCsv(rows) {
  const columns = Object.keys(rows[0] ?? {}).filter((column) => column !== "first_fault");
  const lineOf = (/** @type {Record<string, unknown>} */ row) =>
    columns.map((column) => csvField(row[column]));

  const lines = [columns, ...rows.map(lineOf)];
  return lines.map((fields) => `${fields.join(",")}\r\n`).join("");
}

/** @param {unknown} value */
function csvField(value) {
  if (typeof value !== "string") return `${value ?? ""}`;

  // A spreadsheet would run a name that begins like a formula, unless an apostrophe comes first.
  const text = /^[=+\-@]/.test(value) ? `'${value}` : value;
  return `"${text.replaceAll('"', '""')}"`;
}
