"""Measures what a greedy key gets, what it costs another key, and the memory that made-up callers take."""

import http.client
import json
import re
import socket
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from pathlib import Path

from scripts.common import outflank
from scripts.common.cli import parser_for
from scripts.common.process import REPLY_SECONDS, memory_megabytes

BUDGET_MS = 6000
KEYS = f"name,key,think_ms_per_minute,referee\ngreedy,g,{BUDGET_MS},no\nmodest,m,,no\nanonymous,,1000,no\n"
POSITION = {"transcript": "f5d6c3d3c4f4f6f3e6e7d7g6", "book": False}


def move(server: outflank.Server, key: str, time_ms: int) -> tuple[int, float]:
    """Asks for a move, and returns the status and the seconds that it took."""
    connection = http.client.HTTPConnection(*server.address, timeout=REPLY_SECONDS)
    began = time.perf_counter()
    body = json.dumps({**POSITION, "time_ms": time_ms})
    connection.request("POST", "/v1/reversi/move", body, {"Authorization": f"Bearer {key}"})
    reply = connection.getresponse()
    reply.read()
    return reply.status, time.perf_counter() - began


def measure_shares(server: outflank.Server, minutes: int) -> None:
    """The greedy key asks for ten times its budget, as two moves of 500 ms a second."""
    # The last second is left out, since the next minute's budget begins to open in it.
    end = time.monotonic() + 60 * minutes - 1

    def ask_modestly() -> list[float]:
        times = []
        while time.monotonic() < end:
            status, seconds = move(server, "m", 100)
            assert status == HTTPStatus.OK, status
            times.append(1000 * seconds)
        return times

    with ThreadPoolExecutor(8) as threads:
        modest = threads.submit(ask_modestly)
        greedy = []
        while time.monotonic() < end:
            greedy += [threads.submit(move, server, "g", 500) for _ in range(2)]
            time.sleep(1)
    refused = sum(asked.result()[0] == HTTPStatus.TOO_MANY_REQUESTS for asked in greedy)

    metrics = outflank.DIRECT.open(f"{server.url}/metrics").read().decode()
    thought = float(re.findall(r'key_think_seconds_total\{key="greedy"} (\S+)', metrics)[0])
    print(
        f"greedy: {1000 * thought / (minutes * BUDGET_MS):.1%} of its budget; {refused} of {len(greedy)} refused"
    )
    percentile = statistics.quantiles(modest.result(), n=100)[98]
    print(f"modest: {len(modest.result())} moves of 100 ms, with 99% within {percentile:.0f} ms")


def measure_memory(server: outflank.Server, header: str, callers: int) -> None:
    """Sends a request from each of many callers. `header` has a place for the four bytes of a number."""
    before = memory_megabytes(server.pid)
    with socket.create_connection(server.address, REPLY_SECONDS) as connection:
        for first in range(0, callers, 10):
            lines = (header.format(*number.to_bytes(4)) for number in range(first, first + 10))
            requests = (
                f"GET /v1/reversi/move?level=1 HTTP/1.1\r\nHost: localhost\r\n{line}\r\n\r\n"
                for line in lines
            )
            connection.sendall("".join(requests).encode())
            replies = b""
            while replies.count(b"HTTP/1.1 ") < 10:
                replies += connection.recv(1 << 16)
    print(f"{callers:,} of `{header}`: from {before:.0f} MB to {memory_megabytes(server.pid):.0f} MB")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--minutes", type=int, default=2)
    parser.add_argument("--callers", type=int, default=1_000_000)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        keys = Path(folder, "keys.csv")
        keys.write_text(KEYS)
        with outflank.listening("serve", "--keys", str(keys), "--behind-proxy", "--log", "off") as server:
            measure_shares(server, options.minutes)
            for header in ("Authorization: Bearer {}-{}-{}-{}", "X-Forwarded-For: {}.{}.{}.{}"):
                measure_memory(server, header, options.callers)


if __name__ == "__main__":
    main()
