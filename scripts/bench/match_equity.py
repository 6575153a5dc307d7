"""Compares the engine's match equity table with a published one, in GNU Backgammon's XML."""

import json
from pathlib import Path
from xml.etree import ElementTree

from scripts.common.cli import parser_for
from scripts.common.outflank import ROOT


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("table", type=Path, help="such as /usr/share/gnubg/met/Kazaross-XG2.xml")
    parser.add_argument("--away", type=int, default=11, help="the most points that a side needs")
    options = parser.parse_args()

    ours = json.loads((ROOT / "crates/engines/src/backgammon/match_equity.json").read_text())
    published = ElementTree.parse(options.table)

    def rows_of(table: str) -> list[list[float]]:
        return [[float(cell.text or "") for cell in row] for row in published.findall(f"{table}/row")]

    def compare(name: str, mine: list[float], theirs: list[float]) -> list[tuple[float, str]]:
        pairs = enumerate(zip(mine[: options.away], theirs, strict=False), 1)
        return [(100 * abs(a - b), name.format(away)) for away, (a, b) in pairs]

    gaps = compare(
        "{}-away after the Crawford game", ours["after_crawford"], rows_of("post-crawford-table")[0]
    )
    for index, row in enumerate(rows_of("pre-crawford-table")[: options.away]):
        gaps += compare(f"{index + 1}-away against {{}}-away", ours["until_crawford"][index], row)

    widest, place = max(gaps)
    mean = sum(gap for gap, _ in gaps) / len(gaps)
    print(f"{len(gaps)} scores differ by {mean:.2f} points on average, and most at {place}, by {widest:.2f}")


if __name__ == "__main__":
    main()
