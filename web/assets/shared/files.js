// This module lets the user give a view a file, by choosing it or by dropping it anywhere on the page.

import { byId } from "./dom.js";

/**
 * Calls `onReceive` with each file that is chosen, and with each file or text that is dropped while the view
 * is showing. The view's markup must have a `VIEW-browse` button and a hidden `VIEW-file` input.
 * @param {string} view
 * @param {(source: File | string) => unknown} onReceive
 */
export function acceptFiles(view, onReceive) {
  const input = byId(`${view}-file`, HTMLInputElement);
  byId(`${view}-browse`).onclick = () => input.click();
  input.onchange = () => {
    if (input.files?.[0]) onReceive(input.files[0]);
    // Otherwise choosing the same file again would not be a change.
    input.value = "";
  };

  // A page takes drops by cancelling `dragover`. Left alone, the browser would leave the page for the file.
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    const file = event.dataTransfer?.files[0];
    if (!file && event.target instanceof HTMLTextAreaElement) return;
    event.preventDefault();

    const source = file ?? event.dataTransfer?.getData("text/plain");
    if (source && !byId(view).hidden) onReceive(source);
  });
}
