"""Records each level's move and node count in the positions of tests/released/levels.txt.

Run it for a game whose engine you have changed on purpose. It refuses to change an answer of level 0.
"""

from scripts.common import outflank
from scripts.common.cli import parser_for
from scripts.common.levels import LEVELS_FILE, answers, read_position


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("games", nargs="+", metavar="GAME")
    options = parser.parse_args()

    # An empty line follows the opening comment, and each position's answers.
    comment, *blocks = LEVELS_FILE.read_text().strip().split("\n\n")
    positions = [read_position(block.splitlines()[0]) for block in blocks]
    if unknown := set(options.games) - {position.game for position in positions}:
        parser.error(f"the file has no position of {', '.join(sorted(unknown))}")

    with outflank.listening("serve", "--log", "off") as server:
        for index, position in enumerate(positions):
            if position.game not in options.games:
                continue
            lines = answers(server, position)
            if any(line.startswith("0 ") and line not in lines for line in blocks[index].splitlines()):
                raise SystemExit(f"Level 0 must never change, but it has in {position}")
            blocks[index] = "\n".join([str(position), *lines])

    LEVELS_FILE.write_text("\n\n".join([comment, *blocks]) + "\n")


if __name__ == "__main__":
    main()
