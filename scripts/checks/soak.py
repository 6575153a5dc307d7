"""Healthy bots play for ten minutes on a server with 512 MB and 256 descriptors, beside its worst callers.

The bots use half of a `time_ms` of 200. Beside them are the largest tournaments that the limits allow, long
analyses, readers that stall, and idle connections. It fails if a healthy bot has a fault, if they play
fewer than 200 games a minute, or if `/healthz` ever takes 100 ms. It needs Linux, and its prlimit.
"""

import asyncio
import json
import sys
import time
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from scripts.common import outflank
from scripts.common.cli import parser_for
from scripts.common.process import memory_megabytes

CAPS = ["prlimit", f"--data={512 << 20}", "--nofile=256"]
MOVE_TIME_MS = 200
GAMES_AT_ONCE = 32
LEAST_GAMES_A_MINUTE = 200
SLOWEST_HEALTH_MS = 100

LEVEL_0 = {"level": 0}
MOST_GAMES = {"bots": [LEVEL_0] * 2, "games_per_pair": 50_000}
MOST_BOTS = {"bots": [LEVEL_0] * 200}
NEVER_READ = {"bots": [LEVEL_0] * 2, "games_per_pair": 4000}
LONG_ANALYSIS = {"time_ms": 60_000, "book": False}

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]


async def healthy_bot(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
    """Answers the `json` protocol with the first legal move, after half of its time."""
    with suppress(asyncio.IncompleteReadError, ConnectionError, asyncio.CancelledError):
        while True:
            head = (await reader.readuntil(b"\r\n\r\n")).lower()
            length = int(head.split(b"content-length:")[1].split()[0])
            move = json.loads(await reader.readexactly(length))["legal"][0]
            await asyncio.sleep(MOVE_TIME_MS / 2000)
            writer.write(f"HTTP/1.1 200 OK\r\nContent-Length: {len(move)}\r\n\r\n{move}".encode())
    writer.close()


@dataclass
class Soak:
    server: outflank.Server
    games: int = 0
    faults: list[Any] = field(default_factory=list)
    health_ms: list[float] = field(default_factory=list)
    statuses: Counter[tuple[str, int]] = field(default_factory=Counter)

    async def send(self, route: str, body: object, accept: str = "*/*") -> Streams:
        """HTTP/1.0, so that a reply has no chunks, and ends with its connection."""
        reader, writer = await asyncio.open_connection(*self.server.address, limit=1 << 26)
        text = json.dumps(body)
        headers = f"Content-Type: application/json\r\nAccept: {accept}\r\nContent-Length: {len(text)}"
        writer.write(f"POST /v1/{route} HTTP/1.0\r\n{headers}\r\n\r\n{text}".encode())
        return reader, writer

    async def status(self, caller: str, reader: asyncio.StreamReader) -> int:
        status = int((await reader.readuntil(b"\r\n\r\n")).split()[1])
        self.statuses[caller, status] += 1
        return status

    async def play_healthy_bots(self, url: str) -> None:
        bot = {"url": url, "protocol": "json", "concurrency": GAMES_AT_ONCE}
        request = {"bots": [bot, bot], "games_per_pair": 320, "concurrency": GAMES_AT_ONCE}
        request["time_ms"] = MOVE_TIME_MS
        reader, writer = await self.send("reversi/tournament", request, "application/x-ndjson")
        if await self.status("healthy bots", reader) == 200:
            async for text in reader:
                line = json.loads(text)
                self.games += line["type"] == "game"
                if line["type"] in ("excluded", "error") or line["type"] == "game" and line["game"]["fault"]:
                    self.faults.append(line)
        writer.close()

    async def read_whole(self, caller: str, route: str, body: object) -> None:
        reader, writer = await self.send(route, body)
        await self.status(caller, reader)
        while await reader.read(1 << 20):
            await asyncio.sleep(0)
        writer.close()

    async def never_read(self) -> None:
        reader, writer = await self.send("reversi/tournament", NEVER_READ)
        if await self.status("stalled readers", reader) == 200:
            assert isinstance(writer.transport, asyncio.Transport)
            writer.transport.pause_reading()
            await asyncio.sleep(70)
        writer.close()

    async def stay_idle(self) -> None:
        reader, writer = await asyncio.open_connection(*self.server.address)
        with suppress(ConnectionError):
            await reader.read()
        writer.close()

    async def check_health(self) -> None:
        began = time.perf_counter()
        reader, writer = await asyncio.open_connection(*self.server.address)
        writer.write(b"GET /healthz HTTP/1.0\r\n\r\n")
        await self.status("healthz", reader)
        self.health_ms.append(1000 * (time.perf_counter() - began))
        writer.close()


async def repeat(action: Callable[[], Awaitable[None]], pause: float, delay: float = 0) -> None:
    await asyncio.sleep(delay)
    while True:
        await action()
        await asyncio.sleep(pause)


async def run(soak: Soak, seconds: int) -> None:
    bots = await asyncio.start_server(healthy_bot, "127.0.0.1", 0, backlog=1024)
    url = f"http://127.0.0.1:{bots.sockets[0].getsockname()[1]}/"

    callers = [
        repeat(lambda: soak.play_healthy_bots(url), 0.1),
        repeat(soak.check_health, 0.05),
        repeat(lambda: soak.read_whole("50,000 games", "reversi/tournament", MOST_GAMES), 3),
        repeat(lambda: soak.read_whole("200 bots", "reversi/tournament", MOST_BOTS), 3),
        repeat(lambda: soak.read_whole("analyses", "reversi/analyse", LONG_ANALYSIS), 1),
        repeat(lambda: soak.read_whole("analyses", "go/analyse", LONG_ANALYSIS), 1),
        *(repeat(soak.never_read, 5, delay=10 + number) for number in range(14)),
        *(repeat(soak.stay_idle, 3, delay=number / 100) for number in range(400)),
    ]
    with suppress(TimeoutError):
        await asyncio.wait_for(asyncio.gather(*callers), seconds)
    bots.close()


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--seconds", type=int, default=600)
    seconds = parser.parse_args().seconds

    with outflank.listening("serve", "--log", "off", "--allow-bots", "loopback", under=CAPS) as server:
        soak = Soak(server)
        asyncio.run(run(soak, seconds))
        server.post("/v1/reversi/move", {"level": 1})
        peak_mb = memory_megabytes(server.pid, "VmHWM")

    for (caller, status), count in sorted(soak.statuses.items()):
        print(f"{caller}: {count} times {status}")
    slowest_ms = max(soak.health_ms)
    print(f"{soak.games} games, {len(soak.faults)} faults; /healthz within {slowest_ms:.0f} ms")
    print(f"peak memory {peak_mb:.0f} MB", *soak.faults[:3], sep="\n")

    has_played = soak.games >= LEAST_GAMES_A_MINUTE * seconds / 60
    is_answered = all(status in (200, 413, 503) for _, status in soak.statuses)
    return 0 if has_played and is_answered and not soak.faults and slowest_ms < SLOWEST_HEALTH_MS else 1


if __name__ == "__main__":
    sys.exit(main())
