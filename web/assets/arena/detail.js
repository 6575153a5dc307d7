// The dialog that shows one game, or one bot's fault.

import { addressOf } from "../shared/address.js";
import { fetchPicture } from "../shared/api.js";
import { byId, html } from "../shared/dom.js";
import { capitalise, describeResult, spaced } from "../shared/words.js";

const dialog = byId("detail", HTMLDialogElement);
addEventListener("hashchange", () => dialog.close());

/**
 * A finished game: its last position, or for a forfeit the one that the bot failed in.
 * @param {string} game
 * @param {Settings} settings
 * @param {TournamentGame} played
 */
export async function showGame(game, settings, played) {
  const { black, white, transcript, result, fault } = played;
  const picture = await fetchPicture(game, fault ? positionOf(fault) : { ...settings, transcript });

  const facts = fault ? faultFacts(played[fault.side], fault) : [definitionList({ Transcript: transcript })];
  const href = addressOf("replay", { game, ...settings, transcript, black, white });
  const replayLink = html("a", { className: "button primary", href }, "Replay this game");
  showDialog(`${black} – ${white}`, picture, describeResult(result), [...facts, replayLink]);
}

/**
 * Why a bot was left out of the tournament.
 * @param {string} game
 * @param {Schemas["Excluded"]} excluded
 */
export async function showExclusion(game, { name, fault }) {
  const picture = await fetchPicture(game, positionOf(fault));
  const status = `No legal move as ${capitalise(fault.side)}`;
  showDialog(`${name} was left out`, picture, status, faultFacts(name, fault));
}

/**
 * @param {string} title
 * @param {Picture} picture
 * @param {string} status
 * @param {Node[]} facts
 */
function showDialog(title, picture, status, facts) {
  byId("detail-title").textContent = title;
  byId("detail-board").replaceChildren(picture.svg);
  byId("detail-facts").replaceChildren(html("p", { className: "status" }, status), ...facts);
  dialog.showModal();
}

/**
 * @param {string} name the bot's
 * @param {Fault} fault
 */
function faultFacts(name, { code, detail, board, legal, reply }) {
  return [
    html("p", { className: "bad" }, `${name}: ${spaced(code)}`),
    html("p", { className: "note" }, detail),
    definitionList({
      "It was sent this board": board,
      "It could play": legal.join(", "),
      "It answered": reply || "(nothing)",
    }),
  ];
}

/** @param {Record<string, string>} entries */
function definitionList(entries) {
  const list = html("dl", {});
  for (const [term, text] of Object.entries(entries)) list.append(html("dt", {}, term), html("dd", {}, text));
  return list;
}

/**
 * The position that the bot was sent.
 * @param {Fault} fault
 */
const positionOf = ({ board, side }) => ({ board, turn: side });
