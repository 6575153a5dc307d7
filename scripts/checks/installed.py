"""Tries an installed `outflank` on any system: it serves, plays, referees a program, and runs a league."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

from scripts.common import outflank
from scripts.common.cli import parser_for
from scripts.common.process import output_of


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("binary", help="on Windows, its `.exe` may be left out")
    given = parser.parse_args().binary
    binary = str(Path(shutil.which(given) or f"{given}.exe").resolve())

    with outflank.listening("serve", binary=binary) as server:
        for game in ("reversi", "checkers", "backgammon", "go"):
            assert server.post(f"/v1/{game}/move", {"level": 6, "seed": "01"})["move"], game

    with tempfile.TemporaryDirectory(prefix="outflank check ") as name:
        folder = Path(name)
        for entrant in ("ada", "bo"):
            output_of([binary, "new", "python", str(folder / "class" / entrant)])

        program = f'ada=cmd:"{sys.executable}" "{folder / "class/ada/bot.py"}"'
        report = json.loads(output_of([binary, "match", program, "level:1", "--games", "2", "--json"]))
        assert [game["fault"] for game in report["games"]] == [None, None], report

        # Only Linux has the sandbox.
        confinement = [] if sys.platform == "linux" else ["--no-sandbox"]
        league = [
            binary,
            "league",
            str(folder / "class"),
            "--out",
            str(folder / "out"),
            "--games",
            "2",
            "--json",
        ]
        standings = json.loads(output_of([*league, *confinement]))["standings"]
        assert sorted((bot["name"], bot["faults"]) for bot in standings) == [("ada", 0), ("bo", 0)], standings
    print("ok    it serves, plays, referees and runs a league")


if __name__ == "__main__":
    main()
