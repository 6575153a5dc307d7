// The evaluation graph: Black's score after each move.

import { svg } from "../shared/dom.js";
import { signed } from "../shared/words.js";

const [WIDTH, HEIGHT, MARGIN] = [360, 130, 8];
const MOST_MARKED = 3;

/**
 * The moves that lost most, in the order of play.
 * @param {ReviewedMove[]} moves
 */
export function worstOf(moves) {
  const byLoss = moves.filter(({ loss }) => loss > 0).sort((a, b) => b.loss - a.loss);
  return byLoss.slice(0, MOST_MARKED).sort((a, b) => a.ply - b.ply);
}

export class Graph {
  #cursor = svg("line", { y2: HEIGHT, class: "now" });
  #step;

  /**
   * @param {ReviewedMove[]} moves at least one
   * @param {(played: number) => void} onSeek
   */
  constructor(moves, onSeek) {
    const scores = moves.map(({ side, score }) => (side === "black" ? score : -score));
    const reach = Math.max(...scores.map(Math.abs)) || 1;
    this.#step = (WIDTH - 2 * MARGIN) / moves.length;
    const y = (/** @type {number} */ score) => HEIGHT / 2 - (score / reach) * (HEIGHT / 2 - MARGIN);
    const line = [scores[0], ...scores].map((score, played) => `${this.#x(played)},${y(score)}`).join(" ");
    const mark = (/** @type {ReviewedMove} */ { ply }) =>
      svg("circle", { cx: this.#x(ply + 1), cy: y(scores[ply]), r: 4.5, class: "worst" });
    const [left, right] = [`0,${y(scores[0])}`, `${WIDTH},${y(scores[moves.length - 1])}`];

    this.element = svg(
      "svg",
      { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "Black’s score after each move" },
      svg("polygon", { points: `0,${HEIGHT} ${left} ${line} ${right} ${WIDTH},${HEIGHT}`, class: "lead" }),
      svg("line", { x2: WIDTH, y1: HEIGHT / 2, y2: HEIGHT / 2, class: "even" }),
      svg("text", { x: 6, y: 14 }, signed(reach)),
      svg("text", { x: 6, y: HEIGHT - 6 }, signed(-reach)),
      this.#cursor,
      ...worstOf(moves).map(mark),
    );
    this.element.onclick = ({ clientX }) => {
      const { left, width } = this.element.getBoundingClientRect();
      onSeek(Math.round((((clientX - left) / width) * WIDTH - MARGIN) / this.#step));
    };
  }

  /** @param {number} played */
  #x(played) {
    return MARGIN + played * this.#step;
  }

  /** @param {number} played */
  point(played) {
    this.#cursor.setAttribute("transform", `translate(${this.#x(played)})`);
  }
}
