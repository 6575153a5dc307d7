"""Times the default /move as a client on loopback sees it, and finds how early it is exact."""

import argparse
import subprocess
import time

from harness import listening, memory_megabytes, post


def positions(trainer: str, empties: int, count: int) -> list[str]:
    line = [trainer, "reversi", "endings", "--empties", str(empties), "--count", str(count), "--seed", "99"]
    return subprocess.run(line, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trainer", default="target/release/outflank-train")
    parser.add_argument("--search-threads", default="8")
    parser.add_argument("--empties", type=int, nargs="+", default=[36, 18, 19, 20, 21])
    parser.add_argument("--count", type=int, default=100)
    options = parser.parse_args()

    began = time.perf_counter()
    with listening("serve", "--log", "off", "--search-threads", options.search_threads) as (url, server):
        print(f"start-up: {1000 * (time.perf_counter() - began):.0f} ms")
        for empties in options.empties:
            times, exact = [], 0
            for board in positions(options.trainer, empties, options.count):
                began = time.perf_counter()
                exact += post(f"{url}/v1/reversi/move", {"board": board})["exact"]
                times.append(1000 * (time.perf_counter() - began))
            on_time = sum(taken <= 100 for taken in times)
            print(f"{empties} empty: {exact} exact, {on_time} within 100 ms, slowest {max(times):.1f} ms")
        print(f"idle memory: {memory_megabytes(server):.0f} MB")


if __name__ == "__main__":
    main()
