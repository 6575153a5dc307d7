"""Checks the binary against a folder of public game files, whose contents are known."""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from scripts.common import outflank
from scripts.common.cli import parser_for
from scripts.common.obf import read_problems

# For each pattern of file names, this says how many games are good, and the codes of the bad ones.
EXPECTED: dict[str, dict[str, int]] = {
    "wthor/*.wtb": {"good": 2022},
    "othello-pgn/*.pgn": {"good": 2502},
    "ggf/*.ggf": {"good": 12},
    "pdn/tinsley.pdn": {"good": 723, "not_your_piece": 1},
    "pdn/Tricks_traps_and_shots.pdn": {"good": 89, "ambiguous": 2},
    "pdn/OCA_2.0.pdn": {"good": 43},
    "pdn/inferno.pdn": {"good": 68},
    "pdn/Principles_of_Strategy.pdn": {"good": 16},
    "mat/*/*": {"good": 241},
    "sgf/[19h]*/*.sgf": {"good": 129},
    "sgf/server/*.sgf": {"good": 2},
    "sgf/unusual/*.sgf": {"good": 88, "is_ko": 20, "is_suicide": 2, "point_taken": 1},
}
# For each file, these are the numbers of the bad games.
BAD_GAMES = {"pdn/tinsley.pdn": [541], "pdn/Tricks_traps_and_shots.pdn": [57, 90]}


class Check(NamedTuple):
    name: str
    found: object
    expected: object


def replay(folder: Path, pattern: str) -> list[Any]:
    """Returns each game's state, or its problem."""
    return [game for path in sorted(folder.glob(pattern)) for game in outflank.json_lines("replay", path)]


def count_events(game: Any, kind: str) -> int:
    return sum(event["kind"] == kind for event in game["events"])


def has_official_score(game: Any) -> bool:
    return bool(game["recorded_result"] == "{black}-{white}".format(**game["result"]["score"]))


def checks(folder: Path) -> Iterator[Check]:
    games = {pattern: replay(folder, pattern) for pattern in EXPECTED}
    for pattern, expected in EXPECTED.items():
        yield Check(pattern, dict(Counter(game.get("code", "good") for game in games[pattern])), expected)
    for pattern, numbers in BAD_GAMES.items():
        yield Check(
            f"bad games of {pattern}", [game["number"] for game in games[pattern] if "code" in game], numbers
        )

    wthor = games["wthor/*.wtb"]
    yield Check("WTHOR games with the official score", sum(map(has_official_score, wthor)), 2022)
    yield Check("WTHOR games with a pass", sum(count_events(game, "pass") > 0 for game in wthor), 1288)

    backgammon = games["mat/*/*"]
    yield Check("backgammon turns", sum(count_events(game, "play") for game in backgammon), 10307)
    yield Check("backgammon games left open", sum(game["status"] == "active" for game in backgammon), 118)

    suite = folder / "obf/fforum-1-19.obf"
    scores = [solved["score"] for solved in outflank.json_lines("solve", suite)]
    yield Check(
        suite.name, scores, [problem.score for problem in read_problems(suite.read_text().splitlines())]
    )


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("folder", type=Path)

    failures = 0
    for name, found, expected in checks(parser.parse_args().folder):
        if found == expected:
            print(f"ok    {name}: {found}")
        else:
            print(f"FAIL  {name}: {found}, not {expected}")
            failures += 1
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
