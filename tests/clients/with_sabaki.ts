// A live analysis and a game on byo-yomi, through the GTP library of the GUI Sabaki.

import assert from "node:assert/strict";
import { createRequire } from "node:module";

/** The part of the library that is used here. It has no types of its own. */
interface Controller {
  start(): void;
  stop(timeoutMs: number): Promise<void>;
  sendCommand(
    command: { name: string; args: string[] },
    onLine?: (event: { line: string }) => void,
  ): Promise<{ content: string; error: boolean }>;
}

const PERIOD_SECONDS = 0.4;

const { Controller } = createRequire(import.meta.url)("@sabaki/gtp");
const engine: Controller = new Controller(process.argv[2], ["engine", "--game", "go"]);

async function ask(line: string, onLine?: (line: string) => void) {
  const [name, ...args] = line.split(" ");
  const response = await engine.sendCommand({ name, args }, (event) => onLine?.(event.line));
  assert.ok(!response.error, `${line}: ${response.content}`);
  return response.content;
}

/** Sabaki ends an analysis by sending another command. */
async function watchAnAnalysis() {
  const reports: string[] = [];
  await ask("kata-analyze B 5", (line) => {
    if (line.startsWith("info ") && reports.push(line) === 3) void ask("protocol_version");
  });
  for (const report of reports) {
    assert.match(report, /^info move [A-G]\d visits \d+ winrate [01]\.\d+ .*scoreLead -?\d.* pv [A-G]\d/);
  }
}

/** Both sides have five periods left throughout. Returns the longest time that a move took. */
async function playAGame() {
  await ask(`kgs-time_settings byoyomi 0 ${PERIOD_SECONDS} 5`);
  let longest = 0;
  for (let ply = 0, passes = 0; passes < 2; ply++) {
    assert.ok(ply < 200, "the game goes on and on");
    const side = ply % 2 === 0 ? "B" : "W";
    await ask(`time_left ${side} ${PERIOD_SECONDS} 5`);
    const began = performance.now();
    const response = await ask(`kata-genmove_analyze ${side} 5`);
    longest = Math.max(longest, (performance.now() - began) / 1000);

    assert.match(response, /^info move [^]*\nplay (pass|[A-G]\d)$/);
    passes = response.endsWith("play pass") ? passes + 1 : 0;
  }
  assert.match(await ask("final_score"), /^[BW]\+\d+\.5$/);
  return longest;
}

engine.start();
try {
  assert.ok((await ask("list_commands")).split("\n").includes("kata-analyze"));
  await ask("boardsize 7");
  await watchAnAnalysis();
  console.log(
    `Sabaki's library: the longest move took ${(await playAGame()).toFixed(2)} s of ${PERIOD_SECONDS} s`,
  );
} finally {
  await engine.stop(3000);
}
