// Seeds, names and dice that nobody can foresee.

/** @param {number} byteCount */
function randomHex(byteCount) {
  const bytes = crypto.getRandomValues(new Uint8Array(byteCount));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** A value for a request's `seed`. */
export const randomSeed = () => randomHex(32);

/** A key for something that the browser keeps. */
export const randomId = () => randomHex(8);

/** For a game that has no seed to roll its dice. */
export const randomDice = () =>
  Array.from(crypto.getRandomValues(new Uint32Array(2)), (bits) => 1 + (bits % 6));
