// This module shows what a bot was asked when it failed, and what it answered.

import { html } from "./dom.js";

/** @param {Fault} fault */
export const faultExchange = ({ board, dice, legal, reply }) =>
  definitionList({
    "It was sent this board": board,
    ...(dice && { "It had rolled": dice.join(" and ") }),
    "It could play": legal.join(", "),
    "It answered": reply || "(nothing)",
  });

/** @param {Record<string, string>} entries */
export function definitionList(entries) {
  const list = html("dl", {});
  for (const [term, text] of Object.entries(entries)) {
    list.append(html("dt", {}, term), html("dd", { tabIndex: 0 }, text));
  }
  return list;
}
