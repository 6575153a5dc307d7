// This script is for the API browser. Each game has its own example of a request, so the example and the `game`
// in the path must change together.

const GAME_MENU = "[data-param-name=game] select";
const EXAMPLE_MENU = ".opblock-section-request-body .examples-select select";

addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLSelectElement)) return;
  if (!target.matches(`${GAME_MENU}, ${EXAMPLE_MENU}`)) return;

  // An example's key is a number and its game's name, as in `2-checkers`.
  const gameOf = (/** @type {{value: string}} */ { value }) => value.replace(/^\d+-/, "");
  const other = target
    .closest(".opblock")
    ?.querySelector(target.matches(GAME_MENU) ? EXAMPLE_MENU : GAME_MENU);
  if (!(other instanceof HTMLSelectElement)) return;
  const matching = [...other.options].find((option) => gameOf(option) === gameOf(target));
  if (!matching || matching.selected) return;

  other.value = matching.value;
  other.dispatchEvent(new Event("change", { bubbles: true }));
});
