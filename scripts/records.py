"""Checks the binary against a folder of public game files, whose contents are known."""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from harness import OUTFLANK

# By pattern: how many games are good, and the codes of the bad ones.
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
    "sgf/unusual/*.sgf": {"good": 87, "is_ko": 20, "is_suicide": 2, "point_taken": 1, "not_your_turn": 1},
}
BAD_GAMES = {"pdn/tinsley.pdn": [541], "pdn/Tricks_traps_and_shots.pdn": [57, 90]}


def json_lines(command: str, path: Path) -> list[Any]:
    output = subprocess.run([OUTFLANK, command, "--json", path], stdout=subprocess.PIPE, check=False).stdout
    return [json.loads(line) for line in output.splitlines()]


def check(name: str, found: object, expected: object) -> bool:
    print(f"ok    {name}: {found}" if found == expected else f"FAIL  {name}: {found}, not {expected}")
    return found == expected


def check_wthor(games: list[Any]) -> bool:
    official = sum(g["recorded_result"] == "{black}-{white}".format(**g["result"]["score"]) for g in games)
    with_pass = sum(any(event["kind"] == "pass" for event in game["events"]) for game in games)
    return check("WTHOR games with the official score, and with a pass", (official, with_pass), (2022, 1288))


def check_mat(games: list[Any]) -> bool:
    turns = sum(event["kind"] == "play" for game in games for event in game["events"])
    still_open = sum(game["status"] == "active" for game in games)
    return check("backgammon turns, and games left open", (turns, still_open), (10307, 118))


def check_solutions(path: Path) -> bool:
    known = [int(line.split(";")[1].split(":")[1]) for line in path.read_text().splitlines() if ";" in line]
    return check(path.name, [line["score"] for line in json_lines("solve", path)], known)


def main(folder: Path) -> bool:
    games = {
        pattern: [game for path in sorted(folder.glob(pattern)) for game in json_lines("replay", path)]
        for pattern in EXPECTED
    }
    results = [
        check(pattern, dict(Counter(game.get("code", "good") for game in games[pattern])), expected)
        for pattern, expected in EXPECTED.items()
    ]
    for pattern, numbers in BAD_GAMES.items():
        results.append(check(pattern, [game["number"] for game in games[pattern] if "code" in game], numbers))
    results += [check_wthor(games["wthor/*.wtb"]), check_mat(games["mat/*/*"])]
    return check_solutions(folder / "obf/fforum-1-19.obf") and all(results)


if __name__ == "__main__":
    sys.exit(not main(Path(sys.argv[1])))
