// This module lets the user correct the encoding that the service has guessed for a file.

import { byId, selectOption } from "./dom.js";

/** This maps the labels of the encodings that files are commonly in to what they are used for. */
const ENCODINGS = {
  "utf-8": "Unicode",
  "windows-1252": "Western European",
  "windows-1250": "Central European",
  "windows-1251": "Cyrillic",
  "windows-1253": "Greek",
  "windows-1254": "Turkish",
  "windows-1255": "Hebrew",
  "windows-1256": "Arabic",
  "windows-1257": "Baltic",
  "windows-874": "Thai",
  shift_jis: "Japanese",
  "euc-jp": "Japanese",
  gbk: "Simplified Chinese",
  big5: "Traditional Chinese",
  "euc-kr": "Korean",
};

/** A labelled menu of encodings, which is shown only for a file whose encoding is in doubt or was chosen. */
export class EncodingMenu {
  #menu;

  /** @param {string} id */
  constructor(id) {
    this.#menu = byId(id, HTMLSelectElement);
    const options = Object.entries(ENCODINGS).map(([label, use]) => new Option(`${use} (${label})`, label));
    this.#menu.append(new Option("Guess it", ""), ...options);
  }

  get value() {
    return this.#menu.value;
  }

  /**
   * @param {string} chosen
   * @param {Schemas["Remark"][]} notices They are the service's, about the file.
   */
  show(chosen, notices) {
    selectOption(this.#menu, chosen);
    const isNeeded = Boolean(chosen) || notices.some(({ field }) => field === "encoding");
    this.#menu.closest("label")?.toggleAttribute("hidden", !isNeeded);
  }
}
