// This module draws the stages of a Swiss tournament, and the bracket of a knockout.

import { html, span } from "../shared/dom.js";
import { botWithBuild, buildsIn } from "./labels.js";
import { pointsBetween } from "./standings.js";

/**
 * This names a knockout's last stages by their number of pairings.
 * @type {Record<number, string | undefined>}
 */
const KNOCKOUT_STAGES = { 1: "Final", 2: "Semi-finals", 4: "Quarter-finals" };

/**
 * Returns a column for each stage. Pairings stay in the report's order, which is also the bracket's.
 * @param {TournamentReport} report
 */
export function stageColumns(report) {
  const { format, pairings = [], pairs } = report;
  const buildOf = buildsIn(report);
  const points = pointsBetween(pairs);
  const stages = [...new Set(pairings.map(({ stage }) => stage))];
  /** @type {(name: string, points: string | number, isAhead: boolean) => HTMLElement} */
  const playerLabel = (name, points, isAhead) =>
    span(isAhead ? "seat ahead" : "seat", botWithBuild(name, buildOf(name)), span("", `${points}`));

  return stages.map((stage) => {
    const ofStage = pairings.filter((pairing) => pairing.stage === stage);
    const name = (format === "knockout" && KNOCKOUT_STAGES[ofStage.length]) || `Stage ${stage + 1}`;

    const entries = ofStage.map(({ a, b, winner }) => {
      if (!b) return html("li", {}, playerLabel(a, "bye", a === winner));
      const [own, other] = points(a, b) ?? ["", ""];
      // Unless the report names a winner, a Swiss pairing marks whichever bot has more points.
      const leader = own > other ? a : b;
      const hasLeader = format === "swiss" && own !== other;
      const ahead = winner ?? (hasLeader ? leader : null);
      return html("li", {}, playerLabel(a, own, a === ahead), playerLabel(b, other, b === ahead));
    });
    return html("div", { className: "stage" }, html("h3", {}, name), html("ol", {}, ...entries));
  });
}
