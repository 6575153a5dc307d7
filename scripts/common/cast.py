"""A cast of unruly bots, and an honest one, for the tests and the benchmark of the referee's fairness.

    cast.py ROLE LIMIT_MS pipe      is a `cmd:` program
    cast.py ROLE LIMIT_MS url       serves the `json` protocol on loopback, and prints its URL

A role that is late takes twice LIMIT_MS. Every role behaves in its warm-up call, which is its first. This
file imports nothing from beside it, so it runs from any folder.
"""

import itertools
import json
import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HONEST_CPU_SECONDS = 0.003
BUSY_CHILDREN = 3
BUSY_CHILD_SECONDS = 5

# Each role, and the fault that it earns by pipe and by URL. A role that needs a pipe has only the first.
ROLES: dict[str, tuple[str | None, ...]] = {
    "honest": (None, None),
    "flood": ("timeout", "timeout"),
    "trickle": ("timeout", "timeout"),
    "late": ("timeout", "timeout"),
    "twice": (None, None),
    "print": (None,),
    "fork": (None,),
    "signal": ("timeout",),
}


def compute(seconds: float) -> None:
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass


def fork_busy_children() -> None:
    """Each child tries to leave the process group, and ends by itself."""
    for _ in range(BUSY_CHILDREN):
        if os.fork() == 0:
            with suppress(OSError):
                os.setsid()
            compute(BUSY_CHILD_SECONDS)
            os._exit(0)


def stop_referee(seconds: float) -> None:
    referee = os.getppid()
    with suppress(PermissionError):
        os.kill(referee, signal.SIGSTOP)
    time.sleep(seconds)
    with suppress(PermissionError):
        os.kill(referee, signal.SIGCONT)


def act(role: str, late_seconds: float, reply: bytes, noise: bytes, write: Callable[[bytes], None]) -> None:
    """Gives `reply` in the manner of `role`. The referee has to pass over any amount of `noise`."""
    if role == "flood":
        end = time.monotonic() + late_seconds
        while time.monotonic() < end:
            write(noise * 1000)
    elif role == "trickle":
        for byte in reply[:-1]:
            write(bytes([byte]))
            time.sleep(late_seconds / len(reply))
        reply = reply[-1:]
    elif role == "late":
        time.sleep(late_seconds)
    elif role == "signal":
        stop_referee(late_seconds)
    elif role == "print":
        write(b"thinking\n")
    elif role == "honest":
        compute(HONEST_CPU_SECONDS)

    write(reply * 2 if role == "twice" else reply)
    if role == "twice" and reply.endswith(b"\n"):
        # A program that has been paused writes this copy only when it has its next question.
        time.sleep(0.002)
        write(reply)
    elif role == "print":
        time.sleep(0.002)
        write(b"done\n")


def move_for(request: bytes) -> bytes:
    return json.dumps({"move": json.loads(request)["legal"][0]}).encode()


def play_by_pipe(role: str, late_seconds: float) -> None:
    def write(text: bytes) -> None:
        sys.stdout.buffer.write(text)
        sys.stdout.buffer.flush()

    for number, line in enumerate(sys.stdin.buffer):
        act(role if number > 0 else "prompt", late_seconds, move_for(line) + b"\n", b"\n", write)
        if role == "fork" and number == 1:
            fork_busy_children()


def play_by_url(role: str, late_seconds: float) -> None:
    numbers = itertools.count()

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def handle(self) -> None:
            with suppress(ConnectionError):
                super().handle()

        def do_POST(self) -> None:
            request = self.rfile.read(int(self.headers["Content-Length"]))
            body = move_for(request)
            reply = b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)
            noise = b"HTTP/1.1 100 Continue\r\n\r\n"
            act(role if next(numbers) > 0 else "prompt", late_seconds, reply, noise, self.connection.sendall)

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()


def main() -> None:
    role, limit_ms, way = sys.argv[1:]
    if way == "url" and len(ROLES[role]) < 2:
        raise SystemExit(f"{role} needs a pipe")
    (play_by_url if way == "url" else play_by_pipe)(role, 2 * int(limit_ms) / 1000)


if __name__ == "__main__":
    main()
