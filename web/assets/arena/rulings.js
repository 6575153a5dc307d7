// This module asks the organiser what to do about one bot of a tournament: rerun it, give it a new URL, or
// withdraw it.

import { ProblemError } from "../shared/api.js";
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
export async function askToRerun({ players, journal }, bots, botIndex) {
  const name = players[botIndex];
  const bot = bots[botIndex];
  const count = journal.listedGames?.filter(({ black, white }) => black === name || white === name).length;
  const games = count ? `its ${formatCount(count, "game")}` : "any games that it has";

  const url = byId("rerun-url", HTMLInputElement);
  url.value = bot.url ?? "";
  url.disabled = !bot.url;
  byId("rerun-address").hidden = !bot.url;
  byId("rerun-title").textContent = `Rerun ${name}?`;
  byId("rerun-text").textContent =
    `A rerun sets aside ${games} and plays them again, as a mended bot needs. ` +
    "If it has only moved, or is back after withdrawing, keep them.";

  const answer = await askInDialog(byId("rerun", HTMLDialogElement));
  if (!answer) return null;
  // An unnamed bot is named after its URL, so it is given that name explicitly when the URL changes.
  const moved = bot.url && url.value.trim() !== bot.url ? { ...bot, name, url: url.value.trim() } : bot;
  return { bots: bots.with(botIndex, moved), ruling: { action: answer === "same" ? "same" : "rerun", name } };
}

/**
 * Asks whether to withdraw a bot. It returns null on Cancel.
 * @param {import("./tournament.js").Tournament} tournament
 * @param {Bot[]} bots
 * @param {number} botIndex
 * @returns {Promise<Decision | null>}
 */
export async function askToWithdraw({ players }, bots, botIndex) {
  const name = players[botIndex];
  const consequence =
    "It plays no more, and leaves the standings. Its games are kept, and Rerun brings it back.";
  const isSure = await isConfirmed(`Withdraw ${name}?`, consequence, "Withdraw");
  return isSure ? { bots, ruling: { action: "withdraw", name } } : null;
}

/**
 * Rewords the refusal of a URL that was typed for a bot, so that it names the bot and not the request's field.
 * @param {unknown} error
 * @param {string} name
 */
export function rewordRefusal(error, name) {
  if (!(error instanceof ProblemError) || !/^bots\[\d+\]\.url$/.test(error.field)) return error;
  const named = error.message.replace(/`bots\[\d+\][^`]*`/g, () => `the bot “${name}”`);
  return new Error(`${named} Nothing has changed.`);
}
