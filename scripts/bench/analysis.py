"""Measures the depth that `top` buys, how soon a stream begins, and how fast a file's positions are labelled."""

import http.client
import json
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from scripts.common import outflank
from scripts.common.cli import parser_for
from scripts.common.process import REPLY_SECONDS

# For each game, these are its settings and the number of moves after which a position is taken.
GAMES: dict[str, tuple[dict[str, int], int]] = {
    "reversi": ({}, 24),
    "checkers": ({}, 10),
    "backgammon": ({}, 10),
    "go": ({"size": 19}, 40),
}
DISTINCT_GAMES = 2000


def position(server: outflank.Server, game: str, number: int) -> Any:
    """Has the engine play into the middle of a game, and on to a position with more than three moves."""
    settings, moves = GAMES[game]
    seed = {"seed": f"{number:04x}"}
    state = server.post(f"/v1/{game}/state", settings | seed)
    while len(state["events"]) <= moves or len(state["legal"]) <= 3:
        state = server.post(f"/v1/{game}/move", state | seed | {"level": 5})["state"]
    return state | {"book": False}


def first_line_ms(server: outflank.Server, game: str, request: object) -> float:
    connection = http.client.HTTPConnection(*server.address, timeout=REPLY_SECONDS)
    body = json.dumps(request)
    began = time.perf_counter()
    connection.request("POST", f"/v1/{game}/analyse", body, {"Accept": "application/x-ndjson"})
    connection.getresponse().readline()
    taken = time.perf_counter() - began
    connection.close()
    return 1000 * taken


def describe_analyses(server: outflank.Server, game: str, count: int) -> str:
    positions = [position(server, game, number) for number in range(count)]
    depths = [
        statistics.fmean(server.post(f"/v1/{game}/analyse", state | top)["depth"] for state in positions)
        for top in ({"top": 1}, {"top": 3}, {})
    ]
    waits = [first_line_ms(server, game, state | {"time_ms": 2000}) for state in positions]
    return (
        f"{game}: depths of {depths[0]:.1f}, {depths[1]:.1f} and {depths[2]:.1f} for the top 1, the top 3 and all;"
        f" a first line after {statistics.median(waits):.1f} ms, and {max(waits):.1f} at most"
    )


def describe_labelling(file: Path) -> str:
    began = time.perf_counter()
    command = [outflank.OUTFLANK, "analyse", "--every-position", "--level", "5", str(file)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        count = sum(1 for _ in process.stdout)
        _, _, usage = os.wait4(process.pid, 0)
    return f"{count:,} positions in {time.perf_counter() - began:.1f} s, with {usage.ru_maxrss / 1024:.0f} MB"


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--positions", type=int, default=40, help="of each game")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        # The report is read in another process, since a child's peak memory starts from its parent's.
        journal, file = Path(folder, "games.ndjson"), Path(folder, "games.txt")
        play = [
            outflank.OUTFLANK,
            "match",
            "level:3",
            "level:4",
            f"--games={DISTINCT_GAMES}",
            f"--out={journal}",
        ]
        subprocess.run(play, check=True, stdout=subprocess.DEVNULL)
        games = subprocess.check_output([outflank.OUTFLANK, "replay", "--transcripts", journal])
        for copies, comment_bytes in ((1, 0), (1, 100_000), (10, 0)):
            with file.open("wb") as lines:
                for transcript in games.splitlines() * copies:
                    lines.write(b"%s\n# %s\n" % (transcript, b"x" * comment_bytes))
            print(f"{file.stat().st_size / 1e6:.1f} MB: {describe_labelling(file)}", flush=True)

    with outflank.listening("serve", "--log", "off", "--search-threads", "1") as server:
        for game in GAMES:
            print(describe_analyses(server, game, options.positions), flush=True)


if __name__ == "__main__":
    main()
