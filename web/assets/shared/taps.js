// One action, one effect: the second tap of a double tap lands on nothing.

/** Systems take two taps within about this time for a double one. */
const DOUBLE_TAP_MS = 400;

let timer = 0;

/** Lets no pointer reach the page for a moment. The keyboard goes on working. */
export function holdPointer() {
  const { classList } = document.documentElement;
  classList.add("settling");
  clearTimeout(timer);
  timer = setTimeout(() => classList.remove("settling"), DOUBLE_TAP_MS);
}

/** Holds the pointer after a tap on any button, apart from those that are there to be tapped quickly. */
export function ignoreSecondTaps() {
  /** @param {MouseEvent} event */
  function onClick({ target, detail }) {
    const isByKeyboard = detail === 0;
    const control = target instanceof Element ? target.closest("button, a, .segments") : null;
    if (control && !isByKeyboard && !control.closest("[data-repeats]")) holdPointer();
  }
  addEventListener("click", onClick, { capture: true });
}
