// This module draws a review's graph of Black's win probability after each move.

import { svg } from "../shared/dom.js";

const WIDTH = 360;
const HEIGHT = 130;
const MARGIN = 8;

/**
 * Returns Black's win probability after a move. A review gives it for the side that moved.
 * @param {ReviewedMove} move
 */
const blackWinProbability = ({ side, win_probability }) =>
  side === "black" ? win_probability : 1 - win_probability;

export class Graph {
  #cursor = svg("line", { y2: HEIGHT, class: "cursor", visibility: "hidden" });
  #plyWidth;

  /**
   * @param {ReviewedMove[]} moves There must be at least one.
   * @param {ReviewedMove[]} marked These moves get a dot.
   * @param {(plyCount: number) => void} onSeek A click calls it with the number of moves played at that point.
   */
  constructor(moves, marked, onSeek) {
    const plyCount = moves[moves.length - 1].ply + 1;
    this.#plyWidth = (WIDTH - 2 * MARGIN) / plyCount;

    const marks = marked.map((move) => {
      const [cx, cy] = this.#pointOf(move);
      return svg("circle", { cx, cy, r: 4.5, class: "worst" });
    });
    this.element = svg(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "Black’s chances after each move" },
      this.#areaUnder(moves),
      svg("line", { x2: WIDTH, y1: HEIGHT / 2, y2: HEIGHT / 2, class: "even" }),
      this.#cursor,
      ...marks,
    );

    this.element.onclick = ({ clientX }) => {
      const { left, width } = this.element.getBoundingClientRect();
      const x = ((clientX - left) / width) * WIDTH;
      const nearestPly = Math.round((x - MARGIN) / this.#plyWidth);
      onSeek(Math.max(0, Math.min(plyCount, nearestPly)));
    };
  }

  /** @param {number} plyCount */
  moveCursor(plyCount) {
    this.#cursor.setAttribute("transform", `translate(${MARGIN + plyCount * this.#plyWidth})`);
    this.#cursor.removeAttribute("visibility");
  }

  /**
   * Returns the x and y of a move's point on the curve.
   * @param {ReviewedMove} move
   */
  #pointOf(move) {
    return [
      MARGIN + (move.ply + 1) * this.#plyWidth,
      MARGIN + (1 - blackWinProbability(move)) * (HEIGHT - 2 * MARGIN),
    ];
  }

  /**
   * Returns the filled area under the curve, which is extended level to both edges of the graph.
   * @param {ReviewedMove[]} moves
   */
  #areaUnder(moves) {
    const curve = moves.map((move) => this.#pointOf(move));
    const [, firstY] = curve[0];
    const [, lastY] = curve[curve.length - 1];

    const corners = [[0, HEIGHT], [0, firstY], ...curve, [WIDTH, lastY], [WIDTH, HEIGHT]];
    return svg("polygon", { points: corners.join(" "), class: "lead" });
  }
}
