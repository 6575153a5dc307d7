// Asking what to do about one bot of a tournament: to rerun it, to give it a new address, or to withdraw it.

import { answerTo, isConfirmed } from "../shared/dialogs.js";
import { byId } from "../shared/dom.js";
import { counted } from "../shared/words.js";

/** @typedef {{bots: Bot[], settlement: import("./run.js").Settlement}} Decision */

/**
 * @param {import("./run.js").Run} run
 * @param {Bot[]} bots
 * @param {number} place the bot's among them
 * @returns {Promise<Decision | null>}
 */
export async function askToRerun({ progress, games }, bots, place) {
  const name = progress.players[place];
  const bot = bots[place];
  const played = counted(games.filter(({ black, white }) => black === name || white === name).length, "game");

  const url = byId("rerun-url", HTMLInputElement);
  url.value = bot.url ?? "";
  url.disabled = !bot.url;
  byId("rerun-address").hidden = !bot.url;
  byId("rerun-title").textContent = `Rerun ${name}?`;
  byId("rerun-text").textContent =
    `It has played ${played}. A rerun deletes those and plays them again, as a mended bot needs. ` +
    "If it has only moved, or is back after withdrawing, keep them.";

  const answer = await answerTo(byId("rerun", HTMLDialogElement));
  if (!answer) return null;
  // A bot with no name goes by its address, and has to keep that name.
  const moved = bot.url && url.value.trim() !== bot.url ? { ...bot, name, url: url.value.trim() } : bot;
  return { bots: bots.with(place, moved), settlement: { [answer]: name } };
}

/**
 * @param {import("./run.js").Run} run
 * @param {Bot[]} bots
 * @param {number} place
 * @returns {Promise<Decision | null>}
 */
export async function askToWithdraw({ progress }, bots, place) {
  const name = progress.players[place];
  const consequence =
    "It plays no more, and leaves the standings. Its games are kept, and Rerun brings it back.";
  const isSure = await isConfirmed(`Withdraw ${name}?`, consequence, "Withdraw");
  return isSure ? { bots, settlement: { withdraw: name } } : null;
}
