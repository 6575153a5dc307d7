// The standings and the cross-table.

import { html, span, svg } from "../shared/dom.js";
import { signed } from "../shared/words.js";

/** @typedef {Pick<Standing, "name" | "games" | "wins" | "draws" | "losses" | "points" | "faults">} Tally */
/** @typedef {Node | string | number} Cell */

/** @param {TournamentGame} game */
const sharesOf = ({ black, white, result: { winner } }) => [
  { side: "black", name: black, other: white, points: winner ? Number(winner === "black") : 0.5 },
  { side: "white", name: white, other: black, points: winner ? Number(winner === "white") : 0.5 },
];

/**
 * The standings so far, best first. Ratings come only with the service's report.
 * @param {string[]} players
 * @param {TournamentGame[]} games
 */
export function tally(players, games) {
  const blank = { games: 0, wins: 0, draws: 0, losses: 0, points: 0, faults: 0 };
  const rows = new Map(players.map((name) => [name, { name, ...blank }]));
  for (const game of games) {
    for (const { side, name, points } of sharesOf(game)) {
      const row = rows.get(name);
      if (!row) continue;
      row.games += 1;
      row.points += points;
      row[points === 1 ? "wins" : points === 0 ? "losses" : "draws"] += 1;
      if (game.fault?.side === side) row.faults += 1;
    }
  }
  return [...rows.values()].sort((a, b) => b.points - a.points);
}

/**
 * @param {string} className
 * @param {string[]} headings
 * @param {Cell[][]} rows each begins with a place and a name
 */
function table(className, headings, rows) {
  /** @type {(content: Cell, column: number) => HTMLElement} */
  const cell = (content, column) => {
    if (content instanceof HTMLTableCellElement) return content;
    const child = typeof content === "number" ? `${content}` : content;
    return column === 1 ? html("th", { scope: "row", title: `${child}` }, child) : html("td", {}, child);
  };
  const head = html("tr", {}, ...headings.map((heading) => html("th", { scope: "col" }, heading)));
  const body = rows.map((row) => html("tr", {}, ...row.map(cell)));
  return html("table", { className }, html("thead", {}, head), html("tbody", {}, ...body));
}

/**
 * @param {Standing} standing
 * @param {number} reach the rating at each end of the scale
 */
function errorBar({ elo, elo_low, elo_high }, reach) {
  const x = (/** @type {number} */ rating) => `${50 + (47 * rating) / reach}%`;
  const range = `${signed(elo_low, 0)} to ${signed(elo_high, 0)}`;
  const bar = svg(
    "svg",
    { class: "error-bar", "aria-hidden": "true" },
    svg("line", { x1: "50%", x2: "50%", y2: "100%", class: "even" }),
    svg("line", { x1: x(elo_low), x2: x(elo_high), y1: "50%", y2: "50%", class: "range" }),
    svg("circle", { cx: x(elo), cy: "50%", r: 4.5 }),
  );
  return span("interval", bar, span("note", range));
}

/**
 * @param {Tally[]} rows
 * @param {Standing[]} [rated] the same bots, once the report has come
 */
export function standingsTable(rows, rated) {
  const reach = Math.max(1, ...(rated ?? []).flatMap(({ elo_low, elo_high }) => [-elo_low, elo_high]));
  const cells = rows.map(({ name, points, wins, draws, losses, faults }, index) => {
    const standing = rated?.[index];
    const rating = standing ? [html("b", {}, signed(standing.elo, 0)), errorBar(standing, reach)] : [];
    const time = standing ? [standing.p50_ms?.toFixed(1) ?? "–"] : [];
    return [
      index + 1,
      name,
      ...rating,
      points,
      `${wins}–${draws}–${losses}`,
      span(faults ? "bad" : "", `${faults}`),
      ...time,
    ];
  });
  const counts = ["Points", "W–D–L", "Faults"];
  const headings = rated ? ["Elo", "95% interval", ...counts, "Median ms"] : counts;
  return table("standings", ["#", "Bot", ...headings], cells);
}

/**
 * @param {string[]} names in the order of the standings
 * @param {TournamentGame[]} games
 */
export function crossTable(names, games) {
  const pairs = new Map(
    names.map((name) => [name, new Map(names.map((other) => [other, { won: 0, played: 0 }]))]),
  );
  for (const { name, other, points } of games.flatMap(sharesOf)) {
    const pair = pairs.get(name)?.get(other);
    if (pair) Object.assign(pair, { won: pair.won + points, played: pair.played + 1 });
  }
  const rows = [...pairs].map(([name, results], index) => {
    const cells = [...results].map(([other, { won, played }]) => {
      if (played === 0) return "·";
      const cell = html("td", { title: `${name} against ${other}` }, `${won}–${played - won}`);
      cell.className = won * 2 < played ? "behind" : "ahead";
      cell.style.setProperty("--lead", `${Math.abs((won * 2) / played - 1) * 30}%`);
      return cell;
    });
    return [index + 1, name, ...cells];
  });
  return table("cross", ["#", "Bot", ...names.map((_, index) => `${index + 1}`)], rows);
}

/** @param {(Tally | Standing)[]} rows */
export function standingsCsv(rows) {
  const columns = Object.keys(rows[0] ?? {}).filter((column) => column !== "first_fault");
  /** A spreadsheet would run a name that begins like a formula. */
  const quote = (/** @type {string} */ text) => `"${text.replace(/^[=+\-@]/, "'$&").replaceAll('"', '""')}"`;
  const line = (/** @type {Record<string, unknown>} */ row) =>
    columns.map((column) => (typeof row[column] === "string" ? quote(row[column]) : row[column])).join(",");
  return [columns.join(","), ...rows.map(line), ""].join("\r\n");
}
