"""Times an honest bot alone, and then beside each of a cast of unruly ones, by pipe and by URL.

The honest bot plays the built-in engine and the unruly bot at the same time. Its median time for a move
should stay within 20% of its time alone, and the unruly bot should never have more than its limit.
"""

import shlex
import statistics
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from scripts.common import cast, outflank
from scripts.common.cli import parser_for
from scripts.common.process import Lines, running

LIMIT_MS = 300
WAYS = ["pipe", "url"]


@contextmanager
def entrant(role: str, way: str) -> Iterator[str]:
    command = [sys.executable, cast.__file__, role, str(LIMIT_MS), way]
    if way == "pipe":
        yield f"cmd:{shlex.join(command)}"
        return
    with running(command) as process:
        assert process.stdout
        yield Lines(process.stdout, role).read()


def play(games: int, *entrants: str) -> Any:
    flags = [
        "--protocol",
        "json",
        "--time-ms",
        str(LIMIT_MS),
        "--warmup-ms",
        "3000",
        "--bot-concurrency",
        "2",
    ]
    return outflank.match(*entrants, "level:0", "--games", str(games), "--seed", "01", *flags)


def times_of(name: str, report: Any) -> list[float]:
    moves = [(game, move) for game in report["games"] for move in game["moves"]]
    return [move["ms"] for game, move in moves if game[move["side"]] == name and move["ms"] > 0]


def faults_of(name: str, report: Any) -> list[str]:
    games = [game for game in report["games"] if game.get("fault")]
    return [game["fault"]["code"] for game in games if game[game["fault"]["side"]] == name]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--games", type=int, default=6, help="for each pair")
    games = parser.parse_args().games

    is_fair = True
    for index, way in enumerate(WAYS):
        with entrant("honest", way) as honest:
            alone = statistics.median(times_of("honest", play(games, f"honest={honest}")))
            print(f"by {way}, alone: {alone:.2f} ms")

            for role in [role for role, faults in cast.ROLES.items() if role != "honest" and faults[index:]]:
                with entrant(role, way) as unruly:
                    report = play(games, f"honest={honest}", f"unruly={unruly}")
                median = statistics.median(times_of("honest", report))
                longest = max(times_of("unruly", report), default=0)
                own, its = (faults_of(name, report) for name in ["honest", "unruly"])
                print(
                    f"by {way}, beside {role}: {median:.2f} ms ({median / alone - 1:+.0%}), {len(own)} faults;"
                    f" the other's longest move took {longest:.0f} ms, and its faults were {sorted(set(its))}"
                )
                is_fair &= not own and median <= 1.2 * alone and longest <= LIMIT_MS
                is_fair &= set(its) == {cast.ROLES[role][index]} - {None}
    sys.exit(0 if is_fair else 1)


if __name__ == "__main__":
    main()
