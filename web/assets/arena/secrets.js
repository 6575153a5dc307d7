// This module keeps bots' secrets out of lasting storage. A bot's headers, and its URL's credentials and
// query, may hold keys, so only the tab stores them.

import { loadFromTab, saveInTab } from "../shared/tab.js";

/**
 * Returns a copy of the bot without its secrets, or the very same object if it has none.
 * @param {Bot} bot
 * @returns {Bot}
 */
export function withoutSecrets(bot) {
  if (!bot.url) return bot;
  const url = new URL(bot.url);
  const isPlain = !bot.headers && !url.username && !url.password && !url.search;
  return isPlain ? bot : { ...bot, url: url.origin + url.pathname, headers: undefined };
}

/**
 * Stores a tournament's bots in the tab, and returns the fields of its run that are safe to save for
 * longer.
 * @param {string} id It identifies the tournament.
 * @param {Bot[]} bots
 */
export function splitOffSecrets(id, bots) {
  saveInTab(`arena.bots.${id}`, bots);
  const publicBots = bots.map(withoutSecrets);
  return {
    bots: publicBots,
    secretive: bots.flatMap((bot, index) => (bot === publicBots[index] ? [] : [index])),
  };
}

/**
 * Returns a tournament's bots with their secrets, or null if they have secrets that this tab does not hold.
 * @param {import("./tournament.js").Run} run
 * @returns {Bot[] | null}
 */
export const botsWithSecrets = ({ id, bots, secretive }) =>
  secretive.length === 0 ? bots : loadFromTab(`arena.bots.${id}`);

/**
 * Returns a tournament's bots with their secrets restored from a roster, matching them by name and by the
 * public part of the URL. It throws if a bot that had secrets is not in the roster.
 * @param {import("./tournament.js").Tournament} tournament
 * @param {Bot[]} roster
 */
export function restoreSecrets({ run: { bots, secretive }, players }, roster) {
  const unused = [...roster];
  return bots.map((bot, index) => {
    if (!secretive.includes(index)) return bot;
    const botIndex = unused.findIndex(
      (other) => other.name === bot.name && withoutSecrets(other).url === bot.url,
    );
    if (botIndex >= 0) return unused.splice(botIndex, 1)[0];
    throw new Error(
      `${players[index]} has a query, a password or headers, which are not kept beyond a tab. ` +
        "Give the list of bots again, and then go on.",
    );
  });
}
