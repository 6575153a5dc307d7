// This module manages the list of bots, which is typed or comes from a file, and has the service parse it.

import { ProblemError, readRoster } from "../shared/api.js";
import { byId, html, note } from "../shared/dom.js";
import { acceptFiles } from "../shared/files.js";
import { ProblemBox, rewordForPage } from "../shared/problems.js";
import { loadFromTab, saveInTab } from "../shared/tab.js";
import { formatCount } from "../shared/words.js";

/** @typedef {Schemas["Roster"]} Roster */

export class RosterInput {
  problem = new ProblemBox(byId("arena-roster-problem"));
  #text = byId("arena-bots", HTMLTextAreaElement);
  #nameColumn = byId("arena-name-column", HTMLInputElement);
  #botColumn = byId("arena-bot-column", HTMLInputElement);
  #gameName;
  /**
   * While a file is chosen, it is read instead of the typed text.
   * @type {Blob | undefined}
   */
  #file;

  /** @param {() => string} gameName */
  constructor(gameName) {
    this.#gameName = gameName;
    this.#text.value = loadFromTab("arena.bots") ?? this.#text.value;
    this.#text.oninput = () => saveInTab("arena.bots", this.#text.value);

    acceptFiles("arena", (source) => this.#receive(source));
    byId("arena-columns").onchange = () => this.read();
    byId("arena-unfile").onclick = () => this.#receive(this.#text.value);
  }

  /**
   * Returns the parsed roster. If it cannot be used, this shows every problem beside the list and returns
   * null.
   */
  async read() {
    this.problem.clear();
    const query = {
      game: this.#gameName(),
      name_column: this.#nameColumn.value,
      bot_column: this.#botColumn.value,
    };
    const source = this.#file ?? new Blob([this.#text.value]);
    const roster = await readRoster(source, query).catch((error) => this.problem.show(error));
    if (!roster) return null;

    const { bots, notices, problems } = roster;
    const remarks = notices.map((notice) => note(rewordForPage(describeRemark(notice))));
    if (this.#file) {
      const names = bots.map((_, index) => html("li", {}, botLabel(roster, index)));
      const count = note(formatCount(bots.length, "bot"));
      remarks.unshift(html("div", { className: "entrants", tabIndex: 0 }, count, html("ol", {}, ...names)));
    }
    byId("arena-read").replaceChildren(...remarks);
    if (problems.length === 0) return roster;

    const needsColumn = problems.some(({ field }) => field === "name_column" || field === "bot_column");
    if (needsColumn) byId("arena-columns").hidden = false;
    this.problem.show(problems.map(describeRemark).join("\n"));
    return null;
  }

  /** @param {File | string} source */
  async #receive(source) {
    const isText = typeof source === "string";
    this.#file = isText ? undefined : source;
    if (isText) this.#text.value = source;
    byId("arena-typed").hidden = !isText;
    byId("arena-filed").hidden = isText;
    byId("arena-file-name").textContent = isText ? "" : source.name;

    this.#nameColumn.value = this.#botColumn.value = "";
    byId("arena-columns").hidden = isText;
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
