// This module manages the list of bots, which is typed or comes from a file, and has the service parse it.

import { ProblemError, readRoster } from "../shared/api.js";
import { byId, html, note } from "../shared/dom.js";
import { EncodingMenu } from "../shared/encodings.js";
import { acceptFiles } from "../shared/files.js";
import { ProblemBox, rewordForPage } from "../shared/problems.js";
import { loadFromTab, saveInTab } from "../shared/tab.js";
import { formatCount } from "../shared/words.js";
import { drawBadRow, mended } from "./mending.js";

/** @typedef {Schemas["Roster"]} Roster */

/**
 * A roster file may hold keys, so only the tab stores it. `bytes` has a character for each byte.
 * @typedef {object} RosterFile
 * @property {string} name
 * @property {string} bytes
 * @property {import("./mending.js").Mends} mends
 * @property {{name_column: string, bot_column: string, encoding: string}} choices
 */

const NO_CHOICES = { name_column: "", bot_column: "", encoding: "" };

export class RosterInput {
  problem = new ProblemBox(byId("arena-roster-problem"));
  #text = byId("arena-bots", HTMLTextAreaElement);
  #nameColumn = byId("arena-name-column", HTMLInputElement);
  #botColumn = byId("arena-bot-column", HTMLInputElement);
  #encodingMenu = new EncodingMenu("arena-encoding");
  #gameName;
  /**
   * While a file is chosen, it is read instead of the typed text.
   * @type {RosterFile | null}
   */
  #file = null;

  /** @param {() => string} gameName */
  constructor(gameName) {
    this.#gameName = gameName;
    this.#text.value = loadFromTab("arena.bots") ?? this.#text.value;
    this.#text.oninput = () => saveInTab("arena.bots", this.#text.value);

    acceptFiles("arena", (source) => this.#receive(source));
    byId("arena-columns").onchange = () => this.read();
    byId("arena-unfile").onclick = () => this.#receive(this.#text.value);
  }

  /** Shows the file that the tab had before a reload, if it had one. */
  async restore() {
    const file = loadFromTab("arena.file");
    if (file) await this.#use(file);
  }

  /**
   * Returns the parsed roster. If it cannot be used, this shows every problem beside the list and returns
   * null.
   */
  async read() {
    this.problem.clear();
    try {
      return await this.#readAndShow();
    } catch (error) {
      this.problem.show(error);
      return null;
    }
  }

  async #readAndShow() {
    const file = this.#file;
    const game = this.#gameName();
    const choices = {
      name_column: this.#nameColumn.value,
      bot_column: this.#botColumn.value,
      encoding: this.#encodingMenu.value,
    };
    saveInTab("arena.file", file && Object.assign(file, { choices }));

    const content = file ? Uint8Array.from(file.bytes, (byte) => byte.charCodeAt(0)) : this.#text.value;
    const asGiven = await readRoster(new Blob([content]), { game, ...choices });
    const roster = file ? await mended(asGiven, file.mends, game) : asGiven;
    const { bots, notices, problems } = roster;

    const needsColumn = problems.some(({ field }) => field === "name_column" || field === "bot_column");
    if (needsColumn) byId("arena-columns").hidden = false;
    this.#encodingMenu.show(choices.encoding, notices);

    const remarks = notices.map((notice) => note(rewordForPage(describeRemark(notice))));
    const badRows = file && !needsColumn ? this.#drawBadRows(file, asGiven, roster) : [];
    const names = bots.map((_, index) => html("li", {}, botLabel(roster, index)));
    const count = note(formatCount(bots.length, "bot"));
    const entrants = html("div", { className: "entrants", tabIndex: 0 }, count, html("ol", {}, ...names));
    byId("arena-read").replaceChildren(file ? entrants : "", ...remarks, ...badRows);
    if (problems.length === 0) return roster;

    const toMend = `Mend or skip ${problems.length === 1 ? "the row" : "the rows"} above.`;
    this.problem.show(badRows.length > 0 ? toMend : problems.map(describeRemark).join("\n"));
    return null;
  }

  /**
   * Draws each row of a file that is skipped or is still bad.
   * @param {RosterFile} file
   * @param {Roster} asGiven
   * @param {Roster} asMended
   */
  #drawBadRows({ mends }, asGiven, asMended) {
    const skipped = asGiven.problems.filter(({ line }) => mends[line] === null);
    return [...asMended.problems, ...skipped].map((problem) =>
      drawBadRow(problem, mends[problem.line], (mend) => {
        mends[problem.line] = mend;
        this.read();
      }),
    );
  }

  /** @param {File | string} source */
  async #receive(source) {
    if (typeof source === "string") {
      this.#text.value = source;
      saveInTab("arena.bots", source);
      return this.#use(null);
    }
    const bytes = Array.from(new Uint8Array(await source.arrayBuffer()), (byte) => String.fromCharCode(byte));
    await this.#use({ name: source.name, bytes: bytes.join(""), mends: {}, choices: NO_CHOICES });
  }

  /** @param {RosterFile | null} file */
  async #use(file) {
    this.#file = file;
    byId("arena-typed").hidden = Boolean(file);
    byId("arena-filed").hidden = byId("arena-columns").hidden = !file;
    byId("arena-file-name").textContent = file?.name ?? "";

    const { name_column, bot_column, encoding } = file?.choices ?? NO_CHOICES;
    this.#nameColumn.value = name_column;
    this.#botColumn.value = bot_column;
    this.#encodingMenu.show(encoding, []);
    byId("arena-read").replaceChildren();
    await this.read();
  }
}

/** @param {Schemas["Remark"]} remark */
const describeRemark = ({ line, detail }) => `Line ${line}: ${detail}`;

/**
 * Returns a label for a bot that the service may not have named yet. It leaves out the secret parts of a URL.
 * @param {Roster} roster
 * @param {number} index
 */
export function botLabel({ bots, lines }, index) {
  const { name, url } = bots[index];
  if (name) return name;
  if (!url) return `The engine (line ${lines[index]})`;
  const { host, pathname } = new URL(url);
  return `${host}${pathname} (line ${lines[index]})`;
}

/**
 * Rewords an error about a request's `bots` so that it names each bot by its line in the roster. It returns
 * null for any other error.
 * @param {unknown} error
 * @param {Roster} roster
 */
export function rewordBotsError(error, { lines }) {
  if (!(error instanceof ProblemError) || !/^bots\b/.test(error.field)) return null;
  const named = error.message.replace(
    /`bots\[(\d+)\][^`]*`/g,
    (_, index) => `the bot on line ${lines[index]}`,
  );
  return named.replace(/^the/, "The");
}
