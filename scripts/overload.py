"""Sends ten times the moves that the server has time for, at a steady rate, and reports how it copes."""

import argparse
import asyncio
import json
import time
from collections import Counter
from urllib.parse import urlsplit

from harness import listening, memory_megabytes, post

TIME_MS = 100
SLOTS = 2
REQUEST = {"transcript": "f5d6c3d3c4f4f6f3e6e7d7g6", "time_ms": TIME_MS, "book": False}


async def send(url: str, method: str, path: str, body: str) -> tuple[int, float]:
    """The status, and the milliseconds from connecting to the reply's end."""
    began, address = time.perf_counter(), urlsplit(url)
    reader, writer = await asyncio.open_connection(address.hostname, address.port)
    head = f"{method} {path} HTTP/1.1\r\nHost: test\r\nConnection: close\r\nContent-Length: {len(body)}"
    writer.write(f"{head}\r\n\r\n{body}".encode())
    reply = await reader.read()
    writer.close()
    return int(reply.split()[1]), 1000 * (time.perf_counter() - began)


async def flood(url: str, server: int, seconds: int) -> None:
    rate, began = 10 * SLOTS * 1000 // TIME_MS, time.perf_counter()
    moves, probes, memory = [], [], []
    for number in range(rate * seconds):
        await asyncio.sleep(began + number / rate - time.perf_counter())
        moves.append(asyncio.create_task(send(url, "POST", "/v1/reversi/move", json.dumps(REQUEST))))
        if number % rate == rate - 1:
            probes.append(asyncio.create_task(send(url, "GET", "/healthz", "")))
            memory.append(round(memory_megabytes(server)))
    replies = await asyncio.gather(*moves)
    times = sorted(taken for status, taken in replies if status == 200)
    print(f"{rate} requests a second for {seconds} s: {dict(Counter(status for status, _ in replies))}")
    on_time = sum(taken <= TIME_MS + 25 for taken in times) / len(times)
    print(f"{on_time:.2%} of those accepted came within {TIME_MS + 25} ms; the slowest took {times[-1]:.0f}")
    print(f"the slowest /healthz took {max(taken for _, taken in await asyncio.gather(*probes)):.0f} ms")
    print(f"memory in MB, at every tenth of the run: {memory[:: max(1, seconds // 10)]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=60)
    seconds = parser.parse_args().seconds

    with listening("serve", "--log", "off", "--search-slots", str(SLOTS)) as (url, server):

        def one_move(when: str) -> None:
            reply = post(f"{url}/v1/reversi/move", REQUEST)
            print(f"{when}: depth {reply['depth']}, {reply['nodes']} nodes in {reply['elapsed_ms']} ms")

        one_move("before")
        asyncio.run(flood(url, server, seconds))
        one_move("straight after")


if __name__ == "__main__":
    main()
