// This module makes seeds, ids and dice from the browser's secure generator, so nobody can predict them.

/** @param {number} byteCount */
function randomHex(byteCount) {
  const bytes = crypto.getRandomValues(new Uint8Array(byteCount));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Returns a value for a request's `seed`. */
export const randomSeed = () => randomHex(32);

/** Returns an id for a game, a file or a tournament. */
export const randomId = () => randomHex(8);

/** Rolls two dice, for a game that has no seed to roll them. */
export const randomDice = () =>
  Array.from(crypto.getRandomValues(new Uint32Array(2)), (bits) => 1 + (bits % 6));
