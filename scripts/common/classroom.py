"""Makes up a class's submissions from the starters, and runs its league."""

import csv
import json
import shutil
import subprocess
import tempfile
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from scripts.common import unruly_entrant
from scripts.common.outflank import OUTFLANK
from scripts.common.process import LONG_SECONDS, output_of


@cache
def starter(language: str) -> tuple[str, str]:
    """Returns the name and the text of a language's starter."""
    with tempfile.TemporaryDirectory() as folder:
        output_of([OUTFLANK, "new", language, Path(folder, "bot")])
        [source] = [path for path in Path(folder, "bot").iterdir() if path.stem.lower() == "bot"]
        return source.name, source.read_text()


def source_of(language: str, remark: str) -> tuple[str, str]:
    """Returns a starter that a comment makes a version of its own."""
    name, text = starter(language)
    return name, f"{text}{'#' if language == 'python' else '//'} {remark}\n"


@dataclass(frozen=True)
class Run:
    report: Any
    seconds: float
    # This part of the time came before the checks, and went mostly on builds.
    build_seconds: float

    @property
    def played(self) -> int:
        return int(len(self.report["games"]) - self.report["stored_games"])


@dataclass(frozen=True)
class Classroom:
    folder: Path
    flags: tuple[str, ...] = ()

    @property
    def submissions(self) -> Path:
        return self.folder / "submissions"

    @property
    def out(self) -> Path:
        return self.folder / "league"

    @property
    def command(self) -> list[str | Path]:
        return [OUTFLANK, "league", self.submissions, "--out", self.out, "--json", *self.flags]

    def hand_in(self, entry: str, files: dict[str, str]) -> None:
        """Makes a folder of these files the submission that is called `entry`."""
        shutil.rmtree(self.submissions / entry, ignore_errors=True)
        (self.submissions / entry).mkdir(parents=True)
        for name, text in files.items():
            (self.submissions / entry / name).write_text(text)

    def hand_in_role(self, entry: str, role: str) -> None:
        source = Path(unruly_entrant.__file__).read_text()
        self.hand_in(entry, {"bot.py": source, "bot.toml": f'run = "python3 bot.py {role}"'})

    def run(self) -> Run:
        """Runs the league to its end. It must succeed."""
        began = time.monotonic()
        build_seconds = 0.0
        errors = []
        with tempfile.TemporaryFile() as output:
            with subprocess.Popen(self.command, stdout=output, stderr=subprocess.PIPE, text=True) as league:
                for line in league.stderr or []:
                    errors.append(line)
                    if line.startswith("Checking"):
                        build_seconds = time.monotonic() - began
                if league.wait(LONG_SECONDS) != 0:
                    raise SystemExit("".join(errors))
            seconds = time.monotonic() - began
            output.seek(0)
            return Run(json.load(output), seconds, build_seconds)

    def grades(self) -> dict[str, dict[str, str]]:
        with (self.out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
            return {row["name"]: row for row in csv.DictReader(file)}


def faults_by_bot(report: Any) -> dict[str, list[str]]:
    """Lists each bot's faults, each as the limit that it went over, or else as its code."""
    faults: dict[str, list[str]] = {}
    for game in report["games"]:
        if fault := game["fault"]:
            faults.setdefault(game[fault["side"]], []).append(fault.get("limit", fault["code"]))
    return faults
