"""Puts the manifests to a real API server on loopback, and runs the Job's command as a cluster would.

It needs `etcd`, `kube-apiserver`, `kubectl`, `openssl` and `unshare`. There are no nodes, so no pod is run.
"""

import json
import os
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from scripts.common import outflank
from scripts.common.cli import parser_for
from scripts.common.process import LONG_SECONDS, output_of, running

MANIFESTS = outflank.ROOT / "deploy/kubernetes"
TERMINATED = 128 + signal.SIGTERM
QUIET: dict[str, Any] = {"stderr": subprocess.DEVNULL}


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def wait_until(is_true: Callable[[], bool], what: str) -> None:
    deadline = time.monotonic() + 120
    while not is_true():
        if time.monotonic() > deadline:
            raise SystemExit(f"{what} never came")
        time.sleep(0.05)


@contextmanager
def api_server(folder: Path) -> Iterator[list[str]]:
    """Runs an API server that has no cluster, and yields the `kubectl` command that talks to it."""
    store, peers, port = f"http://127.0.0.1:{free_port()}", f"http://127.0.0.1:{free_port()}", free_port()
    key, tokens, settings = folder / "key.pem", folder / "tokens.csv", folder / "kubeconfig"
    output_of(["openssl", "genrsa", "-out", str(key), "2048"])
    tokens.write_text("check,admin,admin,system:masters\n")
    settings.touch()

    etcd = [
        "etcd",
        f"--data-dir={folder}/etcd",
        f"--listen-client-urls={store}",
        f"--advertise-client-urls={store}",
        f"--listen-peer-urls={peers}",
    ]
    server = [
        *("kube-apiserver", f"--etcd-servers={store}", f"--cert-dir={folder}", f"--token-auth-file={tokens}"),
        *("--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", f"--secure-port={port}"),
        *("--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/24"),
        *(f"--service-account-key-file={key}", f"--service-account-signing-key-file={key}"),
        "--service-account-issuer=check",
    ]
    kubectl = [
        *("kubectl", f"--kubeconfig={settings}", f"--cache-dir={folder}/cache", "--token=check"),
        *(f"--server=https://127.0.0.1:{port}", f"--certificate-authority={folder}/apiserver.crt"),
    ]
    with running(etcd, **QUIET), running(server, **QUIET):
        is_ready = [*kubectl, "get", "namespace", "default"]
        wait_until(
            lambda: subprocess.run(is_ready, capture_output=True, check=False).returncode == 0,
            "the API server",
        )
        yield kubectl


class Shards:
    """Runs the Job's container for any index, as process 1 of a namespace of its own."""

    def __init__(self, job: Any, settings: dict[str, str], volume: Path, stack: ExitStack) -> None:
        [container] = job["spec"]["template"]["spec"]["containers"]
        self.command = [
            "unshare",
            "--user",
            "--pid",
            "--kill-child",
            *container["command"],
            *container["args"],
        ]
        self.settings, self.volume, self.stack = settings, volume, stack
        tools = volume.parent / "bin"
        tools.mkdir()
        (tools / "outflank").symlink_to(Path(outflank.OUTFLANK).resolve())
        self.path = f"{tools}:{os.environ['PATH']}"

    def start(self, index: int, **changes: str) -> subprocess.Popen[str]:
        variables = {**self.settings, "PATH": self.path, "JOB_COMPLETION_INDEX": str(index), **changes}
        return self.stack.enter_context(running(self.command, env=variables, cwd=self.volume, **QUIET))

    def await_file(self, name: str, least_bytes: int = 0) -> None:
        path = self.volume / name
        wait_until(lambda: path.exists() and path.stat().st_size >= least_bytes, name)


def signalled(pod: subprocess.Popen[str], number: int) -> int:
    """Signals a container's process 1 as a kubelet does, and returns its exit status within the grace period."""
    os.kill(int(Path(f"/proc/{pod.pid}/task/{pod.pid}/children").read_text()), number)
    return pod.wait(30)


def check_job(shards: Shards) -> None:
    assert shards.start(2, MATCH="--no-such-flag").wait(30) == 2, "a shard that cannot run must fail"

    playing = shards.start(0)
    shards.await_file("stage-1-shard-0.ndjson", 3000)
    assert signalled(playing, signal.SIGTERM) == TERMINATED
    assert not (shards.volume / "stage-1-shard-0.done").exists(), "a shard that was stopped is not done"

    killed = shards.start(1)
    shards.await_file("stage-1-shard-1.ndjson", 3000)
    signalled(killed, signal.SIGKILL)

    waiting = shards.start(3)
    shards.await_file("stage-1-shard-3.done")
    assert signalled(waiting, signal.SIGTERM) == TERMINATED

    pods = [shards.start(index) for index in range(int(shards.settings["SHARDS"]))]
    assert [pod.wait(LONG_SECONDS) for pod in pods] == [0] * len(pods)

    [merged] = outflank.json_lines("report", shards.volume / "all.ndjson")
    whole = outflank.match(*shards.settings["MATCH"].split())
    points = [[(bot["name"], bot["points"]) for bot in report["standings"]] for report in (merged, whole)]
    assert points[0] == points[1] and (shards.volume / "site/index.html").exists(), points
    print(
        f"ok    after SIGTERM, SIGKILL and a failure, the shards' {len(merged['games'])} games equal one run's"
    )


def main() -> None:
    parser_for(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as name, ExitStack() as stack:
        folder = Path(name)
        with api_server(folder) as kubectl:
            print(
                output_of(
                    [*kubectl, "apply", "--validate=strict", "--warnings-as-errors", "-f", str(MANIFESTS)]
                )
            )
            job, settings = (
                json.loads(output_of([*kubectl, "get", kind, "outflank-match", "--output=json"]))
                for kind in ("job", "configmap")
            )
        (folder / "results").mkdir()
        check_job(Shards(job, settings["data"], folder / "results", stack))


if __name__ == "__main__":
    main()
