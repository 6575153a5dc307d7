// The address bar, as `#view?query`, and the history. A fragment is never sent to a server, so a seed
// stays out of logs.

import { queryOf } from "./api.js";
import { byId } from "./dom.js";

export function readAddress() {
  const [view, ...query] = location.hash.slice(1).split("?");
  return { view, query: new URLSearchParams(query.join("?")) };
}

/**
 * @param {string} view
 * @param {Record<string, unknown>} fields those with no value are left out
 */
export const addressOf = (view, fields) => `#${view}?${queryOf(fields)}`;

/**
 * Goes to an address as a link would, with a bookmark.
 * @param {string} address
 * @param {Bookmark | null} bookmark
 */
export function navigate(address, bookmark) {
  history.pushState(bookmark, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
  scrollTo(0, 0);
}

/** One view's address. Its link in the navigation bar keeps that while another view is showing. */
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
   * @param {"push" | "replace"} how `push` lets Back return to what was showing
   */
  write(fields, bookmark, how) {
    this.#link.href = addressOf(this.#view, fields);
    this.#bookmark = bookmark;
    if (!byId(this.#view).hidden) history[`${how}State`](bookmark, "", this.#link.hash);
  }

  /** Whether the history is at what the view last wrote, so that it has nothing to load. */
  claimIfOwn() {
    const isSameEntry = !history.state || history.state.id === this.#bookmark?.id;
    const isOwn = this.#link.hash === location.hash && isSameEntry;
    if (isOwn) history.replaceState(this.#bookmark, "");
    return isOwn;
  }

  /** @param {HTMLElement} button it says when the link is copied */
  async copy(button) {
    // Browsers offer the clipboard only to HTTPS and localhost.
    if (!isSecureContext) throw new Error("Copy the link from the address bar: it holds the game.");
    await navigator.clipboard.writeText(this.#link.href);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = "Copy link"), 2000);
  }
}
