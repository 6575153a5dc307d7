"""Checks Outflank's legal moves and captures against a GTP engine, in random games of Go.

    python3 -m scripts.oracles.go --games 1000 -- gnugo --mode gtp

The engine must know GNU Go's `all_legal`, `list_stones` and `captures`. It makes the games, and
every position of each is then compared. It exits with 1 at the first difference.
"""

import random
from collections.abc import Iterator
from typing import NamedTuple

from scripts.common import outflank
from scripts.common.cli import parser_for
from scripts.common.gtp import Engine
from scripts.common.process import running

COLUMNS = "ABCDEFGHJKLMNOPQRST"
SIDES = ("black", "white")
PASS_CHANCE = 0.02
# Each hundred games are played on these sizes of board.
SIZES = [9] * 98 + [13, 19]


class Position(NamedTuple):
    """Both programs must agree on this. Stones and captures are Black's, then White's."""

    legal: set[str]
    stones: list[set[str]]
    captures: list[int]


def position_of(peer: Engine, turn: str) -> Position:
    return Position(
        legal=set(peer.ask(f"all_legal {turn}")),
        stones=[set(peer.ask(f"list_stones {side}")) for side in SIDES],
        captures=[int(peer.ask(f"captures {side}")[0]) for side in SIDES],
    )


def random_game(peer: Engine, size: int, rng: random.Random) -> Iterator[tuple[list[str], Position]]:
    """Gives each position of a game, with the moves that led to it. Eyes get filled, so captures abound."""
    peer.ask(f"boardsize {size}")
    peer.ask("clear_board")

    moves: list[str] = []
    while len(moves) < 3 * size * size // 2:
        turn = SIDES[len(moves) % 2]
        position = position_of(peer, turn)
        yield moves, position

        passes = not position.legal or rng.random() < PASS_CHANCE
        if passes and moves[-1:] == ["pass"]:
            return
        moves.append("pass" if passes else rng.choice(sorted(position.legal)))
        peer.ask(f"play {turn} {moves[-1]}")


def outflank_position(server: outflank.Server, size: int, moves: list[str]) -> Position:
    state = server.post("/v1/go/state", {"size": size, "ko": "simple", "transcript": " ".join(moves)})
    points = [f"{column}{row}" for row in range(size, 0, -1) for column in COLUMNS[:size]]
    board = list(zip(points, state["board"], strict=True))
    return Position(
        legal=set(state["legal"]) - {"pass"},
        stones=[{point for point, content in board if content == stone} for stone in "XO"],
        captures=[state["counts"][side] for side in SIDES],
    )


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("command", nargs="+", help="the engine's command line")
    options = parser.parse_args()

    rng = random.Random(options.seed)
    positions = 0
    captured = 0
    with outflank.listening("serve", "--log", "off") as server, running(options.command) as process:
        peer = Engine(process)
        for game in range(options.games):
            size = SIZES[game % len(SIZES)]
            for moves, theirs in random_game(peer, size, rng):
                ours = outflank_position(server, size, moves)
                if ours != theirs:
                    place = f"On {size}x{size} after {' '.join(moves)}"
                    raise SystemExit(f"{place}:\nOutflank {ours}\nthe engine {theirs}")
                positions += 1
            captured += sum(theirs.captures)
    print(f"{options.games} games agree: {positions} positions, {captured} stones captured")


if __name__ == "__main__":
    main()
