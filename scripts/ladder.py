"""Plays each level against the one below, and prints the steps as a Markdown table."""

import argparse
import json
import subprocess

from harness import OUTFLANK


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="reversi")
    parser.add_argument("--seed", default="01")
    parser.add_argument("--setting", action="append", default=[], help="a flag of `match`, such as size=9")
    parser.add_argument("games", nargs="+", help="for level 1, 2 and so on: how many games, or 0")
    options = parser.parse_args()

    print(
        "| Level | Games | Score | Elo above the level below | 99% of moves within |\n|---|---|---|---|---|"
    )
    for level, games in enumerate(options.games, 1):
        if games == "0":
            continue
        line = [OUTFLANK, "match", f"upper=level:{level}", f"level:{level - 1}", "--games", games, "--json"]
        line += ["--game", options.game, "--seed", options.seed, *(f"--{flag}" for flag in options.setting)]
        report = json.loads(subprocess.run(line, stdout=subprocess.PIPE, check=True).stdout)
        pair, upper = report["pairs"][0], next(bot for bot in report["standings"] if bot["name"] == "upper")
        score = (pair["wins"] + pair["draws"] / 2) / int(games)
        elo = f"{pair['elo']:.0f} ({pair['elo_low']:.0f} to {pair['elo_high']:.0f})"
        print(f"| {level} | {games} | {score:.0%} | {elo} | {upper['p99_ms']:.1f} ms |", flush=True)


if __name__ == "__main__":
    main()
