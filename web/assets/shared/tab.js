// This module stores JSON values in the tab's `sessionStorage`. They survive a reload but not the closing of
// the tab, so they may be secret. A browser with storage turned off throws at any use of it.

/**
 * @param {string} key
 * @param {unknown} value
 */
export function saveInTab(key, value) {
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    // The value then lasts until a reload.
  }
}

/**
 * @param {string} key
 * @returns {any} The result is null if nothing is stored under the key.
 */
export function loadFromTab(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}
