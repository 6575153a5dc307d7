// A bot's headers, and its URL's credentials and query, may be keys. Only the tab keeps those.

import { load, save } from "../shared/tab.js";

/**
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
 * Keeps a tournament's bots in the tab, and returns what may be kept beyond it.
 * @param {string} id the tournament's
 * @param {Bot[]} bots
 */
export function keepSecrets(id, bots) {
  save(`arena.bots.${id}`, bots);
  const open = bots.map(withoutSecrets);
  return { bots: open, secretive: bots.flatMap((bot, index) => (bot === open[index] ? [] : [index])) };
}

/**
 * A tournament's bots with their secrets, if this tab has them or there are none.
 * @param {import("./run.js").Progress} progress
 * @returns {Bot[] | null}
 */
export const wholeBots = ({ id, bots, secretive }) =>
  secretive.length === 0 ? bots : load(`arena.bots.${id}`);

/**
 * The same, with the secrets from a roster that has those bots again. It throws if one is not there.
 * @param {import("./run.js").Progress} progress
 * @param {Bot[]} roster
 */
export function mendedBots({ bots, secretive, players }, roster) {
  const unused = [...roster];
  return bots.map((bot, index) => {
    if (!secretive.includes(index)) return bot;
    const place = unused.findIndex(
      (other) => other.name === bot.name && withoutSecrets(other).url === bot.url,
    );
    if (place >= 0) return unused.splice(place, 1)[0];
    throw new Error(
      `${players[index]} has a query, a password or headers, which are not kept beyond a tab. ` +
        "Give the list of bots again, and then go on.",
    );
  });
}
