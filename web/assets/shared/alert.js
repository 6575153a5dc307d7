// Telling the user what went wrong.

import { byId } from "./dom.js";

const banner = byId("alert");
byId("alert-close").onclick = () => (banner.hidden = true);

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Shows an error, unless it only says that the work was cancelled.
 * @param {unknown} error
 */
export function showError(error) {
  if (error instanceof DOMException && error.name === "AbortError") return;
  byId("alert-text").textContent = messageOf(error);
  banner.hidden = false;
}

/**
 * Does what the user asked for, and shows its failure in place of any earlier one.
 * @param {() => unknown} action
 */
export async function runAction(action) {
  banner.hidden = true;
  try {
    await action();
  } catch (error) {
    showError(error);
  }
}
