"""What the benchmark scripts share: running the binary on loopback, and reading CPU time."""

import json
import os
import subprocess
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

OUTFLANK = os.environ.get("OUTFLANK", "target/release/outflank")


@contextmanager
def listening(command: str, *arguments: str) -> Iterator[tuple[str, int]]:
    """Runs `serve` or `bridge` on a free port, and gives its URL and process id."""
    line = [OUTFLANK, command, "--bind", "127.0.0.1:0", *arguments]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout is not None
            yield process.stdout.readline().split()[-1], process.pid
        finally:
            process.terminate()


def post(url: str, body: object) -> Any:
    """Sends JSON, and returns the JSON reply."""
    request = urllib.request.Request(url, json.dumps(body).encode(), {"Content-Type": "application/json"})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
        return json.load(reply)


def children_cpu_seconds(pid: int) -> float:
    """The CPU time that a process's live children have used (Linux)."""
    ticks = 0
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            fields = path.read_text().rsplit(")", 1)[1].split()
        except OSError:
            continue
        if int(fields[1]) == pid:
            ticks += int(fields[11]) + int(fields[12])
    return ticks / os.sysconf("SC_CLK_TCK")


def memory_megabytes(pid: int, field: str = "VmRSS") -> float:
    """A process's resident memory, or with `VmHWM` its peak (Linux)."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024
