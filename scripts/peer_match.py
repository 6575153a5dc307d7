"""Plays the engine against a peer through the bridge, and reports the score and each side's CPU time."""

import argparse
import json
import resource
import subprocess
import time

from harness import OUTFLANK, children_cpu_seconds, listening


def percent(elo: float) -> str:
    return f"{100 / (1 + 10 ** (-elo / 400)):.1f}%"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--time-ms", type=int, required=True, help="the engine's time for each move")
    parser.add_argument("--game", default="reversi")
    parser.add_argument("--games", default="400")
    parser.add_argument("--seed", default="01")
    parser.add_argument("--protocol", default="nboard", help="what the peer speaks")
    parser.add_argument("--send", action="append", default=[], help="a line for the peer at its start")
    parser.add_argument("peer", nargs="+", help="the peer's command")
    parser.add_argument("--setting", action="append", default=[], help="a flag of `match`, such as size=9")
    options = parser.parse_args()

    game = ["--game", options.game]
    dialect = ["--protocol", options.protocol, *(f"--send={line}" for line in options.send)]
    with listening("bridge", *game, *dialect, "--", *options.peer) as (url, bridge):
        # The peer's own start-up is not thinking time.
        idle = -1.0
        while idle != (idle := children_cpu_seconds(bridge)):
            time.sleep(1)
        match = [OUTFLANK, "match", f"outflank=time_ms:{options.time_ms}", f"peer={url}", "--no-book"]
        match += ["--games", options.games, "--seed", options.seed, "--time-ms", "60000", "--json"]
        match += [*game, *(f"--{setting}" for setting in options.setting)]
        report = json.loads(subprocess.run(match, stdout=subprocess.PIPE, check=True).stdout)
        own = resource.getrusage(resource.RUSAGE_CHILDREN)
        seconds = {"outflank": own.ru_utime + own.ru_stime, "peer": children_cpu_seconds(bridge) - idle}

    pair, games = report["pairs"][0], report["games"]
    score = (pair["wins"] + pair["draws"] / 2) / len(games)
    print(f"{pair['wins']}-{pair['draws']}-{pair['losses']}: {100 * score:.1f}%", end=" ")
    print(f"(95%: {percent(pair['elo_low'])} to {percent(pair['elo_high'])})")
    for bot in report["standings"]:
        moves = sum(played[move["side"]] == bot["name"] for played in games for move in played["moves"])
        cpu_ms = 1000 * seconds[bot["name"]] / moves
        print(f"{bot['name']}: {cpu_ms:.1f} ms of CPU a move, {bot['faults']} faults")


if __name__ == "__main__":
    main()
