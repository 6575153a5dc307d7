"""Sends oversized, swelling, nested and stalled requests to a server whose memory is capped at 512 MB.

It also times records of the usual size and of ten times that. It needs Linux, and its prlimit.
"""

import http.client
import json
import socket
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urljoin

from scripts.common import outflank
from scripts.common.cli import parser_for
from scripts.common.process import REPLY_SECONDS, memory_megabytes

MB = 1 << 20
MEMORY_CAP_MB = 512
# This stands in for the status of a connection that the server has closed to make room.
CLOSED = 0
REFUSALS = {CLOSED, 400, 408, 413, 422, 503}

# For each game, this makes a record that is padded with a given number of comments or variations.
RECORDS: dict[str, Callable[[int], str]] = {
    "reversi": lambda count: '[Event "a"]\n1. f5 ' + "{a comment} " * count + "d6",
    "checkers": lambda count: "1. 11-15 " + "(1. 9-13 " * count + ")" * count + " 22-18",
    "go": lambda count: "(;SZ[9]" + "(;C[a]" * count + ")" * count + ")",
}


class BadRequest(NamedTuple):
    name: str
    route: str
    at_once: int
    body: bytes


def in_payload(value: str) -> bytes:
    """Makes a request with this JSON in an event's payload, the one field that takes any value."""
    return ('{"events":[{"actor":"sys","kind":"start","payload":{"a":' + value + "}}]}").encode()


def long_list(field: str, item: str) -> bytes:
    """Makes a request whose one list repeats an item, to just under the limit for a tournament."""
    items = ",".join([item] * (31 * MB // (len(item) + 1) + 1))
    return f'{{"{field}":[{items}]}}'.encode()


def bad_files() -> Iterator[BadRequest]:
    """Gives files that swell as they are read. One that the server can still read gets 200."""
    games = "/v1/games/read"
    yield BadRequest("oversized file", games, 2, b" " * (65 * MB))
    yield BadRequest("one long SGF game", games, 4, b"(;" + b"AB[]" * (4 * MB) + b")")
    yield BadRequest("one long PDN game", games, 4, b"11-15 " * (3 * MB))
    yield BadRequest("one long move list", games, 4, b"f5d6c3d3" + b" pass" * (3 * MB))
    yield BadRequest("short lines", games, 4, b"1. white 31: 8/5 6/5\n" + b"x\n" * (8 * MB))
    yield BadRequest("one wide row", games, 4, b"id,moves\n1,f5d6\n" + b"," * (16 * MB))
    yield BadRequest("tiny objects in a log", games, 4, in_payload("[" + '{"":0},' * (2 * MB) + "0]"))
    yield BadRequest("endless JSON", games, 4, b'{"a":\n' * (3 * MB))
    yield BadRequest("a file in Latin-1", games, 4, b"f5d6 {" + b"\xe9\r" * (8 * MB))
    yield BadRequest("a wide roster", "/v1/rosters/read", 8, (b"," * 16_000 + b"level:0\n") * 130)


def bad_requests() -> Iterator[BadRequest]:
    """Gives bodies that are too large, or that swell to many times their size when they are parsed."""
    forfeit = {
        "index": 0,
        "round": 0,
        "opening": "",
        "black": "a",
        "white": "b",
        "transcript": "",
        "moves": [],
        "result": {"reason": "forfeit", "places": {"black": 2, "white": 1}},
        "fault": {"side": "black", "code": "timeout", "detail": "", "board": "", "legal": ["7 bytes"] * 5000},
    }
    yield BadRequest("oversized", "state", 8, b" " * (3 * MB))
    yield BadRequest("oversized tournament", "tournament", 2, b" " * (33 * MB))
    yield BadRequest("deeply nested", "state", 32, in_payload("[" * 90_000 + "]" * 90_000))
    yield BadRequest("tiny objects", "state", 64, in_payload("[" + '{"":0},' * 69_000 + "0]"))
    yield BadRequest("too many objects", "state", 64, in_payload("[" + '{"":0},' * 290_000 + "0]"))
    yield BadRequest("empty bots", "tournament", 4, long_list("bots", "{}"))
    yield BadRequest("empty games", "tournament", 4, long_list("finished", "{}"))
    yield BadRequest("Latin-1", "tournament", 1, b'{"finished":["' + b"\xe9" * (31 * MB) + b'"]}')
    yield BadRequest("short texts", "tournament", 2, long_list("finished", json.dumps(forfeit)))


def send(server: outflank.Server, request: BadRequest) -> int:
    connection = http.client.HTTPConnection(*server.address, timeout=REPLY_SECONDS)
    # A server that refuses early may close while the body is still being sent.
    with suppress(ConnectionError):
        headers = {"Content-Type": "application/json"}
        connection.request("POST", urljoin("/v1/reversi/", request.route), request.body, headers)

    reply = connection.getresponse()
    with suppress(ConnectionError):
        reply.read()
    return reply.status


def send_at_once(server: outflank.Server, request: BadRequest) -> Counter[int]:
    began = time.perf_counter()
    with ThreadPoolExecutor(request.at_once) as senders:
        answers = Counter(senders.map(lambda _: send(server, request), range(request.at_once)))

    seconds = time.perf_counter() - began
    peak_mb = memory_megabytes(server.pid, "VmHWM")
    print(f"{request.name}: {dict(answers)} in {seconds:.1f} s; peak memory {peak_mb:.0f} MB", flush=True)
    return answers


def status_of(connection: socket.socket) -> int:
    with suppress(ConnectionError):
        if line := connection.recv(len("HTTP/1.1 408")):
            return int(line.split()[1])
    return CLOSED


def stall(server: outflank.Server, count: int) -> Counter[int]:
    """Opens connections that fall silent, half of them in the head and half in the body."""
    head = b"POST /v1/reversi/state HTTP/1.1\r\nHost: test\r\nContent-Length: 2000000\r\n\r\n"
    connections = [socket.create_connection(server.address, timeout=30) for _ in range(count)]
    for number, connection in enumerate(connections):
        with suppress(ConnectionError):
            connection.sendall(head[:20] if number % 2 else head + b" " * (MB // 2))

    return Counter(map(status_of, connections))


def best_time_ms(server: outflank.Server, game: str, record: str) -> float:
    times = []
    for _ in range(10):
        began = time.perf_counter()
        server.post(f"/v1/{game}/state", {"transcript": record})
        times.append(1000 * (time.perf_counter() - began))
    return min(times)


def main() -> int:
    parser_for(__doc__).parse_args()
    cap = ["prlimit", f"--data={MEMORY_CAP_MB * MB}"]
    statuses: set[int] = set()

    with outflank.listening("serve", "--log", "off", "--max-send-ms", "5000", under=cap) as server:
        for request in bad_requests():
            statuses.update(send_at_once(server, request))
        for request in bad_files():
            statuses.update(send_at_once(server, request).keys() - {200})

        answers = stall(server, 800)
        statuses.update(answers)
        print(f"stalled: {dict(answers)}")

        server.post("/v1/reversi/move", {})
        peak_mb = memory_megabytes(server.pid, "VmHWM")
        print(f"it still moves; peak memory {peak_mb:.0f} MB")

        for game, padded in RECORDS.items():
            record = padded(10_000)
            short_ms = best_time_ms(server, game, record)
            long_ms = best_time_ms(server, game, padded(100_000))
            print(f"{game}: {len(record)} bytes in {short_ms:.1f} ms, ten times that in {long_ms:.1f}")

    return 0 if peak_mb < MEMORY_CAP_MB and statuses <= REFUSALS else 1


if __name__ == "__main__":
    sys.exit(main())
