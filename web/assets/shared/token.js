// The server's token, which is kept only as long as the tab.

import { answerTo } from "./dialogs.js";
import { byId } from "./dom.js";
import { load, save } from "./tab.js";

/** @type {string | null} */
let token = load("token");
/** @type {Promise<boolean> | undefined} */
let openPrompt;

export const currentToken = () => token;

/**
 * Says whether there is another token to try. It asks once, however many calls are waiting.
 * @param {string | null} refused the one that the server has turned down
 */
export async function replaceToken(refused) {
  if (token !== refused) return true;
  openPrompt ??= ask().finally(() => (openPrompt = undefined));
  return openPrompt;
}

async function ask() {
  const input = byId("token-text", HTMLInputElement);
  byId("token-problem").textContent = token ? "That token is wrong. Ask whoever runs this server." : "";
  input.value = "";

  const isGiven = (await answerTo(byId("token", HTMLDialogElement))) === "use";
  token = isGiven ? input.value.trim() : null;
  save("token", token);
  return isGiven;
}
