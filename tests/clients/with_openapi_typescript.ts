// A whole game, a tournament and an error, typed by openapi-typescript. One entrant is a bot's
// server that is typed by the same spec.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import createClient from "openapi-fetch";
import type { components, paths } from "./generated/outflank.js";

type Schemas = components["schemas"];

const [baseUrl, token] = process.argv.slice(2);
const client = createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${token}` } });
const params = { path: { game: "reversi" } } as const;

async function playAGame() {
  let { data: state } = await client.POST("/v1/{game}/state", { params, body: { variant: "othello" } });
  while (state?.status === "active") {
    if (state.turn === "black") {
      state = (await client.POST("/v1/{game}/play", { params, body: { ...state, move: state.legal[0] } }))
        .data;
    } else {
      state = (await client.POST("/v1/{game}/move", { params, body: { ...state, level: 1 } })).data?.state;
    }
  }
  assert.ok(state?.result?.score);
  assert.equal(state.result.score.black + state.result.score.white, 64);
}

async function runATournament() {
  const ended = new Set();
  const bot = createServer(async (request, response) => {
    const { legal, result, game_id } = (await json(request)) as Schemas["BotRequest"];
    if (result) ended.add(game_id);
    const reply: Schemas["BotReply"] = { move: legal?.[0] ?? "resign", comment: "the first" };
    response.end(JSON.stringify(reply));
  });
  await once(bot.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(bot.address() as AddressInfo).port}/`;
  const { data: report } = await client.POST("/v1/{game}/tournament", {
    params,
    body: {
      bots: [{ name: "first", url, protocol: "json", notify_end: true }, { level: 0 }, { level: 1 }],
      time_ms: 60_000,
      margin_ms: 100,
    },
  });
  bot.close().closeAllConnections();
  assert.deepEqual(
    report?.standings.map(({ games, faults }) => [games, faults]),
    Array(3).fill([4, 0]),
  );
  assert.equal(ended.size, 4);
  assert.ok(report?.games.some(({ moves }) => moves.some(({ comment }) => comment === "the first")));
}

async function readAnError() {
  const { error } = await client.POST("/v1/{game}/play", {
    params,
    body: { variant: "othello", move: "a1" },
  });
  assert.equal(error?.code, "no_flip");
  assert.deepEqual(error.legal, ["d3", "c4", "f5", "e6"]);
}

await playAGame();
await runATournament();
await readAnError();
console.log("openapi-typescript: ok");
