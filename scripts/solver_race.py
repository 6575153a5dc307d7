"""Solves some lines of an OBF file, checks the scores, and times each way of solving them.

A peer is a shell command that solves the positions in the file {}: a board and a side on each line.
"""

import argparse
import json
import resource
import subprocess
import tempfile
import time
from pathlib import Path

from harness import OUTFLANK


def timed(command: str) -> tuple[str, str]:
    """The command's output, and its times."""
    before, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    output = subprocess.run(command, shell=True, stdout=subprocess.PIPE, text=True, check=True).stdout
    after, wall = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter() - began
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return output, f"{cpu:.1f} s of CPU, {wall:.1f} s on the clock"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--lines", type=int, nargs=2, default=[1, 1000], help="the first and the last")
    parser.add_argument("--flags", action="append", default=[], help="flags for one run of `outflank solve`")
    parser.add_argument("--peer", action="append", default=[])
    options = parser.parse_args()

    lines = options.file.read_text().splitlines()[options.lines[0] - 1 : options.lines[1]]
    lines = [line for line in lines if ";" in line]
    known = [int(line.split(";")[1].split(":")[1]) for line in lines]
    with tempfile.NamedTemporaryFile("w") as bare:
        print(*(line.split(";")[0] for line in lines), sep="\n", file=bare, flush=True)
        for flags in options.flags or [""]:
            output, times = timed(f"{OUTFLANK} solve --json {flags} {bare.name}")
            solved = [json.loads(line) for line in output.splitlines()]
            if [position["score"] for position in solved] != known:
                raise SystemExit(f"With `{flags}`, the scores are not {known}:\n{output}")
            nodes = sum(position["nodes"] for position in solved)
            print(f"outflank {flags}: {len(known)} exact scores, {nodes:,} nodes, {times}", flush=True)
        for peer in options.peer:
            output, times = timed(peer.replace("{}", bare.name))
            print(f"{output[-400:]}\n{peer}: {times}", flush=True)


if __name__ == "__main__":
    main()
