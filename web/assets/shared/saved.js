// This module lists what the browser has saved for one view, and lets the user open or delete an entry.

import { isConfirmed } from "./dialogs.js";
import { button, html, span } from "./dom.js";
import { getAll, onChangeElsewhere } from "./store.js";

const DATE_FORMAT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** @template {SavedEntry} Entry */
export class SavedList {
  #details;
  #list = html("ul", { className: "kept" });
  #listed = "";
  #storeName;
  #actions;

  /**
   * @param {HTMLDetailsElement} details
   * @param {import("./store.js").StoreName} storeName
   * @param {{open: (entry: Entry) => unknown, remove: (entry: Entry) => Promise<unknown>}} actions
   */
  constructor(details, storeName, actions) {
    this.#details = details;
    this.#storeName = storeName;
    this.#actions = actions;
    details.append(this.#list);
    details.ontoggle = () => this.refresh();
    onChangeElsewhere(storeName, () => this.refresh());
  }

  /** Reloads the list from storage, with the newest entry first. It does nothing while the list is closed. */
  async refresh() {
    if (!this.#details.open) return;
    /** @type {Entry[]} */
    const entries = await getAll(this.#storeName);
    entries.sort((a, b) => b.updated - a.updated);
    // Rows that are left alone keep the keyboard's focus.
    const listed = JSON.stringify(entries.map(({ id, updated }) => [id, updated]));
    if (listed !== this.#listed) this.#list.replaceChildren(...entries.map((entry) => this.#row(entry)));
    this.#listed = listed;
  }

  /** @param {Entry} entry */
  #row(entry) {
    const facts = `${entry.summary} · ${DATE_FORMAT.format(entry.updated)}`;
    const open = button(() => this.#actions.open(entry), span("name", entry.title), span("note", facts));
    const remove = button(() => this.#remove(entry), "Delete");
    Object.assign(remove, { className: "quiet", ariaLabel: `Delete ${entry.title}` });
    return html("li", {}, open, remove);
  }

  /** @param {Entry} entry */
  async #remove(entry) {
    if (!(await isConfirmed(`Delete “${entry.title}”?`, "This cannot be undone.", "Delete"))) return;
    await this.#actions.remove(entry);
    await this.refresh();
    this.#details.querySelector("summary")?.focus();
  }
}
