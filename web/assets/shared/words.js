// The API's values, as people say them.

/** @param {string} text */
export const capitalise = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {string} code such as `illegal_move` */
export const spaced = (code) => code.replaceAll("_", " ");

/**
 * Such as “+1.5”, “0” or “−2”.
 * @param {number} value
 * @param {number} [decimals] at most
 */
export function signed(value, decimals = 2) {
  const rounded = Number(value.toFixed(decimals));
  if (rounded > 0) return `+${rounded}`;
  return rounded < 0 ? `−${-rounded}` : "0";
}

/**
 * An engine's score, such as “exactly +4” or “about −0.25”.
 * @param {number} score
 * @param {boolean} exact
 */
export function describeScore(score, exact) {
  return `${exact ? "exactly" : "about"} ${signed(score)}`;
}

/** @type {Record<string, string>} */
const STOPPED_BY = { resign: "by resignation", timeout: "on time", forfeit: "by forfeit" };

/**
 * Such as “Black wins 40–24”.
 * @param {GameResult} result
 */
export function describeResult({ winner, reason, score, margin }) {
  if (!winner) return ["score", "draw"].includes(reason) ? "A draw" : `No winner: ${spaced(reason)}`;

  const wins = `${capitalise(winner)} wins`;
  if (reason in STOPPED_BY) return `${wins} ${STOPPED_BY[reason]}`;
  if (margin) return margin === "single" ? wins : `${wins} a ${margin}`;
  if (!score) return `${wins}: ${spaced(reason)}`;

  // A score can be negative in Go, where “80–−3” would not read.
  const high = Math.max(score.black, score.white);
  const low = Math.min(score.black, score.white);
  return low < 0 ? `${wins} by ${high - low}` : `${wins} ${high}–${low}`;
}
