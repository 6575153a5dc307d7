// The ways in which a record arrives: typed, pasted, chosen or dropped.

import { runAction } from "../shared/alert.js";
import { byId } from "../shared/dom.js";
import { capitalise } from "../shared/words.js";
import { entriesIn, textOf } from "./files.js";

/** @typedef {import("./files.js").Entry} Entry */

export class RecordOpener {
  #text = byId("replay-text", HTMLTextAreaElement);
  /** Overrides the game that the record's format suggests. */
  #gameMenu = byId("replay-kind", HTMLSelectElement);
  /** Chooses among the games of one file. */
  #entryMenu = byId("replay-entry", HTMLSelectElement);
  #onOpen;
  /** @type {Entry[]} */
  #entries = [];

  /**
   * @param {Catalog} catalog
   * @param {(game: string, entry: Entry) => Promise<void>} onOpen
   */
  constructor({ games }, onOpen) {
    this.#onOpen = onOpen;

    const gameOptions = games.map(({ name }) => new Option(capitalise(name), name));
    this.#gameMenu.append(new Option("Any game", ""), ...gameOptions);
    this.#entryMenu.onchange = () => runAction(() => this.#openChosenEntry());
    byId("replay-open").onsubmit = (event) => {
      event.preventDefault();
      runAction(() => this.#openText());
    };

    this.#acceptChosenFiles();
    this.#acceptDropsAndPastes();
  }

  #acceptChosenFiles() {
    const input = byId("replay-file", HTMLInputElement);
    byId("replay-browse").onclick = () => input.click();
    input.onchange = () => {
      this.#receive(input.files?.[0]);
      // Otherwise choosing the same file again would not be a change.
      input.value = "";
    };
  }

  #acceptDropsAndPastes() {
    const isShowing = () => !byId("replay").hidden;
    /** @param {DataTransfer | null} data */
    const receive = (data) => this.#receive(data?.files[0] ?? data?.getData("text/plain"));

    // A page takes drops by cancelling `dragover`.
    addEventListener("dragover", (event) => {
      if (isShowing()) event.preventDefault();
    });
    addEventListener("drop", (event) => {
      if (!isShowing()) return;
      event.preventDefault();
      receive(event.dataTransfer);
    });
    document.addEventListener("paste", (event) => {
      if (isShowing() && event.target !== this.#text) receive(event.clipboardData);
    });
  }

  /** @param {File | string | undefined} source */
  #receive(source) {
    if (!source) return;
    runAction(async () => {
      this.#text.value = source instanceof File ? await textOf(source) : source;
      await this.#openText();
    });
  }

  async #openText() {
    this.#entries = entriesIn(this.#text.value);

    // One at a time, since a large file has more games than a call can take arguments.
    this.#entryMenu.replaceChildren();
    for (const [index, { black, white }] of this.#entries.entries()) {
      this.#entryMenu.add(new Option(`${index + 1}. ${black ?? "Black"} – ${white ?? "White"}`));
    }
    byId("replay-which").hidden = this.#entries.length < 2;

    await this.#openChosenEntry();
  }

  async #openChosenEntry() {
    const entry = this.#entries[this.#entryMenu.selectedIndex];
    if (!entry) throw new Error("This record holds no game.");

    const game = this.#gameMenu.value || entry.game;
    if (!game) {
      throw new Error("The record does not show which game it is. Choose one in place of “Any game”.");
    }
    await this.#onOpen(game, entry);
  }
}
