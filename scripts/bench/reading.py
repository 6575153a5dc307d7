"""Times `POST /v1/games/read` on a file of each format, and on one with ten times the games."""

import tempfile
import time
import urllib.request
from pathlib import Path

from scripts.common import outflank
from scripts.common.cli import parser_for
from scripts.common.process import LONG_SECONDS, memory_megabytes, output_of

# For each format, these are the flags of a match whose games are exported in it.
FORMATS = {
    "PGN": ["--game", "reversi"],
    "PDN": ["--game", "checkers"],
    ".mat": ["--game", "backgammon"],
    "SGF": ["--game", "go", "--size", "9"],
}
DISTINCT_GAMES = 100


def exported_games(flags: list[str]) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        journal = str(Path(folder) / "games.ndjson")
        outflank.match("level:0", "level:1", "--games", str(DISTINCT_GAMES), "--out", journal, *flags)
        return output_of([outflank.OUTFLANK, "replay", "--export", journal]).encode()


def seconds_to_read(server: outflank.Server, file: bytes) -> float:
    began = time.perf_counter()
    request = urllib.request.Request(f"{server.url}/v1/games/read", file)
    with outflank.DIRECT.open(request, timeout=LONG_SECONDS) as reply:
        while piece := reply.read(1 << 20):
            if b'"problem"' in piece:
                raise SystemExit("A game was refused")
    return time.perf_counter() - began


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--games", type=int, default=10_000, help="in the smaller file")
    copies = parser.parse_args().games // DISTINCT_GAMES

    print("| Format | Smaller file | Time | Ten times the games | Peak memory |")
    print("|---|---|---|---|---|")
    for name, flags in FORMATS.items():
        file = exported_games(flags) * copies
        with outflank.listening("serve", "--log", "off", "--max-file-bytes", str(10 * len(file))) as server:
            short = seconds_to_read(server, file)
            long = seconds_to_read(server, 10 * file)
            peak = memory_megabytes(server.pid, "VmHWM")
        cells = [
            name,
            f"{len(file) / 1e6:.1f} MB",
            f"{short:.2f} s",
            f"{long / short:.1f} times",
            f"{peak:.0f} MB",
        ]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
