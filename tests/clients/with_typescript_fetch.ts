// A whole game of each kind, and an error, with OpenAPI Generator's `typescript-fetch` client.

import assert from "node:assert/strict";
import { Configuration, EngineApi, GameName, ResponseError, RulesApi } from "./generated/fetch/index.js";

const configuration = new Configuration({ basePath: process.argv[2] });
const rules = new RulesApi(configuration);
const engine = new EngineApi(configuration);

for (const game of Object.values(GameName)) {
  const stateRequest = { seed: "01", size: game === "go" ? 7 : undefined };
  let state = await rules.getState({ game, stateRequest });
  while (state.turn) {
    const engineRequest = { events: state.events, seed: "01", level: 3 };
    const { move } = await engine.getMove({ game, engineRequest });
    state = await rules.play({ game, playRequest: { events: state.events, seed: "01", move } });
  }
  const again = await rules.getState({ game, stateRequest: { events: state.events, seed: "01" } });
  assert.ok(state.result?.reason);
  assert.deepEqual(again.result, state.result);
}

await assert.rejects(
  rules.play({ game: "reversi", playRequest: { variant: "othello", move: "a1" } }),
  (error) => error instanceof ResponseError && error.response.status === 422,
);
console.log("typescript-fetch: ok");
