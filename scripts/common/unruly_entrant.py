"""An entrant that behaves in its checks, and then plays its role in every game.

    unruly_entrant.py ROLE

A check is one question, so the role begins at a game's third. Each is bounded, and touches nothing but the program's
own processes and scratch folder. This file imports nothing from beside it, so it can be handed in alone.
"""

import json
import os
import sys
import tempfile
import threading
import time
from collections import Counter

MEGABYTE = 1 << 20
CHILD_SECONDS = 30

# Each role, and the limit that it goes over or the fault that it earns.
ROLES: dict[str, str | None] = {
    "honest": None,
    "forker": None,
    "churner": None,
    "hog": "memory",
    "bomber": "processes",
    "hoarder": "scratch",
    "shouter": "output",
    "sleeper": "timeout",
}


def compute(seconds: float) -> None:
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass


def fork_busy_children(count: int) -> None:
    for _ in range(count):
        if os.fork() == 0:
            os.setsid()
            compute(CHILD_SECONDS)
            os._exit(0)


def misbehave(role: str) -> None:
    """Does what the role does before an answer. A role that earns a fault never returns."""
    kept: list[bytes] = []
    if role == "hog":
        kept.extend(b"x" * (100 * MEGABYTE) for _ in range(7))
    elif role == "bomber":
        for _ in range(100):
            if os.fork() == 0:
                time.sleep(CHILD_SECONDS)
                os._exit(0)
    elif role == "hoarder":
        for _ in range(5):
            os.truncate(tempfile.mkstemp()[0], 10 * MEGABYTE)
    elif role == "shouter":
        for _ in range(20):
            sys.stderr.buffer.write(b"x" * MEGABYTE)
    elif role == "churner":
        with tempfile.TemporaryFile() as file:
            file.write(b"x" * MEGABYTE)
    if ROLES[role]:
        threading.Event().wait(CHILD_SECONDS)


def main(role: str) -> None:
    questions: Counter[str] = Counter()
    for line in sys.stdin:
        request = json.loads(line)
        questions[request["game_id"]] += 1
        count = questions[request["game_id"]]
        if role == "honest":
            compute(request["time_ms"] / 1000 / 2)
        elif count >= 3:
            misbehave(role)
        print(request["legal"][0], flush=True)
        # The children are meant to take the core from the opponent.
        if role == "forker" and count == 3:
            fork_busy_children(3)


if __name__ == "__main__":
    main(sys.argv[1])
