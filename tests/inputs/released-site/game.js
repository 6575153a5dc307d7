// Steps through the game of a page. It is a classic script, since a browser loads no module from a folder.
/* global drawBoard */
"use strict";

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

const picture = byId("board");
const moves = [...byId("moves").querySelectorAll("li")];

/** The board after each number of moves. A move holds the change that it makes to the board's text. */
const boards = [picture.dataset.board ?? ""];
for (const move of moves) {
  const [at, removed, inserted] = (move.dataset.change ?? "").split(" ");
  const before = boards[boards.length - 1];
  boards.push(before.slice(0, Number(at)) + inserted + before.slice(Number(at) + Number(removed)));
}

let shown = moves.length;

/** @param {number} count The moves that have been made. */
function show(count) {
  moves[shown - 1]?.removeAttribute("aria-current");
  shown = Math.max(0, Math.min(count, moves.length));

  const last = moves[shown - 1];
  last?.setAttribute("aria-current", "step");
  const played = last?.textContent ?? "";
  byId("status").textContent = last
    ? `Move ${shown} of ${moves.length}: ${last.className}, ${played}`
    : "The start";
  drawBoard(picture, picture.dataset.game ?? "", boards[shown], played);
}

/** Goes to a move, so that the page's address links to it. @param {number} count */
function go(count) {
  show(count);
  location.replace(`#${shown}`);
}

function showLinkedMove() {
  show(/^#\d+$/.test(location.hash) ? Number(location.hash.slice(1)) : moves.length);
}

const controls = [
  { id: "first", key: "Home", target: () => 0 },
  { id: "previous", key: "ArrowLeft", target: () => shown - 1 },
  { id: "next", key: "ArrowRight", target: () => shown + 1 },
  { id: "last", key: "End", target: () => moves.length },
];
for (const { id, key, target } of controls) {
  byId(id).addEventListener("click", () => go(target()));
  document.addEventListener("keydown", (event) => {
    if (event.key !== key || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    go(target());
  });
}
moves.forEach((move, index) => move.addEventListener("click", () => go(index + 1)));
window.addEventListener("hashchange", showLinkedMove);
showLinkedMove();
