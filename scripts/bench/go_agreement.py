"""Asks for a move in positions of strong games of Go, and counts how often it is the one that was played.

A strength is a field of `/move`, such as time_ms=100 or nodes=1. Searches use one thread.
"""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from scripts.common import outflank
from scripts.common.cli import parser_for


def positions(folder: Path, every: int) -> Iterator[tuple[list[Any], str]]:
    """Gives the events before a stone, and its point. Each game is sampled from a different first move."""
    files = sorted(path for path in folder.rglob("*") if path.suffix.lower() == ".sgf")
    for number, path in enumerate(files):
        events = outflank.json_lines("replay", path)[0].get("events", [])
        for index in range(number % every, len(events), every):
            if events[index]["kind"] == "play":
                yield events[:index], events[index]["move"]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("folder", type=Path, help="of SGF files, with its subfolders")
    parser.add_argument("strengths", nargs="+")
    parser.add_argument("--every", type=int, default=13, help="one position in so many is asked")
    options = parser.parse_args()
    asked = list(positions(options.folder, options.every))

    with outflank.listening("serve", "--search-threads", "1") as server:
        for strength in options.strengths:
            field, amount = strength.split("=")
            same = 0
            for events, played in asked:
                same += server.post("/v1/go/move", {"events": events, field: int(amount)})["move"] == played

            share = same / len(asked)
            margin = 1.96 * math.sqrt(share * (1 - share) / len(asked))
            print(f"{strength}: {share:.1%} ± {margin:.1%} of {len(asked)} positions", flush=True)


if __name__ == "__main__":
    main()
