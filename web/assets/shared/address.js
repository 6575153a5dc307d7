// This module reads and writes the address bar and the history. An address has the form `#view?query`.
// Browsers never send a fragment to a server, so a game's seed stays out of server logs.

import { queryOf } from "./api.js";
import { byId } from "./dom.js";

export function readAddress() {
  const [view, ...query] = location.hash.slice(1).split("?");
  return { view, query: new URLSearchParams(query.join("?")) };
}

/**
 * Builds an address in a view. Fields with no value are left out.
 * @param {string} view
 * @param {Record<string, unknown>} fields
 */
export const addressOf = (view, fields) => `#${view}?${queryOf(fields)}`;

/**
 * Goes to an address as a link would, and stores the bookmark in the new history entry.
 * @param {string} address
 * @param {Bookmark | null} bookmark
 */
export function navigate(address, bookmark) {
  history.pushState(bookmark, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
  scrollTo(0, 0);
}

/**
 * Holds the address of one view. The address lives in the view's link in the navigation bar, so the user can
 * return to it after visiting another view.
 */
export class ViewAddress {
  #view;
  #link;
  /** @type {Bookmark | null} */
  #bookmark = null;

  /** @param {string} view */
  constructor(view) {
    this.#view = view;
    this.#link = byId(`to-${view}`, HTMLAnchorElement);
  }

  /**
   * Sets the address, and puts it in the address bar if the view is showing.
   * @param {Record<string, unknown>} fields
   * @param {Bookmark | null} bookmark
   * @param {"push" | "replace"} how With `push`, Back returns to what was showing.
   */
  write(fields, bookmark, how) {
    this.#link.href = addressOf(this.#view, fields);
    this.#bookmark = bookmark;
    if (!byId(this.#view).hidden) history[`${how}State`](bookmark, "", this.#link.hash);
  }

  /**
   * Returns whether the current history entry is the one that the view last wrote, in which case the view has
   * nothing to load. It then restores the entry's bookmark, because following a link does not set one.
   */
  reclaimEntry() {
    const isSameEntry = !history.state || history.state.id === this.#bookmark?.id;
    const isOwn = this.#link.hash === location.hash && isSameEntry;
    if (isOwn) history.replaceState(this.#bookmark, "");
    return isOwn;
  }

  /**
   * Copies the view's link to the clipboard, and says so on the button for a moment.
   * @param {HTMLElement} button
   */
  async copy(button) {
    // Browsers offer the clipboard only to HTTPS and localhost.
    if (!isSecureContext) throw new Error("Copy the link from the address bar: it holds the game.");
    await navigator.clipboard.writeText(this.#link.href);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy link"), 2000);
  }
}
