// A bot for any game, in the json protocol: node bot.mjs [PORT]
import { createServer } from "node:http";
import process from "node:process";
import { json } from "node:stream/consumers";

/**
 * Any entry of `legal` is a correct move. Your idea goes here.
 * @param {{ legal: string[] }} request
 */
function choose({ legal }) {
  return legal[Math.floor(Math.random() * legal.length)];
}

createServer(async (request, response) => {
  try {
    const move = choose(/** @type {{ legal: string[] }} */ (await json(request)));
    response.setHeader("Content-Type", "application/json").end(JSON.stringify({ move }));
  } catch {
    response.writeHead(400).end("Call this bot with the json protocol.");
  }
}).listen(Number(process.argv[2] ?? 9000), "127.0.0.1");
