// Splitting a file into games, and detecting which game they are from its format. The service reads the moves.

/**
 * @typedef {object} Entry one game of a file
 * @property {StateRequest} request
 * @property {string} [game] absent where the format does not tell
 * @property {string} [black]
 * @property {string} [white]
 */

/** @type {[string, RegExp][]} Tags that give a format away. The first that matches names the game. */
const SIGNATURES = [
  ["reversi", /GM\[(othello|reversi)\]/i],
  ["go", /^\s*\(\s*;|\b(AB|SZ)\[/],
  ["backgammon", /\[seed |\bpoint match\b|\d\d: *(bar|\d+)\//i],
  ["checkers", /\[(FEN|GameType) /i],
];
/** @type {[string, RegExp][]} The same, for bare moves. Go shows by a point that is off Reversi's board. */
const MOVE_PATTERNS = [
  ["checkers", /^[\s\d.]*\d+[-x]\d/],
  ["go", /\b([j-t]\d|[a-h](9|1\d))\d?\b/i],
  ["reversi", /[a-h][1-8]/i],
];

const TAGS_AND_COMMENTS = /\[[^[\]]*\]|\{[^{}]*\}/g;
const JSON_START = /^[\s[]*\{\s*"/;
/** SGF, or GGF, whose games may be numbered. */
const GAME_TREE_START = /^[\s\d]*\(\s*;/;
/** A property's value, which may hold escapes and parentheses, or a parenthesis outside one. */
const GAME_TREE_TOKENS = /\[(?:\\.|[^\\\]])*\]?|[()]/gs;
/** A tag pair, a comment, or one character of a move or a result. */
const PGN_TOKENS = /\[\w+\s+"[^\n]*?"\s*\]|\{[^}]*\}?|[\d*]/g;
/** The place before a `Game 2` line of a backgammon match. */
const MATCH_GAME_START = /^(?= *Game \d+ *$)/im;

/**
 * The games in the text of a file.
 * @param {string} record
 * @returns {Entry[]}
 */
export function entriesIn(record) {
  const text = record.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  if (JSON_START.test(text)) return entriesInJson(parseJson(text));

  const transcripts = splitGames(text);
  const game = detectGame(transcripts[0]) ?? detectGame(text);
  return transcripts.map((transcript) => ({
    request: { transcript },
    game,
    black: playerName(transcript, "Black", "PB"),
    white: playerName(transcript, "White", "PW"),
  }));
}

/** @param {string} text */
function detectGame(text) {
  const moves = text.replace(TAGS_AND_COMMENTS, " ");
  return firstMatch(SIGNATURES, text) ?? firstMatch(MOVE_PATTERNS, moves);
}

/**
 * @param {[string, RegExp][]} patterns
 * @param {string} text
 */
function firstMatch(patterns, text) {
  const [game] = patterns.find(([, pattern]) => pattern.test(text)) ?? [];
  return game;
}

/** @param {string} text */
function splitGames(text) {
  if (GAME_TREE_START.test(text)) return splitGameTrees(text);
  const matchGames = text.split(MATCH_GAME_START).slice(1);
  return matchGames.length > 0 ? matchGames : splitPgn(text);
}

/**
 * SGF and GGF: a game is an outermost pair of parentheses. One that is never closed runs to the end.
 * @param {string} text
 */
function splitGameTrees(text) {
  const trees = [];
  let depth = 0;
  let start = 0;

  for (const { 0: token, index } of text.matchAll(GAME_TREE_TOKENS)) {
    if (token === "(") {
      if (depth === 0) start = index;
      depth += 1;
    } else if (token === ")" && depth > 0) {
      depth -= 1;
      if (depth === 0) trees.push(text.slice(start, index + 1));
    }
  }
  if (depth > 0) trees.push(text.slice(start));
  return trees;
}

/**
 * PGN and PDN: a game begins at a tag that follows moves or a result.
 * @param {string} text
 */
function splitPgn(text) {
  const games = [];
  let start = 0;
  // Digits before the file's first tag are a title's, not moves.
  let hasSeenTag = false;
  let hasMoves = false;

  for (const { 0: token, index } of text.matchAll(PGN_TOKENS)) {
    if (token.startsWith("[")) {
      if (hasMoves) {
        games.push(text.slice(start, index));
        start = index;
      }
      hasSeenTag = true;
      hasMoves = false;
    } else if (hasSeenTag && token.length === 1) {
      hasMoves = true;
    }
  }
  return [...games, text.slice(start)];
}

/**
 * @param {string} text
 * @param {string} tag as PGN and PDN have it
 * @param {string} property as SGF and GGF have it
 */
function playerName(text, tag, property) {
  const inTag = String.raw`\[${tag} +"([^"]*)"`;
  const inProperty = String.raw`(?<![A-Z])${property}\[([^\]]*)\]`;
  const found = text.match(new RegExp(`${inTag}|${inProperty}`));
  return found?.[1] ?? found?.[2];
}

/**
 * The games in anything that Outflank writes: a log, a state, a report or a stream's lines.
 * @param {any} value
 * @returns {Entry[]}
 */
function entriesInJson(value) {
  if (Array.isArray(value)) {
    const isEventLog = Boolean(value[0]?.actor);
    return isEventLog ? [{ request: { events: value } }] : value.flatMap(entriesInJson);
  }
  if (Array.isArray(value?.games)) return entriesInJson(value.games);
  if (value?.type === "game") return entriesInJson(value.game);

  const { game, events, transcript, seed, dice } = value?.state ?? value ?? {};
  if (!events && typeof transcript !== "string") return [];
  const request = events ? { events, seed, dice } : { transcript };
  return [{ request, game: game ?? detectGame(transcript ?? ""), black: value.black, white: value.white }];
}

/**
 * @param {string} text one JSON value, or one on each line
 * @returns {unknown[]}
 */
function parseJson(text) {
  const whole = [text];
  const lines = text.trim().split("\n");
  for (const parts of [whole, lines]) {
    try {
      return parts.map((part) => JSON.parse(part));
    } catch {
      continue;
    }
  }
  throw new Error("This record begins like JSON, but is not JSON.");
}

/**
 * Reads UTF-16 with a byte order mark, UTF-8, or failing those Latin-1.
 * @param {File} file
 */
export async function textOf(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const decode = (/** @type {string} */ encoding) => new TextDecoder(encoding).decode(bytes);

  if (bytes[0] === 0xff && bytes[1] === 0xfe) return decode("utf-16le");
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return decode("utf-16be");
  if (bytes.includes(0)) throw new Error(`${file.name} is not text. “outflank replay” reads WTHOR files.`);

  const text = decode("utf-8");
  const hasInvalidBytes = text.includes("\uFFFD");
  return hasInvalidBytes ? decode("latin1") : text;
}
