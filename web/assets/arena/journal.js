// This module holds a tournament's journal: the lines that its streams have sent, in order. The journal only
// grows, and the service works out from it where the tournament stands.

/**
 * An entry is one line. `text` is the line as it came, and `outline` is the little of it that the page reads,
 * because thousands of parsed games would slow the page.
 * @typedef {{text: string, outline: Outline}} Entry
 *
 * @typedef {StartLine | RulingLine | {type: "game", game: GameOutline} | {type: "other"}} Outline
 *
 * @typedef {Pick<TournamentGame, "black" | "white" | "result" | "fault">
 *   & {index: number, stage: number, versions: Partial<Record<Side, string | null>>}} GameOutline
 */

/**
 * `text` is the game's line, and `position` is that line's place in the journal.
 * @typedef {GameOutline & {text: string, position: number}} PlayedGame
 */

/** These lines are only of passing interest. Any other is kept, even if the page does not know its type. */
const PASSING_TYPES = ["move", "ping", "end", "error"];
/** Lines are packed in blocks of this many, so that no request has to copy the whole journal. */
export const LINES_PER_BLOCK = 250;

/**
 * Returns the entries for those of a stream's lines that belong in a journal.
 * @param {ReceivedLine[]} lines
 * @returns {Entry[]}
 */
export const entriesOf = (lines) =>
  lines
    .filter(({ line }) => !PASSING_TYPES.includes(line.type))
    .map(({ text, line }) => ({ text, outline: outlineOf(line) }));

/**
 * Returns the entries for lines that the page has made itself.
 * @param {object[]} lines
 */
export const entriesFor = (lines) =>
  entriesOf(lines.map((line) => ({ text: JSON.stringify(line), line: /** @type {StreamLine} */ (line) })));

/**
 * @param {StreamLine} line
 * @returns {Outline}
 */
function outlineOf(line) {
  if (line.type === "start" || "name" in line) return line;
  if (line.type !== "game") return { type: "other" };

  const { index = 0, stage = 0, black, white, result, fault, conditions } = line.game;
  const versions = { black: conditions?.black.version, white: conditions?.white.version };
  return { type: "game", game: { index, stage, black, white, result, fault, versions } };
}

export class Journal {
  /** @type {Entry[]} */
  #entries = [];
  /** @type {Blob[]} */
  #blocks = [];
  /**
   * This holds every game, by its line's position.
   * @type {Map<number, PlayedGame>}
   */
  #games = new Map();
  /**
   * These are the games that the service counted in the first `#rankedLength` lines, and then all later ones.
   * @type {PlayedGame[]}
   */
  #counted = [];
  #rankedLength = 0;
  /** This is the position of the latest ruling. Only the service knows what one does to the games above it. */
  #lastRuling = -1;
  /**
   * This is the latest `start` line. Only an empty journal has none.
   * @type {StartLine | undefined}
   */
  start;

  get length() {
    return this.#entries.length;
  }

  /** @param {Entry[]} entries */
  append(entries) {
    for (const entry of entries) {
      this.#note(entry, this.length);
      this.#entries.push(entry);
      if (this.length % LINES_PER_BLOCK === 0) this.#blocks.push(new Blob([this.#unpacked()]));
    }
  }

  /** @param {number} position */
  entriesFrom(position) {
    return this.#entries.slice(position);
  }

  /**
   * Builds the JSON body of a request that has these fields, and the whole journal as `journal`.
   * @param {object} fields
   */
  requestWith(fields) {
    const head = JSON.stringify({ ...fields, journal: [] }).slice(0, -"]}".length);
    return new Blob([head, ...this.#blocks, this.#unpacked(), "]}"]);
  }

  /** Returns the journal as the file that `outflank match --out` would have written. */
  toFile() {
    return new Blob(this.#entries.map(({ text }) => `${text}\n`));
  }

  /**
   * Takes in which games the service has counted.
   * @param {number} length The service was sent this many lines.
   * @param {Schemas["CountedGame"][]} gameLines
   */
  noteRanking(length, gameLines) {
    if (length < this.#rankedLength) return;
    const counted = gameLines.flatMap(({ at, index }) => {
      const game = this.#games.get(at);
      return game ? [Object.assign(game, { index })] : [];
    });
    this.#counted = counted.concat(this.#counted.filter(({ position }) => position >= length));
    this.#rankedLength = length;
  }

  /** Returns the number of games that count, or undefined until the service has seen the latest ruling. */
  get gameCount() {
    return this.#lastRuling < this.#rankedLength ? this.#counted.length : undefined;
  }

  /** Returns those games, in the schedule's order. */
  get listedGames() {
    if (this.gameCount === undefined) return undefined;
    return this.#counted.toSorted((a, b) => a.stage - b.stage || a.index - b.index);
  }

  /**
   * @param {Entry} entry
   * @param {number} position
   */
  #note({ text, outline }, position) {
    if (outline.type === "start") {
      this.start = outline;
    } else if (outline.type === "game") {
      const game = { ...outline.game, text, position };
      this.#games.set(position, game);
      this.#counted.push(game);
    } else if (outline.type !== "other") {
      this.#lastRuling = position;
    }
  }

  /** Returns the lines that are in no block yet, as the next items of a JSON list. */
  #unpacked() {
    const texts = this.entriesFrom(this.#blocks.length * LINES_PER_BLOCK).map(({ text }) => text);
    return (this.#blocks.length > 0 && texts.length > 0 ? "," : "") + texts.join(",");
  }
}
