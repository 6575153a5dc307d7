// Draws each game's board from its text, whose format is on the game's page of the manual. It knows no rules.
/* exported drawBoard */
"use strict";

/** @typedef {[tag: string, attributes: Record<string, string | number>, text?: string | number]} Shape */
/** @typedef {{width: number, height: number, shapes: Shape[]}} Drawing */

const BLACK = { fill: "#1d1d21", stroke: "#a9a9b3" };
const WHITE = { fill: "#f8f5ec", stroke: "#5c574b" };
const CELL = 40;
const MARGIN = 24;

/** @type {(x: number, y: number, width: number, height: number, fill: string) => Shape} */
const box = (x, y, width, height, fill) => ["rect", { x, y, width, height, fill }];

/** @type {(cx: number, cy: number, isBlack: boolean) => Shape} */
const piece = (cx, cy, isBlack) => ["circle", { cx, cy, r: 0.45 * CELL, ...(isBlack ? BLACK : WHITE) }];

/** @type {(cx: number, cy: number) => Shape} */
const lastMoveMark = (cx, cy) => ["circle", { cx, cy, r: 5, fill: "#e5484d" }];

/** @type {(x: number, y: number, text: string | number, fill: string, size?: number) => Shape} */
const label = (x, y, text, fill, size = 14) => [
  "text",
  { x, y, fill, "font-size": size, "text-anchor": "middle", "dominant-baseline": "central" },
  text,
];

/** The middle of a square board's line. @param {number} line */
const middle = (line) => MARGIN + (line + 0.5) * CELL;

/**
 * A square board with its coordinates, and the `X` and `O` of `board` over `grid`.
 * @param {string} board
 * @param {string} played
 * @param {{ground: string, ink: string, columns: string, rowName: (row: number) => number, grid: Shape[]}} style
 * @returns {Drawing}
 */
function drawStones(board, played, { ground, ink, columns, rowName, grid }) {
  const lines = Math.sqrt(board.length);
  const side = lines * CELL + 2 * MARGIN;
  const shapes = [box(0, 0, side, side, ground), ...grid];
  for (let line = 0; line < lines; line++) {
    shapes.push(
      label(middle(line), MARGIN / 2, columns[line], ink),
      label(MARGIN / 2, middle(line), rowName(line), ink),
    );
  }

  [...board].forEach((content, place) => {
    const [column, row] = [place % lines, Math.floor(place / lines)];
    if (content !== ".") shapes.push(piece(middle(column), middle(row), content === "X"));
    if (played === columns[column] + rowName(row)) shapes.push(lastMoveMark(middle(column), middle(row)));
  });
  return { width: side, height: side, shapes };
}

/** @type {(board: string, played: string) => Drawing} */
function drawReversi(board, played) {
  const square = (/** @type {number} */ line) => MARGIN + line * CELL + 0.5;
  const grid = [...board].map((_, at) => box(square(at % 8), square(at >> 3), CELL - 1, CELL - 1, "#2b8a57"));
  return drawStones(board, played, {
    ground: "#14402a",
    ink: "#e9ede9",
    columns: "abcdefgh",
    rowName: (row) => row + 1,
    grid,
  });
}

/** @type {(board: string, played: string) => Drawing} */
function drawGo(board, played) {
  const lines = Math.sqrt(board.length);
  const ink = "#3b2a10";
  const length = (lines - 1) * CELL;
  const grid = Array.from({ length: lines }, (_, line) => [
    box(middle(line) - 0.75, middle(0), 1.5, length, ink),
    box(middle(0), middle(line) - 0.75, length, 1.5, ink),
  ]).flat();
  const columns = "ABCDEFGHJKLMNOPQRST";
  return drawStones(board, played, { ground: "#e2b968", ink, columns, rowName: (row) => lines - row, grid });
}

