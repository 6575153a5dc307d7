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
    "othello-pgn/*.pgn": {"good": 0},
    "ggf/*.ggf": {"good": 0},
}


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


def check_solutions(path: Path) -> bool:
    known = [int(line.split(";")[1].split(":")[1]) for line in path.read_text().splitlines() if ";" in line]
    return check(path.name, [line["score"] for line in json_lines("solve", path)], known)


def main(folder: Path) -> bool:
    results = [check_solutions(folder / "obf" / name) for name in ("fforum-1-19.obf", "fforum-20-39.obf")]
    for pattern, expected in EXPECTED.items():
        games = [game for path in sorted(folder.glob(pattern)) for game in json_lines("replay", path)]
        results.append(check(pattern, dict(Counter(game.get("code", "good") for game in games)), expected))
        if pattern.startswith("wthor"):
            results.append(check_wthor(games))
    return all(results)


if __name__ == "__main__":
    sys.exit(not main(Path(sys.argv[1])))
