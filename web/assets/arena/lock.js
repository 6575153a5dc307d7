// This module stops two tabs from playing the same tournament at once, since they share their storage.

/** After a reload, this is long enough for the previous page to release its lock. */
const LOCK_TIMEOUT_MS = 2000;

/**
 * Locks a tournament for this tab until `signal` is aborted. It throws if another tab holds the lock.
 * @param {string} id
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
export function lockTournament(id, signal) {
  // Browsers offer locks only to HTTPS and localhost.
  if (!isSecureContext) return Promise.resolve();

  return new Promise((resolve, reject) => {
    const hold = () => {
      resolve();
      return new Promise((release) => signal.addEventListener("abort", release));
    };
    navigator.locks
      .request(id, { signal: AbortSignal.timeout(LOCK_TIMEOUT_MS) }, hold)
      .catch(() => reject(new Error("Another tab is playing this tournament.")));
  });
}

/**
 * Returns whether some tab holds a tournament's lock.
 * @param {string} id
 */
export async function isLocked(id) {
  const { held = [] } = isSecureContext ? await navigator.locks.query() : {};
  return held.some(({ name }) => name === id);
}
