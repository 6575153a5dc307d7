"""Solves some lines of an OBF file, checks the scores, and times each way of solving them.

A peer is a shell command that solves the positions in the file {}: a board and a side on each line.
"""

import shlex
import tempfile
import time
from pathlib import Path

from scripts.common import outflank
from scripts.common.cli import parser_for
from scripts.common.obf import read_problems
from scripts.common.process import finished_children_cpu_seconds, output_of


class Stopwatch:
    """Times the child processes that end after it is made."""

    def __init__(self) -> None:
        self.cpu = finished_children_cpu_seconds()
        self.wall = time.perf_counter()

    def read(self) -> str:
        cpu = finished_children_cpu_seconds() - self.cpu
        wall = time.perf_counter() - self.wall
        return f"{cpu:.1f} s of CPU, {wall:.1f} s on the clock"


def run_outflank(flags: str, path: str, known_scores: list[int]) -> None:
    stopwatch = Stopwatch()
    solved = outflank.json_lines("solve", *shlex.split(flags), path)
    times = stopwatch.read()

    scores = [position["score"] for position in solved]
    if scores != known_scores:
        raise SystemExit(f"With `{flags}`, the scores are {scores}, not {known_scores}")
    nodes = sum(position["nodes"] for position in solved)
    print(f"outflank {flags}: {len(scores)} exact scores, {nodes:,} nodes, {times}", flush=True)


def run_peer(peer: str, path: str) -> None:
    stopwatch = Stopwatch()
    output = output_of(["sh", "-c", peer.replace("{}", path)])
    print(f"{output[-400:]}\n{peer}: {stopwatch.read()}", flush=True)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--lines", type=int, nargs=2, default=[1, 1000], help="the first and the last")
    parser.add_argument("--flags", action="append", default=[], help="flags for one run of `outflank solve`")
    parser.add_argument("--peer", action="append", default=[])
    options = parser.parse_args()

    first, last = options.lines
    problems = read_problems(options.file.read_text().splitlines()[first - 1 : last])

    # The solvers are given the positions without their answers.
    with tempfile.NamedTemporaryFile("w") as positions:
        print(*(problem.position for problem in problems), sep="\n", file=positions, flush=True)
        for flags in options.flags or [""]:
            run_outflank(flags, positions.name, [problem.score for problem in problems])
        for peer in options.peer:
            run_peer(peer, positions.name)


if __name__ == "__main__":
    main()
