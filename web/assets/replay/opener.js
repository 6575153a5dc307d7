// The ways in which a record arrives: typed, pasted, chosen or dropped.

import { attempt } from "../shared/alert.js";
import { byId } from "../shared/dom.js";
import { capitalise } from "../shared/words.js";
import { entriesIn, textOf } from "./files.js";

/** @typedef {import("./files.js").Entry} Entry */

export class Opener {
  #text = byId("replay-text", HTMLTextAreaElement);
  #kind = byId("replay-kind", HTMLSelectElement);
  #which = byId("replay-entry", HTMLSelectElement);
  #onOpen;
  /** @type {Entry[]} */
  #entries = [];

  /**
   * @param {Catalog} catalog
   * @param {(game: string, entry: Entry) => Promise<void>} onOpen
   */
  constructor({ games }, onOpen) {
    this.#onOpen = onOpen;
    this.#kind.append(
      new Option("Any game", ""),
      ...games.map(({ name }) => new Option(capitalise(name), name)),
    );
    this.#which.onchange = () => attempt(() => this.#openChosen());
    byId("replay-open").onsubmit = (event) => {
      event.preventDefault();
      attempt(() => this.#read(this.#text.value));
    };
    const chooser = byId("replay-file", HTMLInputElement);
    byId("replay-browse").onclick = () => chooser.click();
    chooser.onchange = () => {
      this.#take(chooser.files?.[0]);
      chooser.value = "";
    };
    this.#takeDropsAndPastes();
  }

  #takeDropsAndPastes() {
    const isShowing = () => !byId("replay").hidden;
    /** @param {DataTransfer | null} data */
    const take = (data) => this.#take(data?.files[0] ?? data?.getData("text/plain"));
    addEventListener("dragover", (event) => isShowing() && event.preventDefault());
    addEventListener("drop", (event) => {
      if (!isShowing()) return;
      event.preventDefault();
      take(event.dataTransfer);
    });
    document.addEventListener("paste", (event) => {
      if (isShowing() && event.target !== this.#text) take(event.clipboardData);
    });
  }

  /** @param {File | string | undefined} source */
  #take(source) {
    if (!source) return;
    attempt(async () => {
      this.#text.value = source instanceof File ? await textOf(source) : source;
      await this.#read(this.#text.value);
    });
  }

  /** @param {string} text */
  async #read(text) {
    this.#entries = entriesIn(text);
    const option = (/** @type {Entry} */ { black, white }, /** @type {number} */ index) =>
      new Option(`${index + 1}. ${black ?? "Black"} – ${white ?? "White"}`);
    this.#which.replaceChildren();
    this.#entries.forEach((entry, index) => this.#which.add(option(entry, index)));
    byId("replay-which").hidden = this.#entries.length < 2;
    await this.#openChosen();
  }

  async #openChosen() {
    const entry = this.#entries[this.#which.selectedIndex];
    if (!entry) throw new Error("This record holds no game.");
    const game = this.#kind.value || entry.game;
    if (!game)
      throw new Error("The record does not show which game it is. Choose one in place of “Any game”.");
    await this.#onOpen(game, entry);
  }
}
