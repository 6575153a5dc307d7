"""Sends oversized, swelling, nested and stalled requests to a server whose memory is capped at 512 MB.

It also times each reader on repetitive input, and on ten times as much, and fails if one is far from linear.
It needs Linux, and its prlimit.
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

# Ten times the input may take this many times as long. A quadratic reader takes a hundred times.
MAX_GROWTH = 30
# A time below this is mostly noise.
MIN_MS = 5
SHORT_BYTES = 80_000

# Each of these files is given as its parts. Those at odd places are repeated to make it long.
ROSTERS: dict[str, list[str]] = {
    "equals signs": ["", "="],
    "false addresses, then blanks": ["", "=level:", "", " "],
    "quotation marks": ["", '"'],
    "one long title": ["", "name url ", "\nAnn,level:0"],
    "many columns": ["", "name,url,", "\n", "Ann,level:0,"],
    "rows above a long one": ["", "a," + "b" * 100 + "\n", "Ann,level:0,", "x="],
    "blank rows below a wide one": ["Ann,level:0", ",", "", "\n,"],
    "namesakes below a long row": ["Ann,level:0,", "x", "", "\nAnn,level:1," + "y" * 100],
    "combining marks": ["a", "\u0301\u0316", ",level:0"],
    "a long host": ["Ann,http://", "é."],
    "a long query": ["Ann,http://localhost/?", "key=aaaaaaaa&"],
    "one long secret": ["Ann,http://localhost/?key=", "a"],
    "many headers": ["Name,URL,Headers\nAnn,http://localhost/,", "a: b;"],
}
GAME_FILES: dict[str, list[str]] = {
    "lines of moves": ["", "f5d6c3\n"],
    "games on one line": ["", "(;SZ[9];B[ee])"],
    "rows below a wide one": ["id,moves\n1,f5d6\n2,f5d6", ",", "", "\n,"],
    "PGN tags": ["", '[Event "a"]\n', "1. f5 d6"],
    "open PGN tags": ['[Event "a"]\n1. f5 ', "["],
    "open comments": ["1. f5 d6 ", "{"],
    "PDN games on one line": ["", '[GameType "21"] 1. 11-15 * '],
    "open variations": ["1. 11-15 22-18 ", "("],
    "GGF games on one line": ["", "(;GM[Othello]TY[8]B[f5];)"],
    "open SGF games": ["(;SZ[9]", "(;"],
    "open SGF values": ["(;SZ[9]", "C["],
    "SGF properties": ["(;SZ[9]", "AB[aa]", ")"],
    "games of a match": [" 0 point match\n", " Game 1\n a : 0   b : 0\n  1) 31: 8/5 6/5\n"],
    "open JSON": ["", '{"a":\n'],
    "JSON values on one line": ["", '{"transcript":"f5"}'],
    "a JSON list": ["[", '{"transcript":"f5"},', "{}]"],
    "blank lines": ["f5", "\n", "d6"],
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


def best_time_ms(server: outflank.Server, route: str, body: bytes) -> float:
    times = []
    for _ in range(3):
        began = time.perf_counter()
        send(server, BadRequest("timed", route, 1, body))
        times.append(1000 * (time.perf_counter() - began))
    return min(times)


def repeated(parts: list[str], size: int) -> bytes:
    """Joins a file's parts, with each at an odd place repeated to about this size."""
    encoded = [part.encode() for part in parts]
    return b"".join(part * (size // len(part) if at % 2 else 1) for at, part in enumerate(encoded))


def short_and_long_inputs() -> Iterator[tuple[str, str, list[bytes]]]:
    """Gives the name and the route of each input, with the input and one that is ten times as long."""
    for game, padded in RECORDS.items():
        bodies = [json.dumps({"transcript": padded(count)}).encode() for count in (10_000, 100_000)]
        yield f"a record of {game}", f"/v1/{game}/state", bodies
    for route, files in ("/v1/rosters/read", ROSTERS), ("/v1/games/read?moves=false", GAME_FILES):
        for name, parts in files.items():
            yield name, route, [repeated(parts, size) for size in (SHORT_BYTES, 10 * SHORT_BYTES)]


def readers_are_linear(server: outflank.Server) -> bool:
    are_linear = True
    for name, route, bodies in short_and_long_inputs():
        short_ms, long_ms = (best_time_ms(server, route, body) for body in bodies)
        is_linear = long_ms <= MAX_GROWTH * max(short_ms, MIN_MS)
        are_linear &= is_linear
        times = f"{len(bodies[0])} bytes in {short_ms:.1f} ms, ten times that in {long_ms:.1f}"
        print(f"{route}, {name}: {times}{'' if is_linear else ', which is NOT LINEAR'}", flush=True)
    return are_linear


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

        are_linear = readers_are_linear(server)

    return 0 if peak_mb < MEMORY_CAP_MB and statuses <= REFUSALS and are_linear else 1


if __name__ == "__main__":
    sys.exit(main())
