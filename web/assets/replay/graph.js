// The evaluation graph: Black's score after each move.

import { svg } from "../shared/dom.js";
import { signed } from "../shared/words.js";

const WIDTH = 360;
const HEIGHT = 130;
const MARGIN = 8;
const MAX_MISTAKES = 3;

/**
 * The moves that lost most, in the order of play.
 * @param {ReviewedMove[]} moves
 */
export function worstMoves(moves) {
  const byLoss = moves.filter(({ loss }) => loss > 0).sort((a, b) => b.loss - a.loss);
  return byLoss.slice(0, MAX_MISTAKES).sort((a, b) => a.ply - b.ply);
}

export class Graph {
  #cursor = svg("line", { y2: HEIGHT, class: "cursor" });
  #plyWidth;
  #maxScore;

  /**
   * @param {ReviewedMove[]} moves at least one
   * @param {(plyCount: number) => void} onSeek
   */
  constructor(moves, onSeek) {
    // A review scores each move for the side that made it.
    const scores = moves.map(({ side, score }) => (side === "black" ? score : -score));
    this.#plyWidth = (WIDTH - 2 * MARGIN) / moves.length;
    this.#maxScore = Math.max(...scores.map(Math.abs)) || 1;

    const mistakes = worstMoves(moves).map(({ ply }) =>
      svg("circle", { cx: this.#x(ply + 1), cy: this.#y(scores[ply]), r: 4.5, class: "worst" }),
    );
    this.element = svg(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "Black’s score after each move" },
      this.#areaUnder(scores),
      svg("line", { x2: WIDTH, y1: HEIGHT / 2, y2: HEIGHT / 2, class: "zero" }),
      svg("text", { x: 6, y: 14 }, signed(this.#maxScore)),
      svg("text", { x: 6, y: HEIGHT - 6 }, signed(-this.#maxScore)),
      this.#cursor,
      ...mistakes,
    );

    this.element.onclick = ({ clientX }) => {
      const { left, width } = this.element.getBoundingClientRect();
      const x = ((clientX - left) / width) * WIDTH;
      onSeek(Math.round((x - MARGIN) / this.#plyWidth));
    };
  }

  /** @param {number} plyCount */
  moveCursor(plyCount) {
    this.#cursor.setAttribute("transform", `translate(${this.#x(plyCount)})`);
  }

  /** @param {number} plyCount */
  #x(plyCount) {
    return MARGIN + plyCount * this.#plyWidth;
  }

  /** @param {number} score */
  #y(score) {
    return HEIGHT / 2 - (score / this.#maxScore) * (HEIGHT / 2 - MARGIN);
  }

  /**
   * The first and last scores run level to the edges of the graph.
   * @param {number[]} scores
   */
  #areaUnder(scores) {
    const curve = scores.map((score, ply) => [this.#x(ply + 1), this.#y(score)]);
    const firstY = this.#y(scores[0]);
    const lastY = this.#y(scores[scores.length - 1]);

    const corners = [[0, HEIGHT], [0, firstY], ...curve, [WIDTH, lastY], [WIDTH, HEIGHT]];
    return svg("polygon", { points: corners.join(" "), class: "lead" });
  }
}
