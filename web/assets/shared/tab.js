// JSON values in the tab's session storage. They outlast a reload but not the tab, since bot URLs and the
// token may be secret. A browser that has storage turned off throws at any use of it.

/**
 * @param {string} key
 * @param {unknown} value
 * @returns {boolean} false where storage is full or turned off
 */
export function save(key, value) {
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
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

/** @param {string} prefix */
function keysWith(prefix) {
  try {
    return Object.keys(sessionStorage).filter((key) => key.startsWith(prefix));
  } catch {
    return [];
  }
}

/** @param {string} prefix */
export const loadAll = (prefix) => keysWith(prefix).map(load);

/** @param {string} prefix */
export function removeAll(prefix) {
  for (const key of keysWith(prefix)) sessionStorage.removeItem(key);
}
