"""What the benchmark scripts share: running the binary on loopback, and reading CPU time."""

import json
import os
import socket
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

OUTFLANK = os.environ.get("OUTFLANK", "target/release/outflank")
START = "...........................OX......XO..........................."


@contextmanager
def listening(command: str, *arguments: str, under: Sequence[str] = ()) -> Iterator[tuple[str, int]]:
    """Runs `serve` or `bridge` on a free port, `under` any wrapper, and gives its URL and process id."""
    line = [*under, OUTFLANK, command, "--bind", "127.0.0.1:0", *arguments]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout is not None
            yield process.stdout.readline().split()[-1], process.pid
        finally:
            process.terminate()


@contextmanager
def nginx(config: str) -> Iterator[str]:
    """Runs nginx on a free loopback port, which replaces the config's 8080, and gives its URL."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "nginx.conf").write_text(config.replace("listen 8080", f"listen 127.0.0.1:{port}"))
        line = ["nginx", "-p", folder, "-c", "nginx.conf", "-e", "errors", "-g", "daemon off; pid pid;"]
        with subprocess.Popen(line) as process:
            try:
                while not Path(folder, "pid").exists() and process.poll() is None:
                    time.sleep(0.05)
                yield f"http://127.0.0.1:{port}"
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
