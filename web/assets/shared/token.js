// This module asks the user for a key or the server's token, and remembers it until the tab closes.

import { askInDialog } from "./dialogs.js";
import { byId } from "./dom.js";
import { loadFromTab, saveInTab } from "./tab.js";

/** @type {string | null} */
let token = loadFromTab("token");
/** @type {Promise<boolean> | undefined} */
let openPrompt;

export const currentToken = () => token;

/**
 * Asks the user for a new token, unless it has already been replaced, and returns whether there is one to
 * try. Calls that are refused at the same time share one dialog.
 * @param {string | null} refused The server has just refused this token.
 * @param {string} [reason] It is shown in the dialog.
 */
export async function replaceToken(refused, reason = "") {
  if (token !== refused) return true;
  openPrompt ??= ask(reason).finally(() => (openPrompt = undefined));
  return openPrompt;
}

/** @param {string} reason */
async function ask(reason) {
  const input = byId("token-text", HTMLInputElement);
  byId("token-problem").textContent = token ? "That token is wrong. Ask whoever runs this server." : reason;
  input.value = "";

  const isGiven = (await askInDialog(byId("token", HTMLDialogElement))) === "use";
  token = isGiven ? input.value.trim() : null;
  saveInTab("token", token);
  return isGiven;
}
