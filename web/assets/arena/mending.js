// This module lets the organiser mend or skip a bad row of a roster file, without editing the file.

import { readRoster } from "../shared/api.js";
import { button, html, note } from "../shared/dom.js";
import { rewordForPage } from "../shared/problems.js";

/**
 * This maps the line of a bad row to the bot that was typed for it, or to null if the row is skipped.
 * @typedef {Record<number, string | null | undefined>} Mends
 * @typedef {Schemas["Roster"]} Roster
 */

/**
 * Returns a roster with the mends applied. A row whose typed bot is bad too stays a problem, with the new cause.
 * @param {Roster} roster
 * @param {Mends} mends
 * @param {string} gameName
 * @returns {Promise<Roster>}
 */
export async function mended({ bots, lines, notices, problems }, mends, gameName) {
  const rows = bots.map((bot, index) => ({ bot, line: lines[index] }));
  const left = [];
  for (const problem of problems) {
    const { line, name } = problem;
    const typed = mends[line];
    if (typed === null) continue;

    const read = typed ? await readRoster(new Blob([typed]), { game: gameName }) : undefined;
    if (read?.bots.length === 1)
      rows.push({ bot: { ...read.bots[0], name: name ?? read.bots[0].name }, line });
    else left.push({ ...problem, detail: read ? "That is no URL that can be called." : problem.detail });
  }
  rows.sort((a, b) => a.line - b.line);
  return { bots: rows.map(({ bot }) => bot), lines: rows.map(({ line }) => line), notices, problems: left };
}

/**
 * Draws a bad row with the controls that mend or skip it, or a skipped row with a way back.
 * @param {Schemas["Remark"]} problem
 * @param {string | null | undefined} mend
 * @param {(mend: string | null | undefined) => void} onMend
 */
export function drawBadRow({ line, name, detail }, mend, onMend) {
  const row = name ? `Line ${line} (${name})` : `Line ${line}`;
  if (mend === null) {
    const undo = Object.assign(
      button(() => onMend(undefined), "Put it back"),
      { className: "quiet" },
    );
    return html("div", { className: "heading" }, note(`${row} is skipped.`), undo);
  }

  const url = html("input", {
    value: mend ?? "",
    inputMode: "url",
    spellcheck: false,
    ariaLabel: `URL for ${row}`,
    placeholder: "https://…",
  });
  const use = () => onMend(url.value.trim());
  url.onkeydown = ({ key }) => key !== "Enter" || use();
  const controls = html(
    "div",
    { className: "row" },
    url,
    button(use, "Use"),
    button(() => onMend(null), "Skip"),
  );
  return html(
    "div",
    { className: "stack" },
    html("p", { className: "bad" }, `${row}: ${rewordForPage(detail)}`),
    controls,
  );
}
