// This module opens a file or a pasted record, has the service parse it, and lets the user choose one of its
// games.

import { readGames } from "../shared/api.js";
import { byId, selectOption } from "../shared/dom.js";
import { EncodingMenu } from "../shared/encodings.js";
import { acceptFiles } from "../shared/files.js";
import { LatestTask } from "../shared/latest.js";
import { ProblemBox, rewordForPage } from "../shared/problems.js";
import { SavedList } from "../shared/saved.js";
import { drawControl, parseSettings } from "../shared/settings.js";
import { get, remove } from "../shared/store.js";
import { describeResult, foldForSearch, formatCount, formatDate } from "../shared/words.js";
import { choicesIn, keep, read, readAsBestFits } from "./reading.js";

/** @typedef {import("./reading.js").SavedFile} SavedFile */

/** The menu lists at most this many games, and the search reaches the rest. */
const MAX_LISTED = 1000;
const TITLE_LENGTH = 40;

export class RecordOpener {
  #catalog;
  #onOpen;
  #form = byId("replay-open", HTMLFormElement);
  #text = byId("replay-text", HTMLTextAreaElement);
  /** This menu names the game type of a record whose content does not tell it. */
  #gameTypeMenu = byId("replay-kind", HTMLSelectElement);
  #encodingMenu = new EncodingMenu("replay-encoding");
  #gameMenu = byId("replay-entry", HTMLSelectElement);
  #search = byId("replay-search", HTMLInputElement);
  #problem = new ProblemBox(byId("replay-open-problem"));
  #task = new LatestTask();
  /** @type {SavedList<SavedFile>} */
  #savedList = new SavedList(byId("replay-kept", HTMLDetailsElement), "files", {
    open: (file) => this.#problem.run(() => this.#openSaved(file)),
    remove: ({ id }) => remove("files", id),
  });

  /**
   * This is the last record received, even if the service refused it, so it can be read with other settings.
   * @type {{title: string, content: Blob} | undefined}
   */
  #source;
  /**
   * The menu lists this file's games.
   * @type {SavedFile | undefined}
   */
  #file;
  /**
   * The menu has one of these labels for each of the file's games.
   * @type {string[]}
   */
  #labels = [];
  /** @type {string[]} */
  #searchedLabels = [];
  #hasGoodGame = false;
  /** This is the number of the game on the board, counting from 1, or 0 if there is none. */
  #number = 0;

  /**
   * @param {Catalog} catalog
   * @param {(game: FileGame, bookmark: Bookmark, signal: AbortSignal) => Promise<void>} onOpen
   */
  constructor(catalog, onOpen) {
    this.#catalog = catalog;
    this.#onOpen = onOpen;

    const gameOptions = catalog.games.map(({ name, title }) => new Option(title, name));
    this.#gameTypeMenu.append(new Option("As the record says", ""), ...gameOptions);
    this.#gameTypeMenu.onchange = () => this.#showSettings({});
    byId("replay-reading").onchange = () => this.#readSource({ isNew: false });

    this.#search.oninput = () => this.#fillMenu();
    this.#gameMenu.onchange = () => this.#problem.run(() => this.#openGame(Number(this.#gameMenu.value)));
    this.#form.onsubmit = (event) => {
      event.preventDefault();
      this.#receive(this.#text.value);
    };

    acceptFiles("replay", (source) => this.#receive(source));
    document.addEventListener("paste", ({ target, clipboardData }) => {
      const isTyping = target instanceof Element && target.matches("textarea, input:not([type=range])");
      const source = clipboardData?.files[0] ?? clipboardData?.getData("text/plain");
      if (source && !isTyping && !byId("replay").hidden) this.#receive(source);
    });
  }

  /**
   * Restores the menu of games for a history entry, from the saved file that its bookmark names.
   * @param {Bookmark | null} bookmark
   */
  restore(bookmark) {
    const signal = this.#task.restart();
    return this.#problem.run(async () => {
      if (bookmark?.id !== this.#file?.id) {
        const file = bookmark && (await get("files", bookmark.id));
        this.#listGames(file ?? undefined, file ? await read(file.content, file.query, signal) : undefined);
      }
      this.#number = bookmark?.number ?? 0;
      this.#fillMenu();
    });
  }

  /** @param {File | string} source */
  #receive(source) {
    const isText = typeof source === "string";
    this.#text.value = isText ? source : "";
    const title = isText ? source.trim().slice(0, TITLE_LENGTH) : source.name;
    this.#source = { title, content: new Blob([source]) };
    this.#encodingMenu.show("", []);
    this.#readSource({ isNew: true });
  }

  /** @param {{isNew: boolean}} how A record that is not new is read again because the user changed a menu. */
  #readSource({ isNew }) {
    const source = this.#source;
    if (!source) return;

    this.#problem.run(async () => {
      const signal = this.#task.restart();
      // A copy in memory outlasts the file on the disk.
      const content = new Blob([await source.content.arrayBuffer()]);
      const chosen = this.#choices;
      const reading = await readAsBestFits(content, chosen, signal);

      // The menus may have been changed for the next record, which leaves this one as it is.
      const isOverruled = reading.query !== chosen && chosen.encoding === (this.#file?.query.encoding ?? "");
      if (!isNew && source === this.#file && (isOverruled || (isUseless(reading) && this.#hasGoodGame)))
        return;
      await this.#open({ title: source.title, content }, reading, signal);
    });
  }

  /** @param {Settings} query */
  #isReadWith(query) {
    return `${choicesIn(query)}` === `${choicesIn(this.#file?.query ?? {})}`;
  }

  /** @param {SavedFile} file */
  async #openSaved(file) {
    const signal = this.#task.restart();
    await this.#open(file, await read(file.content, file.query, signal), signal);
  }

  /**
   * Saves a record, lists its games, and opens the first.
   * @param {{title: string, content: Blob}} source
   * @param {import("./reading.js").Reading} reading
   * @param {AbortSignal} signal
   */
  async #open(source, reading, signal) {
    const file = await keep(source, reading);
    this.#savedList.refresh();
    signal.throwIfAborted();
    this.#listGames(file, reading);
    await this.#openGame(1);
  }

  /**
   * Makes a file the current one, and sets the menus as it was read. Without a file, it empties the list.
   * @param {SavedFile | undefined} file
   * @param {import("./reading.js").Reading | undefined} reading
   */
  #listGames(file, reading) {
    const { games = [], notices = [] } = reading ?? {};
    this.#file = file;
    this.#hasGoodGame = games.some(({ problem }) => !problem);
    this.#labels = games.map(labelOf);
    this.#searchedLabels = this.#labels.map(foldForSearch);
    this.#search.value = "";
    byId("replay-which").hidden = games.length < 2;
    byId("replay-notices").textContent = notices.map(({ detail }) => rewordForPage(detail)).join(" ");
    this.#encodingMenu.show(`${file?.query.encoding ?? ""}`, notices);
    if (!file) return;

    this.#source = file;
    byId("replay-file-name").textContent = file.title;
    if (this.#gameTypeMenu.value === file.query.game && this.#isReadWith(this.#choices)) return;
    selectOption(this.#gameTypeMenu, `${file.query.game}`);
    this.#showSettings(file.query);
  }

  /** Returns the query that the menus stand for. */
  get #choices() {
    const settings = parseSettings(this.#catalog, new FormData(this.#form));
    return { game: this.#gameTypeMenu.value, encoding: this.#encodingMenu.value, ...settings };
  }

  /** @param {number} number */
  async #openGame(number) {
    if (!this.#file) return;
    const { id, content, query } = this.#file;
    const signal = this.#task.restart();
    try {
      const { games } = await readGames(content, { ...query, number }, signal);
      await this.#onOpen(games[0], { id, number, updated: 0 }, signal);
      this.#number = number;
    } finally {
      // After a failure, the menu goes back to the game that is still on the board.
      if (!signal.aborted) this.#fillMenu();
    }
  }

  #fillMenu() {
    const words = foldForSearch(this.#search.value).split(/\s+/);
    const fits = (/** @type {string} */ label) => words.every((word) => label.includes(word));
    const found = this.#searchedLabels.flatMap((label, index) => (fits(label) ? [index + 1] : []));

    const options = found
      .slice(0, MAX_LISTED)
      .map((number) => new Option(this.#labels[number - 1], `${number}`));
    this.#gameMenu.replaceChildren(...options);
    this.#gameMenu.value = `${this.#number}`;

    const rest = found.length > MAX_LISTED ? `; the first ${MAX_LISTED} are listed` : "";
    const chosen = this.#labels[this.#number - 1] ?? "none";
    byId("replay-found").textContent = `${formatCount(found.length, "game")}${rest}. On the board: ${chosen}`;
  }

  /**
   * Shows controls for the chosen game type's settings, which a record may leave out.
   * @param {Settings} settings
   */
  #showSettings(settings) {
    const gameType = this.#catalog.games.find(({ name }) => name === this.#gameTypeMenu.value);
    const controls = (gameType?.controls ?? []).map((control) => {
      const choices =
        control.choices.length > 0 ? [{ value: "", title: "As given" }, ...control.choices] : [];
      return drawControl({ ...control, choices }, settings);
    });
    byId("replay-settings").replaceChildren(...controls);
  }
}

/** @param {import("./reading.js").Reading} reading */
const isUseless = ({ games }) => games.every(({ problem }) => problem);

/**
 * @param {FileGame} game
 * @param {number} index
 */
function labelOf({ players, event, date, recorded_result, result, problem }, index) {
  const names = players && `${players.black ?? "Black"} – ${players.white ?? "White"}`;
  const outcome = recorded_result ?? (result && describeResult(result));
  const parts = [names, event, formatDate(date), outcome, problem && "has a fault"].filter(Boolean);
  return `${index + 1}. ${parts.join(" · ") || "No names"}`;
}
