// Questions that the user has to answer before anything else.

import { byId } from "./dom.js";

/**
 * Opens a dialog, and returns the value of the button that closed it: "" for Cancel or Esc.
 * @param {HTMLDialogElement} dialog
 * @returns {Promise<string>}
 */
export function answerTo(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue)));
}

/**
 * @param {string} question
 * @param {string} consequence
 * @param {string} yes the label of the button that agrees
 */
export async function isConfirmed(question, consequence, yes) {
  byId("confirm-title").textContent = question;
  byId("confirm-text").textContent = consequence;
  byId("confirm-yes").textContent = yes;
  return (await answerTo(byId("confirm", HTMLDialogElement))) === "yes";
}
