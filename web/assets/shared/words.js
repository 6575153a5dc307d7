// These helpers turn the API's values into English text.

/** @param {string} text */
export const capitalise = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * Turns a code such as `illegal_move` into words.
 * @param {string} code
 */
export const codeToWords = (code) => code.replaceAll("_", " ");

/**
 * Formats a number with its sign, such as “+1.5”, “0” or “−2”.
 * @param {number} value
 * @param {number} [decimals] Trailing zeros are dropped.
 */
export function formatSigned(value, decimals = 2) {
  const rounded = Number(value.toFixed(decimals));
  if (rounded > 0) return `+${rounded}`;
  return rounded < 0 ? `−${-rounded}` : "0";
}

/**
 * Formats a count with its noun, such as “1 move” or “2 moves”.
 * @type {(count: number, noun: string) => string}
 */
export const formatCount = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} probability */
export const formatPercent = (probability) => `${Math.round(100 * probability)}%`;

/**
 * This words the actions that move no piece, by their notation's first word.
 * @type {Record<string, string | undefined>}
 */
const DEEDS = {
  pass: "passed",
  "(no": "could not move",
  mark: "marked the chain at @ as dead",
  unmark: "marked the chain at @ as alive",
  seki: "marked the region at @ as a seki",
  unseki: "took the seki mark off @",
  done: "finished marking",
  accept: "accepted the marks",
  dispute: "disputed the marks",
};

/**
 * Describes a move, such as “White rolled 6 and 3, and played 24/15”.
 * @param {import("./log.js").Ply} ply
 */
export function describePly({ side, move, dice }) {
  const roll = dice ? `rolled ${dice.join(" and ")}, and ` : "";
  const [word, point] = move.split(" ");
  return `${capitalise(side)} ${roll}${DEEDS[word]?.replace("@", point) ?? `played ${move}`}`;
}

/**
 * Returns whether a ply is a step in agreeing on a game's count, which is no move to judge.
 * @param {string} move
 */
export const isStepOfCount = (move) => /^(un)?(mark|seki) |^(done|accept|dispute)$/.test(move);

/**
 * Says whose turn it is, with the roll, or with the rule that leaves only captures.
 * @param {string} prompt
 * @param {State} state
 */
export function describeTurn(prompt, { dice, legal }) {
  if (dice) return `${prompt}: ${dice.join(" and ")}`;
  return legal.length > 0 && legal.every((move) => /\dx\d/.test(move))
    ? `${prompt}: a capture is compulsory`
    : prompt;
}

/**
 * Leaves out the parts of a date that its file gave as unknown, as in `1841-??-??`.
 * @param {string | null | undefined} date
 */
export const formatDate = (date) => date?.replace(/([-./]\?+)+$/, "");

/**
 * Drops the case and the accents of a text, so that a search for “muller” finds “Müller”.
 * @param {string} text
 */
export const foldForSearch = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/**
 * Joins words as in “A1, B2 and C3”.
 * @param {string[]} words
 */
export const formatList = (words) => new Intl.ListFormat("en-GB").format(words);

/**
 * Explains who was given the empty squares when a final score differs from the discs on the board. It returns
 * "" if there is nothing to explain.
 * @param {GameInfo} gameType
 * @param {State} state
 */
export function explainScore(gameType, { result, counts }) {
  if (!result?.score || gameType.count_unit !== gameType.score_unit) return "";
  const empty = result.score.black + result.score.white - counts.black - counts.white;
  if (empty === 0) return "";
  return `${result.winner ? "The winner is given" : "The players share"} the ${formatCount(empty, "empty square")}.`;
}

/** @type {Record<Fault["code"], string>} */
export const FAULT_WORDS = {
  illegal_move: "an illegal move",
  bad_reply: "an unusable reply",
  timeout: "no reply in time",
  unreachable: "no connection",
  http_status: "an HTTP error",
};

/**
 * Says how the named bot forfeited a game.
 * @param {string} name
 * @param {Fault} fault
 */
export const describeFault = (name, { code, detail }) => `${name} lost by ${FAULT_WORDS[code]}. ${detail}`;

/**
 * Says what is known of a game beside its board: the name of its opening, or the score of its match.
 * @param {State} state
 */
export function describeSetting({ opening, match }) {
  if (opening) return `Opening: ${opening}`;
  if (!match) return "";
  const cube = match.crawford ? "the Crawford game" : `cube at ${match.cube}`;
  return `Match to ${match.length}: Black ${match.black}, White ${match.white}, ${cube}`;
}

/** @type {Record<string, string>} */
const STOPPED_BY = { resign: "by resignation", timeout: "on time", forfeit: "by forfeit" };

/**
 * Describes a game's result, such as “Black wins 40–24”.
 * @param {GameResult} result
 * @param {State["counts"]} [counts] They tell a side that is blocked from one that has lost every piece.
 */
export function describeResult({ winner, reason, score, margin }, counts) {
  if (!winner) return ["score", "draw"].includes(reason) ? "A draw" : `No winner: ${codeToWords(reason)}`;

  const wins = `${capitalise(winner)} wins`;
  if (reason in STOPPED_BY) return `${wins} ${STOPPED_BY[reason]}`;
  if (margin) return margin === "single" ? wins : `${wins} a ${margin}`;
  if (reason === "no_moves")
    return `${wins}: ${winner === "black" ? "White" : "Black"} ${describeLoser(winner, counts)}`;
  if (!score) return `${wins}: ${codeToWords(reason)}`;

  // A score can be negative in Go, where “80–−3” would not read.
  const high = Math.max(score.black, score.white);
  const low = Math.min(score.black, score.white);
  return low < 0 ? `${wins} by ${high - low}` : `${wins} ${high}–${low}`;
}

/**
 * Says why the side that lost could not move.
 * @param {Side} winner
 * @param {State["counts"] | undefined} counts
 */
function describeLoser(winner, counts) {
  if (!counts) return "has no piece that can move";
  return counts[winner === "black" ? "white" : "black"] === 0 ? "has no pieces left" : "is blocked";
}
