"""Asks for a move in each solved position of an OBF file, and reports how far from perfect play it is.

Each line of the file gives every move's exact score. A strength is a field of `/move`, such as
time_ms=100, level=9 or nodes=590000. Searches use one thread and no book.
"""

import math
import statistics
from dataclasses import dataclass
from pathlib import Path

from scripts.common import outflank
from scripts.common.cli import parser_for


@dataclass(frozen=True)
class Solved:
    board: str
    scores: dict[str, int]


def read_positions(path: Path) -> list[Solved]:
    positions = []
    for line in path.read_text().splitlines():
        board, *moves = line.rstrip("; ").split(";")
        scored = (move.strip().lower().split(":") for move in moves)
        if moves:
            positions.append(Solved(board, {square: int(score) for square, score in scored}))
    return positions


def row(server: outflank.Server, positions: list[Solved], strength: str) -> str:
    field, amount = strength.split("=")
    losses = []
    score_errors = []
    nodes = []
    for position in positions:
        reply = server.post("/v1/reversi/move", {"board": position.board, field: int(amount), "book": False})
        best = max(position.scores.values())
        losses.append(best - position.scores[reply["move"]])
        score_errors.append(abs(best - reply["score"]))
        nodes.append(reply["nodes"])

    margin = 1.96 * statistics.stdev(losses) / math.sqrt(len(losses))
    cells = [
        strength,
        f"{statistics.mean(nodes):,.0f}",
        f"{losses.count(0) / len(losses):.1%}",
        f"{statistics.mean(losses):.2f} ± {margin:.2f}",
        f"{statistics.mean(score_errors):.2f}",
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("strengths", nargs="+")
    options = parser.parse_args()
    positions = read_positions(options.file)

    print("| Strength | Nodes | Best move | Discs lost a move | Score off by |")
    print("|---|---|---|---|---|")
    with outflank.listening("serve", "--search-threads", "1") as server:
        for strength in options.strengths:
            print(row(server, positions, strength), flush=True)


if __name__ == "__main__":
    main()
