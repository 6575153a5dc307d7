// The API's values, as people say them.

/** @param {string} text */
export const capitalise = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} code */
export const spaced = (code) => code.replaceAll("_", " ");

/**
 * @param {number} value
 * @param {number} [decimals] at most
 */
export function signed(value, decimals = 2) {
  const rounded = Number(value.toFixed(decimals));
  return rounded < 0 ? `−${-rounded}` : `${rounded > 0 ? "+" : ""}${rounded}`;
}

/** @type {Record<string, string>} */
const REASONS = { resign: "by resignation", timeout: "on time", forfeit: "by forfeit" };

/**
 * Such as “Black wins 40–24”.
 * @param {GameResult} result
 */
export function describeResult({ winner, reason, score, margin }) {
  if (!winner) return ["score", "draw"].includes(reason) ? "A draw" : `No winner: ${spaced(reason)}`;
  const wins = `${capitalise(winner)} wins`;
  if (reason in REASONS) return `${wins} ${REASONS[reason]}`;
  if (margin) return margin === "single" ? wins : `${wins} a ${margin}`;
  if (!score) return `${wins}: ${spaced(reason)}`;
  const [high, low] = [Math.max(score.black, score.white), Math.min(score.black, score.white)];
  return low < 0 ? `${wins} by ${high - low}` : `${wins} ${high}–${low}`;
}
