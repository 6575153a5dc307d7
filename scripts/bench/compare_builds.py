"""Checks that two builds of Outflank search alike, and then compares the CPU time that they take.

    python3 -m scripts.bench.compare_builds old/outflank target/release/outflank

Both must give the same move and node count at every level, in the positions of tests/released/levels.txt.
Each measure is then run on one thread in the order A B B A, twice in each round. The result is B's time over
A's, so a ratio above 1 means that B is slower. Four times the rounds halve the interval. To see the
machine's noise, give the same binary twice. It needs Linux.
"""

import math
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import combinations_with_replacement
from typing import Any, NamedTuple

from scripts.common import levels, outflank
from scripts.common.cli import parser_for
from scripts.common.process import REPLY_SECONDS, finished_children_cpu_seconds

# With fewer rounds, not even the range of the ratios is a 95% interval.
MIN_ROUNDS = 6


class Build(NamedTuple):
    binary: str
    server: outflank.Server


class Command(NamedTuple):
    """Work that is timed as a whole process."""

    arguments: str
    stdin: str = ""

    def warm_up(self, build: Build) -> None:
        """A process keeps nothing from one run to the next, so there is nothing to warm."""

    def cpu_seconds(self, build: Build) -> float:
        before = finished_children_cpu_seconds()
        command = [build.binary, *self.arguments.split()]
        subprocess.run(
            command, input=self.stdin, stdout=subprocess.DEVNULL, text=True, timeout=REPLY_SECONDS, check=True
        )
        return finished_children_cpu_seconds() - before


class Search(NamedTuple):
    """A search that is timed in a server, so that loading the engine does not count."""

    game: str
    nodes: int
    position: dict[str, Any]
    # A position that makes the engine wait for any tables that it builds in the background.
    first_position: dict[str, Any] | None = None

    def warm_up(self, build: Build) -> None:
        build.server.post(f"/v1/{self.game}/move", (self.first_position or self.position) | {"level": 7})

    def cpu_seconds(self, build: Build) -> float:
        # This is what clock_getcpuclockid(3) returns. The times in /proc are too coarse, at 10 ms.
        clock = (~build.server.pid << 3) | 2
        before = time.clock_gettime(clock)
        build.server.post(f"/v1/{self.game}/move", self.position | {"nodes": self.nodes, "book": False})
        return time.clock_gettime(clock) - before


# Each takes at most about a tenth of a second, so that both builds of a pair meet the same load.
MEASURES: dict[str, Command | Search] = {
    "reversi-perft": Command("perft reversi 10"),
    "checkers-perft": Command("perft checkers 10"),
    "reversi-solve": Command(
        "solve --threads 1 --table-mb 16 -",
        "e6d6c3f6c5d3c4f3f4e3f2b4a4f5e2d2e1b5d7c8b3c7a6g4g6g5h6h4f7g3e7e8h2c6f8a5b8d8b7b6g7a8",
    ),
    "reversi-search": Search("reversi", 600_000, {"transcript": "f5d6c3d3c4f4f6f3e6e7d7g6"}),
    "checkers-search": Search(
        "checkers", 500_000, {"transcript": "11-15 23-19 8-11 22-17"}, {"board": "B:WK19,28:BK6,K10"}
    ),
    "backgammon-search": Search(
        "backgammon", 60_000, {"board": "4HPwATDgc/ABMA", "turn": "white", "dice": [4, 3]}
    ),
    "go-9-search": Search("go", 1000, {"size": 9, "transcript": "E5 C3 G4 D6"}),
    "go-19-search": Search("go", 400, {"size": 19, "transcript": "Q16 D4 Q3 D17 C15 R5"}),
}


@contextmanager
def started(binaries: list[str]) -> Iterator[tuple[Build, Build]]:
    serve = ["serve", "--log", "off", "--search-threads", "1"]
    a, b = binaries
    with outflank.listening(*serve, binary=a) as first, outflank.listening(*serve, binary=b) as second:
        yield Build(a, first), Build(b, second)


def check_levels(binaries: list[str]) -> None:
    compared = differing = 0
    with started(binaries) as builds:
        for position in levels.read_positions():
            for a, b in zip(*(levels.answers(build.server, position) for build in builds), strict=True):
                compared += 1
                if a != b:
                    differing += 1
                    print(f"{position}\n  A: {a}\n  B: {b}")

    if differing:
        raise SystemExit(f"{differing} of {compared} answers (level, book, nodes, move) differ.")
    print(f"All {compared} moves and node counts agree.", flush=True)


def time_round(binaries: list[str], names: list[str]) -> dict[str, list[float]]:
    """Returns each measure's mean time for each binary.

    Each round has new servers, because a process's luck with its memory layout lasts as long as it does.
    """
    times = {}
    with started(binaries) as (a, b):
        for name in names:
            measure = MEASURES[name]
            measure.warm_up(a)
            measure.warm_up(b)
            runs = [(build, measure.cpu_seconds(build)) for build in [a, b, b, a] * 2]
            times[name] = [
                statistics.mean(seconds for ran, seconds in runs if ran is build) for build in [a, b]
            ]
    return times


def ratio_with_interval(ratios: list[float]) -> tuple[float, float, float]:
    """Returns the Hodges-Lehmann estimate and Wilcoxon's 95% interval, which outliers hardly move."""
    count = len(ratios)
    means = sorted(math.sqrt(x * y) for x, y in combinations_with_replacement(ratios, 2))
    deviation = math.sqrt(count * (count + 1) * (2 * count + 1) / 24)
    outside = max(0, math.floor(len(means) / 2 - 0.5 - 1.96 * deviation))
    return statistics.median(means), means[outside], means[-1 - outside]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("a", help="the binary to compare against")
    parser.add_argument("b", help="the binary to judge")
    parser.add_argument("--rounds", type=int, default=40, help="the default takes about five minutes of CPU")
    parser.add_argument(
        "--measure", action="append", choices=MEASURES, help="may be repeated; all by default"
    )
    parser.add_argument("--skip-levels", action="store_true", help="compare only the times")
    options = parser.parse_args()
    if options.rounds < MIN_ROUNDS:
        parser.error(f"an interval needs at least {MIN_ROUNDS} rounds")

    binaries = [options.a, options.b]
    names = list(dict.fromkeys(options.measure or MEASURES))
    if not options.skip_levels:
        check_levels(binaries)

    # Cores may differ in speed and in load, so both builds run on the same one.
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    rounds = []
    for number in range(options.rounds):
        print(f"\rRound {number + 1} of {options.rounds}", end="", file=sys.stderr)
        # Every other round is B A A B, so that neither build gains by its place.
        step = -1 if number % 2 else 1
        rounds.append({name: pair[::step] for name, pair in time_round(binaries[::step], names).items()})
    print(file=sys.stderr)

    print("| Measure | A, ms | B, ms | B / A | 95% interval |\n|---|---|---|---|---|")
    for name in names:
        pairs = [times[name] for times in rounds]
        a_ms, b_ms = (1000 * statistics.median(seconds) for seconds in zip(*pairs, strict=True))
        ratio, low, high = ratio_with_interval([b / a for a, b in pairs])
        print(f"| {name} | {a_ms:.1f} | {b_ms:.1f} | {ratio:.3f} | {low:.3f} to {high:.3f} |")


if __name__ == "__main__":
    main()
