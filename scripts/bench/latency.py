"""Times Reversi's default /move as a client on loopback sees it, and finds how early it is exact."""

import statistics
import time

from scripts.common import outflank
from scripts.common.cli import parser_for
from scripts.common.process import memory_megabytes, output_of

DEFAULT_TIME_MS = 100


def self_play_boards(empties: int, count: int) -> list[str]:
    flags = ["--empties", str(empties), "--count", str(count), "--seed", "99"]
    return output_of([outflank.TRAINER, "reversi", "endings", *flags]).splitlines()


def time_moves(server: outflank.Server, boards: list[str]) -> str:
    times_ms = []
    exact = 0
    for board in boards:
        began = time.perf_counter()
        exact += server.post("/v1/reversi/move", {"board": board})["exact"]
        times_ms.append(1000 * (time.perf_counter() - began))

    on_time = sum(taken <= DEFAULT_TIME_MS for taken in times_ms)
    return f"{exact} exact, {on_time} within {DEFAULT_TIME_MS} ms, slowest {max(times_ms):.1f} ms"


def start_up_ms() -> float:
    began = time.perf_counter()
    with outflank.listening("serve", "--log", "off"):
        return 1000 * (time.perf_counter() - began)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--search-threads", default="8")
    parser.add_argument("--empties", type=int, nargs="+", default=[36, 18, 19, 20, 21])
    parser.add_argument("--count", type=int, default=100, help="positions for each number of empty squares")
    options = parser.parse_args()

    starts = [start_up_ms() for _ in range(9)]
    print(f"start-up: a median of {statistics.median(starts):.0f} ms, and {max(starts):.0f} at most")

    with outflank.listening("serve", "--log", "off", "--search-threads", options.search_threads) as server:
        for empties in options.empties:
            print(f"{empties} empty: {time_moves(server, self_play_boards(empties, options.count))}")
        print(f"idle memory: {memory_megabytes(server.pid):.0f} MB")


if __name__ == "__main__":
    main()
