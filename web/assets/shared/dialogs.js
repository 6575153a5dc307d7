// This module asks the user questions in modal dialogs.

import { byId } from "./dom.js";

/**
 * Opens a dialog, and returns the value of the button that closed it: "" for Cancel or Esc.
 * @param {HTMLDialogElement} dialog
 * @returns {Promise<string>}
 */
export function askInDialog(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue)));
}

/**
 * Asks a yes-or-no question, and returns whether the user agreed.
 * @param {string} question
 * @param {string} consequence
 * @param {string} confirmLabel It labels the button that agrees.
 */
export async function isConfirmed(question, consequence, confirmLabel) {
  byId("confirm-title").textContent = question;
  byId("confirm-text").textContent = consequence;
  byId("confirm-yes").textContent = confirmLabel;
  return (await askInDialog(byId("confirm", HTMLDialogElement))) === "yes";
}
