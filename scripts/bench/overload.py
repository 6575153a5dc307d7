"""Sends ten times the moves that the server has time for, at a steady rate, and reports how it copes."""

import asyncio
import json
import time
from collections import Counter
from typing import NamedTuple

from scripts.common import outflank
from scripts.common.cli import parser_for
from scripts.common.process import REPLY_SECONDS, memory_megabytes

TIME_MS = 100
ON_TIME_MS = TIME_MS + 25
SLOTS = 2
REQUESTS_A_SECOND = 10 * SLOTS * 1000 // TIME_MS
ROUTE = "/v1/reversi/move"
REQUEST = {"transcript": "f5d6c3d3c4f4f6f3e6e7d7g6", "time_ms": TIME_MS, "book": False}


class Reply(NamedTuple):
    status: int
    # The time is counted from connecting to the end of the reply.
    ms: float


async def send(server: outflank.Server, method: str, path: str, body: str = "") -> Reply:
    head = f"{method} {path} HTTP/1.1\r\nHost: test\r\nConnection: close\r\nContent-Length: {len(body)}"
    began = time.perf_counter()

    async with asyncio.timeout(REPLY_SECONDS):
        reader, writer = await asyncio.open_connection(*server.address)
        writer.write(f"{head}\r\n\r\n{body}".encode())
        reply = await reader.read()
    writer.close()
    return Reply(int(reply.split()[1]), 1000 * (time.perf_counter() - began))


async def flood(server: outflank.Server, seconds: int) -> None:
    moves = []
    health_checks = []
    memory = []

    # The loop is open: each request leaves on schedule, however late the earlier replies are.
    began = time.perf_counter()
    for number in range(REQUESTS_A_SECOND * seconds):
        await asyncio.sleep(began + number / REQUESTS_A_SECOND - time.perf_counter())
        moves.append(asyncio.create_task(send(server, "POST", ROUTE, json.dumps(REQUEST))))
        if (number + 1) % REQUESTS_A_SECOND == 0:
            health_checks.append(asyncio.create_task(send(server, "GET", "/healthz")))
            memory.append(round(memory_megabytes(server.pid)))

    replies = await asyncio.gather(*moves)
    statuses = Counter(reply.status for reply in replies)
    accepted_ms = [reply.ms for reply in replies if reply.status == 200]
    on_time = sum(taken <= ON_TIME_MS for taken in accepted_ms) / len(accepted_ms)
    slowest_health_ms = max(reply.ms for reply in await asyncio.gather(*health_checks))

    print(f"{REQUESTS_A_SECOND} requests a second for {seconds} s: {dict(statuses)}")
    print(
        f"{on_time:.2%} of those accepted came within {ON_TIME_MS} ms; the slowest took {max(accepted_ms):.0f}"
    )
    print(f"the slowest /healthz took {slowest_health_ms:.0f} ms")
    print(f"memory in MB, at every tenth of the run: {memory[:: max(1, seconds // 10)]}")


def describe_one_move(server: outflank.Server) -> str:
    reply = server.post(ROUTE, REQUEST)
    return f"depth {reply['depth']}, {reply['nodes']} nodes in {reply['elapsed_ms']} ms"


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--seconds", type=int, default=60)
    options = parser.parse_args()

    with outflank.listening("serve", "--log", "off", "--search-slots", str(SLOTS)) as server:
        print(f"before: {describe_one_move(server)}")
        asyncio.run(flood(server, options.seconds))
        print(f"straight after: {describe_one_move(server)}")


if __name__ == "__main__":
    main()
