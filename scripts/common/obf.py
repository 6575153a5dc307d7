"""Reads OBF, the format of Reversi test suites: `BOARD SIDE; MOVE:SCORE; ...`, with the best move first."""

from collections.abc import Iterable
from typing import NamedTuple


class Problem(NamedTuple):
    """A problem is a board with its side to move, and the score of perfect play."""

    position: str
    score: int


def read_problems(lines: Iterable[str]) -> list[Problem]:
    rows = [line.split(";") for line in lines if ";" in line]
    return [Problem(position, int(best.split(":")[1])) for position, best, *_ in rows]
