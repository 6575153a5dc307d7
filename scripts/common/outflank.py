"""Runs Outflank for the Python scripts. The binary is `$OUTFLANK`, or else the release build."""

import http.client
import json
import os
import subprocess
import time
import urllib.error
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from typing import Any

from scripts.common.process import LONG_SECONDS, REPLY_SECONDS, Lines, output_of, running

ROOT = Path(__file__).parents[2]
OUTFLANK = os.environ.get("OUTFLANK", str(ROOT / "target/release/outflank"))
TRAINER = os.environ.get("TRAINER", str(ROOT / "target/release/outflank-train"))

# Every server is on loopback, so a proxy in the environment must not be used.
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def json_lines(command: str, *arguments: str | Path, stdin: str | None = None) -> list[Any]:
    """Runs a command with `--json`, and parses each line that it prints."""
    line = [OUTFLANK, command, "--json", *arguments]
    done = subprocess.run(
        line, input=stdin, stdout=subprocess.PIPE, text=True, timeout=LONG_SECONDS, check=False
    )

    # Status 1 says that some game is bad, and that game's line says why.
    if done.returncode != 1:
        done.check_returncode()
    return [json.loads(line) for line in done.stdout.splitlines()]


def match(*arguments: str) -> Any:
    """Runs `outflank match`, and returns its report."""
    return json.loads(output_of([OUTFLANK, "match", "--json", *arguments]))


def score_of(pair: dict[str, int]) -> float:
    """Returns the first bot's share of the points, from one of a report's `pairs`."""
    return (pair["wins"] + pair["draws"] / 2) / (pair["wins"] + pair["draws"] + pair["losses"])


def expected_score(elo: float) -> float:
    return 1 / (1 + 10 ** (-elo / 400))


def describe(pair: dict[str, Any]) -> str:
    """Describes one of a report's `pairs` as won-drawn-lost and the score with its interval."""
    interval = f"{expected_score(pair['elo_low']):.1%} to {expected_score(pair['elo_high']):.1%}"
    return f"{pair['wins']}-{pair['draws']}-{pair['losses']}: {score_of(pair):.1%} (95%: {interval})"


@dataclass(frozen=True)
class Server:
    """This is a running `serve` or `bridge`."""

    port: int
    pid: int

    @property
    def address(self) -> tuple[str, int]:
        return "127.0.0.1", self.port

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def post(self, path: str, body: object) -> Any:
        """Sends JSON and returns the JSON reply. A refusal ends the script."""
        headers = {"Content-Type": "application/json"}
        request = urllib.request.Request(self.url + path, json.dumps(body).encode(), headers)
        try:
            with DIRECT.open(request, timeout=REPLY_SECONDS) as reply:
                return json.load(reply)
        except urllib.error.HTTPError as refusal:
            raise SystemExit(f"{path} refused {body}: {json.load(refusal)['detail']}") from None

    def timed_posts(self, path: str, bodies: Sequence[object]) -> tuple[list[float], list[Any]]:
        """Returns each call's seconds and reply, on one connection. The client's own JSON is not timed."""
        connection = http.client.HTTPConnection(*self.address, timeout=REPLY_SECONDS)
        seconds = []
        replies = []
        for body in [json.dumps(body).encode() for body in bodies]:
            began = time.perf_counter()
            connection.request("POST", path, body)
            reply = connection.getresponse()
            replies.append(reply.read())
            seconds.append(time.perf_counter() - began)
            if reply.status != HTTPStatus.OK:
                raise SystemExit(f"{path} refused: {replies[-1].decode()}")
        return seconds, [json.loads(reply) for reply in replies]


@contextmanager
def listening(
    command: str, *arguments: str, under: Sequence[str] = (), binary: str = OUTFLANK
) -> Iterator[Server]:
    """Runs `serve` or `bridge` on a free port. `under` is a wrapper that execs it, such as prlimit."""
    with running([*under, binary, command, "--bind", "127.0.0.1:0", *arguments]) as process:
        assert process.stdout
        # The first line ends with the URL.
        port = Lines(process.stdout, f"outflank {command}").read().rsplit(":", 1)[1]
        yield Server(int(port), process.pid)
