"""Runs nginx on loopback."""

import socket
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from scripts.common.process import REPLY_SECONDS, running


@contextmanager
def nginx(config: str, stderr: IO[str] | None = None) -> Iterator[str]:
    """Runs nginx on a free port, which replaces the config's 8080, and gives its URL."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    with tempfile.TemporaryDirectory() as folder:
        # Where nginx starts as root, its workers are another user, and have to reach their cache.
        Path(folder).chmod(0o755)
        Path(folder, "nginx.conf").write_text(config.replace("listen 8080", f"listen 127.0.0.1:{port}"))
        command = ["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr", "-g", "daemon off; pid pid;"]

        with running(command, stderr=stderr) as process:
            # nginx writes its pid file once it is listening.
            deadline = time.monotonic() + REPLY_SECONDS
            while not Path(folder, "pid").exists():
                if process.poll() is not None or time.monotonic() > deadline:
                    raise SystemExit("nginx did not start")
                time.sleep(0.05)
            yield f"http://127.0.0.1:{port}"
