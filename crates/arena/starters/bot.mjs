// A bot for Outflank. It plays at random until you improve `chooseMove`.

import { createInterface } from "node:readline";

/**
 * Returns one of the `legal` moves for `side`, within `timeMs` milliseconds.
 *
 * @param {{ board: string, side: "black" | "white", legal: string[], timeMs: number }} turn
 * @returns {string}
 */
function chooseMove(turn) {
  const move = turn.legal[Math.floor(Math.random() * turn.legal.length)];
  // Log to standard error. Standard output is for answers alone.
  console.error(`${turn.side} plays ${move}, out of ${turn.legal.length}`);
  return move;
}

// The rest talks to the referee, which sends a line of JSON for each move and waits for a line in reply.

for await (const line of createInterface({ input: process.stdin })) {
  const { board, turn: side, legal, time_ms: timeMs } = JSON.parse(line);
  // A request with no moves tells of a game's end, and any reply will do.
  const reply = legal ? { move: chooseMove({ board, side, legal, timeMs }) } : {};
  console.log(JSON.stringify(reply));
}
