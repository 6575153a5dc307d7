"""Reads the positions of tests/released/levels.txt, and asks a server for each level's answer in them."""

import json
from typing import Any, NamedTuple

from scripts.common.outflank import ROOT, Server

LEVELS_FILE = ROOT / "tests/released/levels.txt"
LEVELS = range(11)


class Position(NamedTuple):
    game: str
    fields: dict[str, Any]

    def __str__(self) -> str:
        return f"position {self.game} {json.dumps(self.fields)}"


def read_position(line: str) -> Position:
    _, game, fields = line.split(" ", 2)
    return Position(game, json.loads(fields))


def read_positions() -> list[Position]:
    lines = LEVELS_FILE.read_text().splitlines()
    return [read_position(line) for line in lines if line.startswith("position ")]


def answers(server: Server, position: Position) -> list[str]:
    """Returns the lines that the file has under a position: one for each level, with the book off and on."""
    lines = []
    for book in ["off", "on"]:
        for level in LEVELS:
            request = position.fields | {"level": level, "book": book == "on"}
            reply = server.post(f"/v1/{position.game}/move", request)
            lines.append(f"{level} {book} {reply['nodes']} {reply['move']}")
    return lines
