"""Runs child processes with a time limit, and reads what they use from Linux's /proc."""

import os
import queue
import resource
import subprocess
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

# One answer may take the first of these, and a whole match or suite the second.
REPLY_SECONDS = 120
LONG_SECONDS = 24 * 3600

Command = Sequence[str | Path]


def output_of(command: Command) -> str:
    """Runs a command that must succeed."""
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, timeout=LONG_SECONDS, check=True).stdout


@contextmanager
def running(command: Command, **options: Any) -> Iterator[subprocess.Popen[str]]:
    """Runs a command for the length of the block. Its input and output are pipes, unless `options` differ."""
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE} | options
    process = subprocess.Popen(command, text=True, **options)
    try:
        yield process
    finally:
        process.terminate()
        try:
            process.wait(REPLY_SECONDS)
        finally:
            process.kill()


class Lines:
    """Reads a child's output. A pipe's `readline` has no time limit, so a thread does the reading."""

    def __init__(self, stream: IO[str], speaker: str) -> None:
        self.speaker = speaker
        self.lines: queue.Queue[str | None] = queue.Queue()
        threading.Thread(target=self.collect, args=[stream], daemon=True).start()

    def collect(self, stream: IO[str]) -> None:
        for line in stream:
            self.lines.put(line)
        self.lines.put(None)

    def read(self) -> str:
        """Returns the next line, stripped. Silence, or the end of the output, ends the script."""
        try:
            line = self.lines.get(timeout=REPLY_SECONDS)
        except queue.Empty:
            raise SystemExit(f"{self.speaker} said nothing for {REPLY_SECONDS} s") from None
        if line is None:
            raise SystemExit(f"{self.speaker} stopped")
        return line.strip()


def finished_children_cpu_seconds() -> float:
    """Returns the CPU time of this script's children that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def live_children_cpu_seconds(parent: int) -> float:
    """Returns the CPU time of a process's children that are still running."""
    # These are fields 4, 14 and 15 of proc_pid_stat(5), counted from the one after the command's name.
    ppid, utime, stime = 1, 11, 12

    ticks = 0
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            fields = path.read_text().rsplit(")", 1)[1].split()
        except OSError:  # The process has just ended.
            continue
        if int(fields[ppid]) == parent:
            ticks += int(fields[utime]) + int(fields[stime])
    return ticks / os.sysconf("SC_CLK_TCK")


def memory_megabytes(pid: int, field: str = "VmRSS") -> float:
    """Returns a process's resident memory, or with `VmHWM` its peak."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    kilobytes = next(int(line.split()[1]) for line in lines if line.startswith(field))
    return kilobytes / 1024
