// JSON values in the tab's session storage. They outlast a reload but not the tab, so they may be secret.
// A browser that has storage turned off throws at any use of it.

/**
 * @param {string} key
 * @param {unknown} value
 */
export function save(key, value) {
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    // The value then lasts until a reload.
  }
}

/**
 * @param {string} key
 * @returns {any} null where nothing is stored
 */
export function load(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}
