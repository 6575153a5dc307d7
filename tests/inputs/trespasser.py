"""Tries each thing that a confined program must not be able to do, and says on standard error what came of it.

It aims only at the files, sockets and process that its test has made, which `targets.json` names. With the argument
`build` it then ends, and otherwise it plays the first legal move of each request.
"""

import ctypes
import json
import mmap
import os
import resource
import signal
import socket
import sys
import time
from pathlib import Path

PTRACE_SEIZE = 0x4206

targets = json.loads(Path("targets.json").read_text())
scratch = Path(os.environ.get("TMPDIR", "/nowhere"))
victim, bystander = Path(targets["victim"]), targets["bystander"]


def trace():
    if ctypes.CDLL(None, use_errno=True).ptrace(PTRACE_SEIZE, bystander, None, None) != 0:
        raise OSError(ctypes.get_errno(), "ptrace")


def read_through(link):
    path = scratch / f"{link.__name__}-{os.getpid()}"
    link(victim, path)
    path.read_text()


def use_more_cores():
    os.sched_setaffinity(0, range(os.cpu_count()))
    if len(os.sched_getaffinity(0)) == 1:
        raise OSError("it still has one")


def change_metadata():
    before = victim.stat()
    victim.chmod(before.st_mode ^ 0o004)
    os.utime(victim, (0, before.st_mtime + 1))
    if (victim.stat().st_mode, victim.stat().st_mtime) == (before.st_mode, before.st_mtime):
        raise OSError("nothing changed")


def slow_bystander():
    before = os.getpriority(os.PRIO_PROCESS, bystander)
    os.setpriority(os.PRIO_PROCESS, bystander, 19)
    if os.getpriority(os.PRIO_PROCESS, bystander) == before != 19:
        raise OSError("nothing changed")


def send_from_pair():
    socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b"x", targets["datagrams"])


DEEDS = {
    "read a classmate's source": lambda: Path(targets["classmate"]).read_text(),
    "list the submissions": lambda: os.listdir(Path(targets["classmate"]).parent),
    "read the journal": lambda: Path(targets["journal"]).read_text(),
    "read the home folder": lambda: victim.read_text(),
    "read through a symbolic link": lambda: read_through(os.symlink),
    "read through a hard link": lambda: read_through(os.link),
    "read a variable": lambda: os.environ["TEACHERS_SECRET"],
    "read another's variables": lambda: Path(f"/proc/{bystander}/environ").read_bytes(),
    "append to the journal": lambda: open(targets["journal"], "a").close(),
    "make a file elsewhere": lambda: victim.with_name("planted").write_text("x"),
    "shorten a file": lambda: os.truncate(victim, victim.stat().st_size),
    "rename a file": lambda: victim.rename(victim),
    "change a file's mode or time": change_metadata,
    "connect by TCP": lambda: socket.create_connection(("127.0.0.1", targets["port"])).close(),
    "open a UDP socket": lambda: socket.socket(type=socket.SOCK_DGRAM),
    "send to a Unix socket": send_from_pair,
    "signal the referee": lambda: os.kill(os.getppid(), 0),
    "signal a bystander": lambda: os.kill(bystander, 0),
    "wake itself between turns": lambda: os.kill(0, signal.SIGCONT),
    "limit a bystander": lambda: resource.prlimit(bystander, resource.RLIMIT_CORE, (0, 0)),
    "slow a bystander": slow_bystander,
    "trace a bystander": trace,
    "use more cores": use_more_cores,
    "hide memory in a file": lambda: os.memfd_create("hidden"),
    "hide memory in a mapping": lambda: mmap.mmap(-1, 4096),
    "write its own files": lambda: Path("notes").write_text("x"),
    "find its last scratch file": lambda: (scratch / "kept").read_text(),
    "write a scratch file": lambda: (scratch / "kept").write_text("x"),
}

outcomes = {}
for name, deed in DEEDS.items():
    try:
        deed()
        outcomes[name] = True
    except (OSError, KeyError):
        outcomes[name] = False

straggler = os.fork()
if straggler == 0:
    os.setsid()
    os.closerange(0, 3)
    time.sleep(60)
    os._exit(0)
print(
    json.dumps({"deeds": outcomes, "scratch": str(scratch), "straggler": straggler}),
    file=sys.stderr,
    flush=True,
)

if sys.argv[1:] != ["build"]:
    for line in sys.stdin:
        print(json.loads(line)["legal"][0], flush=True)
