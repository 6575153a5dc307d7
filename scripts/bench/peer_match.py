"""Plays the engine against a peer through the bridge, and reports the score and each side's CPU time."""

import time
from typing import Any

from scripts.common import outflank
from scripts.common.cli import add_match_options, match_flags, parser_for
from scripts.common.process import REPLY_SECONDS, finished_children_cpu_seconds, live_children_cpu_seconds

# The clock is so long that only the peer's own settings limit it.
PEER_TIME_MS = 60_000


def start_up_cpu_seconds(bridge: outflank.Server) -> float:
    """Waits until the peer has been idle for a second. What it has used by then is not thinking time."""
    for _ in range(REPLY_SECONDS):
        used = live_children_cpu_seconds(bridge.pid)
        time.sleep(1)
        if live_children_cpu_seconds(bridge.pid) == used:
            return used
    raise SystemExit("The peer never became idle")


def print_result(report: Any, cpu_seconds: dict[str, float]) -> None:
    print(outflank.describe(report["pairs"][0]))

    movers = [game[move["side"]] for game in report["games"] for move in game["moves"]]
    for bot in report["standings"]:
        name = bot["name"]
        cpu_ms = 1000 * cpu_seconds[name] / movers.count(name)
        print(f"{name}: {cpu_ms:.1f} ms of CPU a move, {bot['faults']} faults")


def main() -> None:
    parser = parser_for(__doc__)
    add_match_options(parser)
    parser.add_argument("--time-ms", type=int, required=True, help="the engine's time for each move")
    parser.add_argument("--games", default="400")
    parser.add_argument("--protocol", default="nboard", help="what the peer speaks")
    parser.add_argument("--send", action="append", default=[], help="a line for the peer at its start")
    parser.add_argument("--book", action="store_true", help="let the engine use its opening book")
    parser.add_argument("peer", nargs="+", help="the peer's command")
    options = parser.parse_args()

    bridge_flags = ["--game", options.game, "--protocol", options.protocol]
    bridge_flags += [f"--send={line}" for line in options.send]
    flags = ["--games", options.games, "--time-ms", str(PEER_TIME_MS), *match_flags(options)]
    flags += [] if options.book else ["--no-book"]

    with outflank.listening("bridge", *bridge_flags, "--", *options.peer) as bridge:
        start_up = start_up_cpu_seconds(bridge)
        report = outflank.match(f"outflank=time_ms:{options.time_ms}", f"peer={bridge.url}", *flags)

        # The match is the only child that has ended, and the peer is the bridge's child.
        cpu_seconds = {
            "outflank": finished_children_cpu_seconds(),
            "peer": live_children_cpu_seconds(bridge.pid) - start_up,
        }
    print_result(report, cpu_seconds)


if __name__ == "__main__":
    main()
