"""Talks with a running engine in the Go Text Protocol."""

import subprocess

from scripts.common.process import Lines


class Engine:
    def __init__(self, process: subprocess.Popen[str]) -> None:
        assert process.stdin and process.stdout
        self.commands = process.stdin
        self.replies = Lines(process.stdout, "The engine")

    def ask(self, command: str) -> list[str]:
        """Returns the words of the reply, which ends at an empty line."""
        print(command, file=self.commands, flush=True)
        words: list[str] = []
        while line := self.replies.read():
            words += line.split()

        if words[:1] != ["="]:
            raise SystemExit(f"The engine answered `{command}` with `{' '.join(words)}`.")
        return words[1:]
