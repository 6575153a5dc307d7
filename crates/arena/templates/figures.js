// Draws each board that a page shows by itself.
/* global drawBoard */
"use strict";

for (const picture of document.querySelectorAll("svg")) {
  const { game, board } = picture.dataset;
  if (game && board) drawBoard(picture, game, board, "");
}
