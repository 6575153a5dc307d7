// This module asks the organiser what to do about one bot of a tournament: rerun it, give it a new URL, or
// withdraw it.

import { askInDialog, isConfirmed } from "../shared/dialogs.js";
import { byId } from "../shared/dom.js";
import { formatCount } from "../shared/words.js";

/** @typedef {{bots: Bot[], ruling: import("./tournament.js").Ruling}} Decision */

/**
 * Asks whether to play a bot's games again or to keep them, and for its URL. It returns null on Cancel.
 * @param {import("./tournament.js").Tournament} tournament
 * @param {Bot[]} bots
 * @param {number} botIndex
 * @returns {Promise<Decision | null>}
 */
export async function askToRerun({ progress, games }, bots, botIndex) {
  const name = progress.players[botIndex];
  const bot = bots[botIndex];
  const played = formatCount(
    games.filter(({ black, white }) => black === name || white === name).length,
    "game",
  );

  const url = byId("rerun-url", HTMLInputElement);
  url.value = bot.url ?? "";
  url.disabled = !bot.url;
  byId("rerun-address").hidden = !bot.url;
  byId("rerun-title").textContent = `Rerun ${name}?`;
  byId("rerun-text").textContent =
    `It has played ${played}. A rerun deletes those and plays them again, as a mended bot needs. ` +
    "If it has only moved, or is back after withdrawing, keep them.";

  const answer = await askInDialog(byId("rerun", HTMLDialogElement));
  if (!answer) return null;
  // An unnamed bot is named after its URL, so it is given that name explicitly when the URL changes.
  const moved = bot.url && url.value.trim() !== bot.url ? { ...bot, name, url: url.value.trim() } : bot;
  return { bots: bots.with(botIndex, moved), ruling: { [answer]: name } };
}

/**
 * Asks whether to withdraw a bot. It returns null on Cancel.
 * @param {import("./tournament.js").Tournament} tournament
 * @param {Bot[]} bots
 * @param {number} botIndex
 * @returns {Promise<Decision | null>}
 */
export async function askToWithdraw({ progress }, bots, botIndex) {
  const name = progress.players[botIndex];
  const consequence =
    "It plays no more, and leaves the standings. Its games are kept, and Rerun brings it back.";
  const isSure = await isConfirmed(`Withdraw ${name}?`, consequence, "Withdraw");
  return isSure ? { bots, ruling: { withdraw: name } } : null;
}
