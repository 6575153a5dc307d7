// This module makes a double tap act once. The first tap may change the page, and the second would then land
// on whatever has taken the button's place.

/** Operating systems treat two taps within about this time as a double tap. */
export const DOUBLE_TAP_MS = 400;

let timer = 0;

/** Blocks pointer events on the whole page for a moment. The keyboard goes on working. */
function blockPointer() {
  const { classList } = document.documentElement;
  classList.add("settling");
  clearTimeout(timer);
  timer = setTimeout(() => classList.remove("settling"), DOUBLE_TAP_MS);
}

/**
 * Blocks the pointer after each tap on a button or link, except those marked `data-repeats` for quick
 * tapping.
 */
export function ignoreSecondTaps() {
  /** @param {MouseEvent} event */
  function onClick({ target, detail }) {
    const isByKeyboard = detail === 0;
    const control = target instanceof Element ? target.closest("button, a, .segments") : null;
    if (control && !isByKeyboard && !control.closest("[data-repeats]")) blockPointer();
  }
  addEventListener("click", onClick, { capture: true });
}
