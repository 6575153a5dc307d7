// The dialog that shows one game, or one bot's fault.

import { addressOf } from "../shared/address.js";
import { fetchPicture } from "../shared/api.js";
import { byId, html } from "../shared/dom.js";
import { capitalise, describeResult, spaced } from "../shared/words.js";

const dialog = byId("detail", HTMLDialogElement);
addEventListener("hashchange", () => dialog.close());

/**
 * @param {string} title
 * @param {Picture} picture
 * @param {Node[]} facts
 */
function show(title, picture, facts) {
  byId("detail-title").textContent = title;
  byId("detail-board").replaceChildren(picture.svg);
  byId("detail-facts").replaceChildren(...facts);
  dialog.showModal();
}

/**
 * @param {string} name
 * @param {Fault} fault
 */
function faultFacts(name, { code, detail, board, legal, reply }) {
  const quoted = {
    "It was sent this board": board,
    "It could play": legal.join(", "),
    "It answered": reply || "(nothing)",
  };
  const terms = Object.entries(quoted).flatMap(([term, text]) => [
    html("dt", {}, term),
    html("dd", {}, text),
  ]);
  return [
    html("p", { className: "bad" }, `${name}: ${spaced(code)}`),
    html("p", { className: "note" }, detail),
    html("dl", {}, ...terms),
  ];
}

/** @param {Fault} fault */
const sentPosition = ({ board, side }) => ({ board, turn: side });

/**
 * @param {string} game
 * @param {Naming} settings
 * @param {TournamentGame} played
 */
export async function showGame(game, settings, played) {
  const { black, white, transcript, result, fault } = played;
  const picture = await fetchPicture(game, fault ? sentPosition(fault) : { ...settings, transcript });
  const href = addressOf("replay", { game, ...settings, transcript, black, white });
  show(`${black} – ${white}`, picture, [
    html("p", { className: "status" }, describeResult(result)),
    ...(fault
      ? faultFacts(played[fault.side], fault)
      : [html("dl", {}, html("dt", {}, "Transcript"), html("dd", {}, transcript))]),
    html("a", { className: "button primary", href }, "Replay this game"),
  ]);
}

/**
 * @param {string} game
 * @param {Schemas["Excluded"]} excluded
 */
export async function showExclusion(game, { name, fault }) {
  const status = html("p", { className: "status" }, `No legal move as ${capitalise(fault.side)}`);
  show(`${name} was left out`, await fetchPicture(game, sentPosition(fault)), [
    status,
    ...faultFacts(name, fault),
  ]);
}
