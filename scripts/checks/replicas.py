"""Checks deploy/nginx.conf in nginx: its cache, its log, a large file, and a match in which a replica is killed."""

import json
import os
import re
import signal
import sys
import tempfile
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request

from scripts.common import outflank
from scripts.common.cli import parser_for
from scripts.common.nginx import nginx
from scripts.common.process import REPLY_SECONDS

GAMES = 200
UPSTREAM = "outflank:8080"


def balancer_config(*replicas: outflank.Server) -> str:
    """Returns the deployed config, with its one upstream line repeated for each replica."""
    config = (outflank.ROOT / "deploy/nginx.conf").read_text()
    line = next(line for line in config.splitlines() if f"server {UPSTREAM}" in line)
    servers = [line.replace(UPSTREAM, f"127.0.0.1:{replica.port}") for replica in replicas]
    return config.replace(line, "\n".join(servers))


def wait_for_half(match: Future[Any], journal: Path) -> int:
    """Returns the number of games played. The match has a time limit, which bounds this wait too."""
    played = 0
    while played < GAMES // 2 and not match.done():
        wait([match], timeout=0.01)
        if journal.exists():
            # The first line is `start`.
            played = journal.read_text().count("\n") - 1
    return played


def survives(protocol: str) -> bool:
    with (
        outflank.listening("serve", "--log", "off") as victim,
        outflank.listening("serve", "--log", "off") as survivor,
        nginx(balancer_config(victim, survivor)) as url,
        tempfile.TemporaryDirectory() as folder,
        ThreadPoolExecutor() as background,
    ):
        journal = Path(folder, "match.ndjson")
        bots = [f"replicas={url}/bot/reversi?level=4", "level:3"]
        flags = ["--games", str(GAMES), "--bot-concurrency", "8", "--protocol", protocol, f"--out={journal}"]
        match = background.submit(outflank.match, *bots, *flags)

        played = wait_for_half(match, journal)
        os.kill(victim.pid, signal.SIGKILL)
        games = match.result()["games"]

    forfeits = sum(game["fault"] is not None for game in games)
    print(f"{protocol}: a replica was killed after {played} of {len(games)} games; {forfeits} were forfeited")
    return forfeits == 0 and len(games) == GAMES


def keeps_queries_out_of_its_log() -> bool:
    with outflank.listening("serve") as stopped:
        config = balancer_config(stopped)

    with tempfile.TemporaryFile("w+") as log, nginx(config, stderr=log) as url:
        with suppress(HTTPError):
            outflank.DIRECT.open(f"{url}/v1/reversi/board.svg?seed=5ec2e7", timeout=REPLY_SECONDS)
        log.seek(0)
        is_kept_out = "5ec2e7" not in log.read()

    print(f"with every replica down, a seed {'is not' if is_kept_out else 'IS'} in nginx's log")
    return is_kept_out


def caches_only_fixed_work() -> bool:
    """Asks each question three times, and counts the requests that reach Outflank."""

    def calls(server: outflank.Server) -> int:
        metrics = outflank.DIRECT.open(f"{server.url}/metrics", timeout=REPLY_SECONDS).read().decode()
        counts = re.findall(
            r'^outflank_requests_total{.*route="(?:move|analyse)".*} (\d+)', metrics, re.MULTILINE
        )
        return sum(map(int, counts))

    stream = {"Accept": "application/x-ndjson"}
    questions = [
        ("reversi/move?transcript=f5&level=8", {}, 1),
        ("reversi/analyse?transcript=f5&nodes=9000&top=2", {}, 1),
        ("reversi/analyse?transcript=f5&nodes=9000&top=2", stream, 3),
        ("reversi/move?transcript=f5&time_ms=10", {}, 3),
        ("reversi/analyse?transcript=f5", {}, 3),
        ("backgammon/move?level=7", {}, 3),
    ]
    is_right = True
    with outflank.listening("serve", "--log", "off") as server, nginx(balancer_config(server)) as url:
        for address, headers, expected in questions:
            before = calls(server)
            for _ in range(3):
                outflank.DIRECT.open(
                    Request(f"{url}/v1/{address}", headers=headers), timeout=REPLY_SECONDS
                ).read()
            reached = calls(server) - before
            print(f"{address}{', streamed' if headers else ''}: {reached} of 3 reached Outflank")
            is_right &= reached == expected
    return is_right


def passes_a_large_file_on() -> bool:
    file = b"f5d6c3\n" + (b"#" * 999 + b"\n") * 40_000
    with outflank.listening("serve", "--log", "off") as server, nginx(balancer_config(server)) as url:
        games = json.load(outflank.DIRECT.open(f"{url}/v1/games/read", file, REPLY_SECONDS))["games"]
    print(f"games read from a file of 40 MB: {len(games)} of 1")
    return len(games) == 1


def main() -> int:
    parser_for(__doc__).parse_args()
    results = [survives(protocol) for protocol in ("fragment", "json")]
    results += [caches_only_fixed_work(), keeps_queries_out_of_its_log(), passes_a_large_file_on()]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