/** @type {(fen: string, played: string) => Drawing} */
function drawCheckers(fen, played) {
  const centre = (/** @type {number} */ square) => {
    const row = (square - 1) >> 2;
    return [middle(((square - 1) % 4) * 2 + 1 - (row % 2)), middle(row)];
  };
  const path = played.split(/\D/).map(Number);
  const side = 8 * CELL + 2 * MARGIN;
  const shapes = [box(0, 0, side, side, "#4a2f1d"), box(MARGIN, MARGIN, 8 * CELL, 8 * CELL, "#eee0c0")];
  for (let square = 1; square <= 32; square++) {
    const [x, y] = centre(square);
    shapes.push(box(x - CELL / 2, y - CELL / 2, CELL, CELL, path.includes(square) ? "#8c9a48" : "#4e7d5b"));
    shapes.push(label(x, y, square, "#eee0c0", 11));
  }

  for (const list of fen.split(":").slice(1)) {
    for (const [, king, square] of list.matchAll(/(K?)(\d+)/g)) {
      const [x, y] = centre(Number(square));
      shapes.push(piece(x, y, list.startsWith("B")));
      if (king) shapes.push(label(x, y, "K", "#c8931a", 20));
    }
  }
  return { width: side, height: side, shapes };
}

/** White's home is at the bottom right, and the points have White's numbers. @type {(board: string) => Drawing} */
function drawBackgammon(board) {
  const counts = board.split(",").map(Number);
  const [width, height] = [14 * CELL + 2 * MARGIN, 11 * CELL + 2 * MARGIN];
  const shapes = [box(0, 0, width, height, "#4a2f1d")];
  for (const lane of [0, 7]) shapes.push(box(MARGIN + lane * CELL, MARGIN, 6 * CELL, 11 * CELL, "#1f5c46"));

  /** @type {(depth: number, isTop: boolean) => number} */
  const down = (depth, isTop) => (isTop ? depth : height - depth);
  /** A count is positive for White. @type {(x: number, isTop: boolean, count: number) => void} */
  const stack = (x, isTop, count) => {
    const drawn = Math.min(Math.abs(count), 5);
    const y = (/** @type {number} */ level) => down(MARGIN + (level + 0.5) * 0.92 * CELL, isTop);
    for (let level = 0; level < drawn; level++) shapes.push(piece(x, y(level), count < 0));
    if (Math.abs(count) > drawn)
      shapes.push(label(x, y(drawn - 1), Math.abs(count), (count < 0 ? WHITE : BLACK).fill));
  };

  for (let point = 1; point <= 24; point++) {
    const isTop = point > 12;
    const fromLeft = isTop ? point - 13 : 12 - point;
    const x = middle(fromLeft + Math.floor(fromLeft / 6));
    const [base, tip] = [down(MARGIN, isTop), down(MARGIN + 5 * CELL, isTop)];
    const points = `${x - CELL / 2},${base} ${x + CELL / 2},${base} ${x},${tip}`;
    shapes.push(["polygon", { points, fill: point % 2 ? "#a8452f" : "#d9c39a" }]);
    shapes.push(label(x, down(MARGIN / 2, isTop), point, "#f0e4c8"));
    stack(x, isTop, counts[point]);
  }

  const onBoard = (/** @type {number} */ sign) =>
    counts.reduce((sum, count) => sum + Math.max(0, sign * count), 0);
  stack(middle(6), false, counts[0]);
  stack(middle(6), true, counts[25]);
  stack(middle(13) + MARGIN / 2, true, onBoard(-1) - 15);
  stack(middle(13) + MARGIN / 2, false, 15 - onBoard(1));
  return { width, height, shapes };
}

/** @type {Record<string, (board: string, played: string) => Drawing>} */
const DRAWINGS = { reversi: drawReversi, checkers: drawCheckers, backgammon: drawBackgammon, go: drawGo };

/**
 * Fills an SVG element with a board, on which the move that was `played` last is marked.
 * @type {(picture: Element, game: string, board: string, played: string) => void}
 */
function drawBoard(picture, game, board, played) {
  const { width, height, shapes } = DRAWINGS[game](board, played);
  const elements = shapes.map(([tag, attributes, text]) => {
    const element = document.createElementNS(picture.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
    element.textContent = String(text ?? "");
    return element;
  });
  picture.setAttribute("viewBox", `0 0 ${width} ${height}`);
  picture.replaceChildren(...elements);
}
