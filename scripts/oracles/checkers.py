"""Checks Outflank's checkers rules against open_spiel's, in random games.

    pip install open_spiel
    python3 -m scripts.oracles.checkers --games 1000

open_spiel plays the games. Outflank must list the same legal moves in every position, and reach the
same position after each move. The draw rules differ, and are not compared.
"""

import random
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

import pyspiel

from scripts.common import outflank
from scripts.common.cli import parser_for

# This maps open_spiel's letter for each piece to that piece's side and crown in FEN.
PIECES = {"o": ("B", ""), "8": ("B", "K"), "+": ("W", ""), "*": ("W", "K")}


class Case(NamedTuple):
    """A case is a game of one move in PDN, with the position and moves that open_spiel has after it."""

    pdn: str
    board: str
    legal: list[str]


def square_number(name: str) -> int:
    """open_spiel's first player starts at the bottom, so its board is ours turned round."""
    row = int(name[1]) - 1
    column = ord("h") - ord(name[0])
    return 4 * row + column // 2 + 1


def fen(state: Any, turn: str) -> str:
    # Each of the first eight lines is a rank's digit and then its squares.
    pieces = sorted(
        (square_number(file + line[0]), *PIECES[letter])
        for line in str(state).splitlines()[:8]
        for file, letter in zip("abcdefgh", line[1:], strict=True)
        if letter in PIECES
    )

    def listed(side: str) -> str:
        return side + ",".join(f"{crown}{square}" for square, owner, crown in pieces if owner == side)

    return f"{turn}:{listed('W')}:{listed('B')}"


def whole_moves(state: Any, so_far: str = "") -> Iterator[tuple[str, Any]]:
    """Gives each legal move with the state after it. open_spiel makes a long jump one hop at a time."""
    for action in state.legal_actions():
        hop = state.action_to_string(action)
        start, end = hop[:2], hop[2:]
        is_jump = abs(int(start[1]) - int(end[1])) == 2
        text = f"{so_far or square_number(start)}{'x' if is_jump else '-'}{square_number(end)}"

        after = state.child(action)
        if after.current_player() == state.current_player():
            yield from whole_moves(after, text)
        else:
            yield text, after


def random_game(rng: random.Random) -> Iterator[Case]:
    state = pyspiel.load_game("checkers").new_initial_state()
    turn = "B"
    pdn = '[Event "start"] *'

    while True:
        board = fen(state, turn)
        moves = dict(whole_moves(state))
        yield Case(pdn, board, sorted(moves))
        if not moves:
            return

        chosen = rng.choice(sorted(moves))
        pdn = f'[FEN "{board}"] {chosen} *'
        state = moves[chosen]
        turn = "W" if turn == "B" else "B"

        is_drawn = state.is_terminal() and not any(state.returns())
        if is_drawn:
            return


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    rng = random.Random(options.seed)
    cases = [case for _ in range(options.games) for case in random_game(rng)]
    pdn = "\n".join(case.pdn for case in cases)
    states = outflank.json_lines("replay", "--game", "checkers", "-", stdin=pdn)
    if len(states) != len(cases):
        raise SystemExit(f"Outflank answered for {len(states)} of {len(cases)} positions")

    differences = 0
    for case, state in zip(cases, states, strict=True):
        if state.get("board") != case.board or sorted(state.get("legal") or []) != case.legal:
            differences += 1
            print(f"{case.pdn}\n  open_spiel: {case.board} {case.legal}\n  outflank: {state}")
    print(f"{options.games} games, {len(cases)} positions, {differences} differences")
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
