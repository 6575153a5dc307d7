// This module fills the dialog that shows one game of a tournament, or one bot's failed warm-up.

import { showPicture } from "../board/picture.js";
import { addressOf } from "../shared/address.js";
import { call, fetchPicture, readGames } from "../shared/api.js";
import { byId, html, note } from "../shared/dom.js";
import { definitionList, faultExchange } from "../shared/faults.js";
import { addressFields } from "../shared/links.js";
import { rewordForPage } from "../shared/problems.js";
import { findGameType } from "../shared/settings.js";
import { FAULT_WORDS, capitalise, describeFault, describeResult, explainScore } from "../shared/words.js";

const dialog = byId("detail", HTMLDialogElement);
addEventListener("popstate", () => dialog.close());

/**
 * Has the service convert a tournament's game to an event log. Unlike a transcript, the
 * log includes Go's dead-stone marks and a forfeit.
 * @param {string} gameName
 * @param {TournamentGame} played
 * @returns {Promise<StateRequest>}
 */
export async function fetchEventLog(gameName, played) {
  const { games } = await readGames(new Blob([JSON.stringify(played)]), { game: gameName });
  const [{ events, seed, problem }] = games;
  if (problem) throw new Error(problem.detail);
  return { events, seed };
}

/**
 * Shows a finished game's last position or, for a forfeit, the position in which the bot failed.
 * @param {Catalog} catalog
 * @param {import("./tournament.js").Tournament} tournament
 * @param {import("./journal.js").PlayedGame} played
 */
export async function showGame(catalog, { run: { game } }, played) {
  const { black, white, result, fault } = played;
  const log = await fetchEventLog(game, JSON.parse(played.text).game);
  const state = await call(game, "state", log);
  const [picture, fields] = await Promise.all([
    fetchPicture(game, fault ? positionOf(fault) : log),
    addressFields(catalog, state),
  ]);

  const facts = fault
    ? faultFacts(played[fault.side], fault)
    : [note(explainScore(findGameType(catalog, game), state)), definitionList({ Moves: state.transcript })];
  const href = addressOf("replay", {
    ...fields,
    black,
    white,
    note: fault && describeFault(played[fault.side], fault),
  });
  const replayLink = html("a", { className: "button primary", href }, "Replay this game");
  showDialog(`${black} – ${white}`, picture, describeResult(result, state.counts), [...facts, replayLink]);
}

/**
 * Shows the fault in the warm-up that keeps a bot from playing.
 * @param {string} gameName
 * @param {string} title
 * @param {Fault} fault
 */
export async function showFailedWarmUp(gameName, title, fault) {
  const picture = await fetchPicture(gameName, positionOf(fault));
  showDialog(title, picture, `No legal move as ${capitalise(fault.side)}`, faultFacts("The fault", fault));
}

/**
 * @param {string} title
 * @param {Picture} picture
 * @param {string} status
 * @param {Node[]} facts
 */
function showDialog(title, picture, status, facts) {
  byId("detail-title").textContent = title;
  byId("detail-board").replaceChildren();
  showPicture(byId("detail-board"), picture);
  byId("detail-facts").replaceChildren(html("p", { className: "status" }, status), ...facts);
  dialog.showModal();
}

/**
 * @param {string} label
 * @param {Fault} fault
 */
const faultFacts = (label, fault) => [
  html("p", { className: "bad" }, `${label}: ${FAULT_WORDS[fault.code]}`),
  note(rewordForPage(fault.detail)),
  faultExchange(fault),
];

/**
 * Returns the request for the position that the bot was sent.
 * @param {Fault} fault
 */
const positionOf = ({ board, side, dice }) => ({ board, turn: side, dice });
