// What this tab remembers across reloads. Bot URLs and the token may be secret, so they go when it closes.

/**
 * @param {string} key
 * @param {unknown} value
 * @returns {boolean} false where storage is full or turned off
 */
export function remember(key, value) {
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** @param {string} key */
export function recall(key) {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} prefix */
function keys(prefix) {
  try {
    return Object.keys(sessionStorage).filter((key) => key.startsWith(prefix));
  } catch {
    return [];
  }
}

/** @param {string} prefix */
export const recallAll = (prefix) => keys(prefix).map(recall);

/** @param {string} prefix */
export const forgetAll = (prefix) => keys(prefix).forEach((key) => sessionStorage.removeItem(key));
