"""Times Go's /move as a client on loopback sees it, on each size of board, with one thread."""

from typing import Any

from scripts.common import outflank
from scripts.common.cli import parser_for

POSITIONS = 100


def positions(server: outflank.Server, size: int) -> list[list[Any]]:
    """Takes event logs from every part of a game."""
    game = {"size": size, "seed": "01", "black": {"level": 4}, "white": {"level": 5}}
    events = server.post("/v1/go/referee", game)["state"]["events"]
    # The last two events end the game.
    return [events[: 1 + number * (len(events) - 2) // POSITIONS] for number in range(POSITIONS)]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("time_ms", type=int, nargs="+")
    options = parser.parse_args()

    with outflank.listening("serve", "--log", "off", "--search-threads", "1") as server:
        for size in (9, 13, 19):
            asked = positions(server, size)
            for time_ms in options.time_ms:
                requests = [{"events": events, "time_ms": time_ms} for events in asked]
                times = [1000 * seconds for seconds in server.timed_posts("/v1/go/move", requests)[0]]
                on_time = sum(taken <= time_ms for taken in times)
                print(
                    f"{size}x{size}: {on_time} of {POSITIONS} within {time_ms} ms, slowest {max(times):.1f} ms"
                )


if __name__ == "__main__":
    main()
