// This module shows the engine's review of a game: a graph, and the mistakes that cost each side the most.

import { watch } from "../shared/api.js";
import { button, byId, disc, span } from "../shared/dom.js";
import { LatestTask } from "../shared/latest.js";
import { pliesOf, requestFor } from "../shared/log.js";
import { ProblemBox } from "../shared/problems.js";
import { capitalise, formatPercent, isStepOfCount } from "../shared/words.js";
import { Graph } from "./graph.js";
import { describeEndings, describeLine, describeValue } from "./opinion.js";

const QUICK_MS = 2000;
const DEEP_MS = 20_000;
const MAX_MARKED_PER_SIDE = 3;
/**
 * A mistake that loses less win probability than this is not marked: it hardly mattered, or the game was
 * already decided.
 */
const MIN_MARKED_LOSS = 0.03;

export class ReviewPanel {
  /**
   * These are each side's costliest mistakes, in the order of play.
   * @type {ReviewedMove[]}
   */
  marked = [];
  /**
   * This maps a ply's index to its review.
   * @type {Map<number, ReviewedMove>}
   */
  moves = new Map();
  #view;
  #limits;
  #events;
  #problem;
  #task = new LatestTask();
  /** @type {State | undefined} */
  #state;
  /** @type {string | null | undefined} */
  #recordedResult;
  /** @type {Graph | undefined} */
  #graph;

  /**
   * @param {string} view The ids of the panel's elements begin with this name.
   * @param {Catalog} catalog
   * @param {{onSeek: (plyCount: number) => void, onChange?: () => void}} events
   */
  constructor(view, { limits }, events) {
    this.#view = view;
    this.#limits = limits;
    this.#events = events;
    this.#problem = new ProblemBox(this.#part("review-problem"));
    this.#part("deeper").onclick = () => this.#requestReview(DEEP_MS);
  }

  /**
   * Clears the panel, and starts a quick review of the game if one is given.
   * @param {State | undefined} state
   * @param {string | null} [recordedResult] The review checks its own count against this.
   */
  show(state, recordedResult) {
    this.#task.abort();
    this.#problem.clear();
    this.#state = state;
    this.#recordedResult = recordedResult;
    this.#showMoves([]);
    this.#part("verdict").textContent = "";
    this.#requestReview(QUICK_MS);
  }

  /** @param {number} plyCount */
  moveCursor(plyCount) {
    this.#graph?.moveCursor(plyCount);
  }

  /** @param {string} name */
  #part(name) {
    return byId(`${this.#view}-${name}`);
  }

  /** @param {number} wantedMs */
  #requestReview(wantedMs) {
    const state = this.#state;
    const plyCount = state ? pliesOf(state).length : 0;
    if (!state || plyCount === 0) return;
    const request = {
      ...requestFor(state),
      recorded_result: this.#recordedResult,
      time_ms: Math.min(wantedMs, this.#limits.think_ms),
    };
    const verdict = this.#part("verdict");

    this.#problem.runWithRetry(async () => {
      const signal = this.#task.restart();
      verdict.textContent = "The engine is looking at every move…";
      let judged = 0;
      const count = () =>
        (verdict.textContent = `The engine is looking at every move: ${++judged} of ${plyCount}…`);
      try {
        const review = await watch(state.game, "review", request, count, signal);
        this.#showMoves(review.moves);
        verdict.textContent = `The dark part is Black’s chances. ${describeFindings(review, this.marked)}`;
      } catch (error) {
        if (!signal.aborted) verdict.textContent = "";
        throw error;
      }
    });
  }

  /** @param {ReviewedMove[]} moves */
  #showMoves(moves) {
    const { onSeek, onChange } = this.#events;
    this.moves = new Map(moves.map((move) => [move.ply, move]));
    this.marked = [...costliestMistakes(moves, "black"), ...costliestMistakes(moves, "white")].sort(
      (a, b) => a.ply - b.ply,
    );
    this.#graph = moves.length > 0 ? new Graph(moves, this.marked, onSeek) : undefined;
    this.#part("graph").replaceChildren(this.#graph?.element ?? "");

    const buttons = this.marked.map(({ ply, side, move, win_probability_loss: loss }) =>
      button(
        () => onSeek(ply + 1),
        disc(side),
        `${ply + 1}. ${move}`,
        span("bad", `−${formatPercent(loss)}`),
      ),
    );
    this.#part("worst").replaceChildren(...buttons);
    onChange?.();
  }
}

/**
 * Says what the review found of the whole game, and leads up to the list of `marked` mistakes.
 * @param {Review} review
 * @param {ReviewedMove[]} marked
 */
function describeFindings({ disagreement, turning }, marked) {
  if (disagreement) return disagreement;
  const list = marked.length > 0 ? "The costliest mistakes:" : "";
  if (!turning) return list || "The engine found no clear mistake.";

  const { side, first_ply: first, last_ply: last, before, after } = turning;
  const fall = `${capitalise(side)}’s chances fell from ${formatPercent(before)} to ${formatPercent(after)}`;
  return `No single move clearly lost it. The game turned from move ${first + 1} to move ${last + 1}, over which ${fall}. ${list}`;
}

/**
 * Returns the mistakes to mark for one side, with the costliest first.
 * @param {ReviewedMove[]} moves
 * @param {Side} side
 */
function costliestMistakes(moves, side) {
  return moves
    .filter((move) => move.side === side && move.mistake && move.win_probability_loss >= MIN_MARKED_LOSS)
    .sort((a, b) => b.win_probability_loss - a.win_probability_loss)
    .slice(0, MAX_MARKED_PER_SIDE);
}

/**
 * Describes the mover's chances after a move, and compares the move with the engine's choice.
 * @param {ReviewedMove} reviewed
 */
export function describeReviewed(reviewed) {
  const { side, move, win_probability: after } = reviewed;
  if (isStepOfCount(move)) return "";
  const assessment = `${capitalise(side)}’s chances are ${formatPercent(after)} (${describeValue(reviewed)})`;
  return assessment + compareWithBest(reviewed) + describeEndings(reviewed);
}

/** @param {ReviewedMove} reviewed */
function compareWithBest({ move, best, pv, loss, mistake, win_probability, win_probability_loss: lost }) {
  if (mistake) {
    const extent =
      lost > 0 ? `at ${formatPercent(win_probability + lost)}` : "though the outcome is the same";
    return `; ${best} was better, ${extent}.${describeLine(pv)}`;
  }
  if (best === move) return ". The engine found nothing better.";
  return `. The engine would ${loss > 0 ? "rather " : ""}have played ${best}.`;
}
