// Two tabs share their storage, so only one at a time may play a tournament.

/** Long enough for the page before a reload to let go. */
const PATIENCE_MS = 2000;

/**
 * Takes a tournament for this tab, until `signal` is aborted. It throws if another tab has it.
 * @param {string} id
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
export function lock(id, signal) {
  // Browsers offer locks only to HTTPS and localhost.
  if (!isSecureContext) return Promise.resolve();

  return new Promise((taken, refused) => {
    const hold = () => {
      taken();
      return new Promise((release) => signal.addEventListener("abort", release));
    };
    navigator.locks
      .request(id, { signal: AbortSignal.timeout(PATIENCE_MS) }, hold)
      .catch(() => refused(new Error("Another tab is playing this tournament.")));
  });
}
