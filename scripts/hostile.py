"""Sends oversized, swelling, nested and stalled requests to a server whose memory is capped at 512 MB.

It also times records of the usual size and of ten times that.
"""

import http.client
import json
import socket
import sys
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.parse import urlsplit

from harness import listening, memory_megabytes, post

MB = 1 << 20
NESTED = '{"events":[{"actor":"sys","kind":"start","payload":{"a":%s}}]}'
FORFEIT = json.dumps(
    {"index": 0, "round": 0, "opening": "", "black": "a", "white": "b", "transcript": "", "moves": []}
    | {"result": {"reason": "forfeit", "places": {"black": 2, "white": 1}}}
    | {"fault": {"side": "black", "code": "timeout", "detail": "", "board": "", "legal": ["7 bytes"] * 5000}}
)


def filled(field: str, item: str, size: int) -> bytes:
    return f'{{"{field}":[{f"{item}," * (size // (len(item) + 1))}{item}]}}'.encode()


# A name, a route, how many are sent at once, and the body.
ATTACKS: list[tuple[str, str, int, Callable[[], bytes]]] = [
    ("oversized", "state", 8, lambda: b" " * (3 * MB)),
    ("oversized tournament", "tournament", 2, lambda: b" " * (33 * MB)),
    ("deeply nested", "state", 32, lambda: (NESTED % ("[" * 90_000 + "]" * 90_000)).encode()),
    ("tiny objects", "state", 64, lambda: (NESTED % ("[" + '{"":0},' * 69_000 + "0]")).encode()),
    ("too many objects", "state", 64, lambda: (NESTED % ("[" + '{"":0},' * 290_000 + "0]")).encode()),
    ("empty bots", "tournament", 4, lambda: filled("bots", "{}", 31 * MB)),
    ("empty games", "tournament", 4, lambda: filled("finished", "{}", 31 * MB)),
    ("Latin-1", "tournament", 1, lambda: b'{"finished":["' + b"\xe9" * (31 * MB) + b'"]}'),
    ("short texts", "tournament", 2, lambda: filled("finished", FORFEIT, 31 * MB)),
]

# By game: a record that is padded with comments or variations to a given length.
RECORDS: dict[str, Callable[[int], str]] = {
    "reversi": lambda count: '[Event "a"]\n1. f5 ' + "{a comment} " * count + "d6",
    "checkers": lambda count: "1. 11-15 " + "(1. 9-13 " * count + ")" * count + " 22-18",
    "go": lambda count: "(;SZ[9]" + "(;C[a]" * count + ")" * count + ")",
}


def status(url: str, route: str, body: bytes) -> int:
    connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)
    # A server that refuses early may close while the body is still being sent.
    with suppress(ConnectionError):
        connection.request("POST", f"/v1/reversi/{route}", body, {"Content-Type": "application/json"})
    return connection.getresponse().status


def stall(url: str, count: int) -> Counter[int]:
    address = urlsplit(url)
    sockets = [socket.create_connection((address.hostname, address.port), timeout=30) for _ in range(count)]
    head = b"POST /v1/reversi/state HTTP/1.1\r\nHost: test\r\nContent-Length: 2000000\r\n\r\n"
    for number, stalled in enumerate(sockets):
        with suppress(ConnectionError):
            stalled.sendall(head[:20] if number % 2 else head + b" " * (MB // 2))
    return Counter(int(stalled.recv(12).split()[1]) for stalled in sockets)


def best_time(url: str, body: object) -> float:
    times = []
    for _ in range(10):
        began = time.perf_counter()
        post(url, body)
        times.append(1000 * (time.perf_counter() - began))
    return min(times)


def main() -> bool:
    cap = ["prlimit", f"--data={512 * MB}"]
    with listening("serve", "--log", "off", "--max-send-ms", "5000", under=cap) as (url, server):
        statuses: Counter[int] = Counter()
        for name, route, count, make in ATTACKS:
            with ThreadPoolExecutor(count) as senders:
                seen = Counter(senders.map(status, [url] * count, [route] * count, [make()] * count))
            print(f"{name}: {dict(seen)}; peak memory {memory_megabytes(server, 'VmHWM'):.0f} MB")
            statuses += seen
        print(f"stalled: {dict(seen := stall(url, 800))}")
        post(f"{url}/v1/reversi/move", {})
        peak = memory_megabytes(server, "VmHWM")
        print(f"it still moves; peak memory {peak:.0f} MB")
        for game, record in RECORDS.items():
            bodies = [{"transcript": record(count)} for count in (10_000, 100_000)]
            short, long = (best_time(f"{url}/v1/{game}/state", body) for body in bodies)
            print(
                f"{game}: {len(json.dumps(bodies[0]))} bytes in {short:.1f} ms, ten times that in {long:.1f}"
            )
    return peak < 512 and set(statuses + seen) <= {400, 408, 413, 422, 503}


if __name__ == "__main__":
    sys.exit(not main())
