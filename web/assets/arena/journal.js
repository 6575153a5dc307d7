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
  /** @type {PlayedGame[]} */
  #games = [];
  /**
   * This maps a bot's name to the position of its latest `rerun` line.
   * @type {Map<string, number>}
   */
  #reruns = new Map();
  /** @type {Set<string>} */
  #withdrawn = new Set();
  /**
   * This caches `gameCount`, which is needed after every game, until a line that is no game may change it.
   * @type {number | undefined}
   */
  #gameCount;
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

  /** Returns the games that no rerun has set aside. */
  get keptGames() {
    return this.#games.filter(({ black, white, position }) =>
      [black, white].every((name) => position > (this.#reruns.get(name) ?? -1)),
    );
  }

  /**
   * Returns the games to list, in the schedule's order. They are a report's `games`, which would be too slow
   * to fetch after every game. In a Swiss or a knockout, those include the games of a bot that has withdrawn.
   */
  get listedGames() {
    const hasStages = this.start?.format === "swiss" || this.start?.format === "knockout";
    return this.keptGames
      .filter(({ black, white }) => hasStages || !(this.#withdrawn.has(black) || this.#withdrawn.has(white)))
      .sort((a, b) => a.stage - b.stage || a.index - b.index);
  }

  /** Returns the length of `listedGames`. */
  get gameCount() {
    return (this.#gameCount ??= this.listedGames.length);
  }

  /**
   * @param {Entry} entry
   * @param {number} position
   */
  #note({ text, outline }, position) {
    if (outline.type !== "game") this.#gameCount = undefined;
    else if (this.#gameCount !== undefined) this.#gameCount += 1;

    if (outline.type === "start") this.start = outline;
    if (outline.type === "game") this.#games.push({ ...outline.game, text, position });
    if (outline.type === "rerun") this.#reruns.set(outline.name, position);
    if (outline.type === "withdraw") this.#withdrawn.add(outline.name);
    if (outline.type === "rerun" || outline.type === "same") this.#withdrawn.delete(outline.name);
  }

  /** Returns the lines that are in no block yet, as the next items of a JSON list. */
  #unpacked() {
    const texts = this.entriesFrom(this.#blocks.length * LINES_PER_BLOCK).map(({ text }) => text);
    return (this.#blocks.length > 0 && texts.length > 0 ? "," : "") + texts.join(",");
  }
}
