// Cutting a file into games, and telling which game they are from its format. The service reads the moves.

/**
 * @typedef {object} Entry one game of a file
 * @property {Naming} naming
 * @property {string} [game] absent where the format does not tell
 * @property {string} [black]
 * @property {string} [white]
 */

/** @type {[string, RegExp][]} The first that fits names the game. */
const SIGNATURES = [
  ["reversi", /GM\[(othello|reversi)\]/i],
  ["go", /^\s*\(\s*;|\b(AB|SZ)\[/],
  ["backgammon", /\[seed |\bpoint match\b|\d\d: *(bar|\d+)\//i],
  ["checkers", /\[(FEN|GameType) /i],
];
/** @type {[string, RegExp][]} The same, for the moves once tags and comments are gone. */
const MOVE_SHAPES = [
  ["checkers", /^[\s\d.]*\d+[-x]\d/],
  ["go", /\b([j-t]\d|[a-h](9|1\d))\d?\b/i],
  ["reversi", /[a-h][1-8]/i],
];

/** @param {string} text */
function gameOf(text) {
  const moves = text.replace(/\[[^[\]]*\]|\{[^{}]*\}/g, " ");
  const signature = SIGNATURES.find(([, pattern]) => pattern.test(text));
  return (signature ?? MOVE_SHAPES.find(([, pattern]) => pattern.test(moves)))?.[0];
}

/**
 * The outermost brackets of an SGF or GGF collection.
 * @param {string} text
 */
function splitTrees(text) {
  const trees = [];
  let [depth, start] = [0, 0];
  for (const { 0: token, index } of text.matchAll(/\[(?:\\.|[^\\\]])*\]?|[()]/gs)) {
    if (token === "(" && depth++ === 0) start = index;
    if (token === ")" && depth > 0 && --depth === 0) trees.push(text.slice(start, index + 1));
  }
  return depth > 0 ? [...trees, text.slice(start)] : trees;
}

/**
 * PGN and PDN: a game begins at a tag that follows moves or a result.
 * @param {string} text
 */
function splitTagged(text) {
  const games = [];
  let [start, hasTags, hasMoves] = [0, false, false];
  for (const { 0: token, index } of text.matchAll(/\[\w+\s+"[^\n]*?"\s*\]|\{[^}]*\}?|[\d*]/g)) {
    if (token.startsWith("[") && hasMoves) {
      games.push(text.slice(start, index));
      [start, hasMoves] = [index, false];
    }
    hasTags ||= token.startsWith("[");
    hasMoves ||= hasTags && token.length === 1;
  }
  return [...games, text.slice(start)];
}

/** @param {string} text */
function split(text) {
  if (/^[\s\d]*\(\s*;/.test(text)) return splitTrees(text);
  const [, ...matchGames] = text.split(/^(?= *Game \d+ *$)/im);
  return matchGames.length > 0 ? matchGames : splitTagged(text);
}

/**
 * @param {string} text
 * @param {string} tag as PGN and PDN have it
 * @param {string} property as SGF and GGF have it
 */
function nameIn(text, tag, property) {
  const found = text.match(new RegExp(`\\[${tag} +"([^"]*)"|(?<![A-Z])${property}\\[([^\\]]*)\\]`));
  return found?.[1] ?? found?.[2];
}

/**
 * The games in anything that Outflank writes: a log, a state, a report or a stream's lines.
 * @param {any} value
 * @returns {Entry[]}
 */
function entriesInJson(value) {
  if (Array.isArray(value))
    return value[0]?.actor ? [{ naming: { events: value } }] : value.flatMap(entriesInJson);
  if (Array.isArray(value?.games)) return entriesInJson(value.games);
  if (value?.type === "game") return entriesInJson(value.game);
  const { game, events, transcript, seed, dice } = value?.state ?? value ?? {};
  if (!events && typeof transcript !== "string") return [];
  const naming = events ? { events, seed, dice } : { transcript };
  return [{ naming, game: game ?? gameOf(transcript ?? ""), black: value.black, white: value.white }];
}

/** @param {string} text one JSON value, or one on each line */
function parseJson(text) {
  for (const parts of [[text], text.trim().split("\n")]) {
    try {
      return parts.map((part) => JSON.parse(part));
    } catch {
      continue;
    }
  }
  throw new Error("This record begins like JSON, but is not JSON.");
}

/**
 * @param {string} record
 * @returns {Entry[]}
 */
export function entriesIn(record) {
  const text = record.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  if (/^[\s[]*\{\s*"/.test(text)) return entriesInJson(parseJson(text));
  const games = split(text);
  const game = gameOf(games[0]) ?? gameOf(text);
  return games.map((transcript) => {
    const [black, white] = [nameIn(transcript, "Black", "PB"), nameIn(transcript, "White", "PW")];
    return { naming: { transcript }, game, black, white };
  });
}

/**
 * Reads UTF-8, UTF-16 or Latin-1.
 * @param {File} file
 */
export async function textOf(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder("utf-16le").decode(bytes);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder("utf-16be").decode(bytes);
  if (bytes.includes(0)) throw new Error(`${file.name} is not text. “outflank replay” reads WTHOR files.`);
  const text = new TextDecoder().decode(bytes);
  return text.includes("\uFFFD") ? new TextDecoder("latin1").decode(bytes) : text;
}
