#!/usr/bin/env python3
"""Checks Outflank's checkers rules against open_spiel's, in random games.

open_spiel plays the games. Outflank must list the same legal moves in every position, and reach the
same position after each move. The draw rules differ, and are not compared.

    pip install open_spiel
    scripts/checkers_oracle.py --outflank target/release/outflank --games 1000
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyspiel

# open_spiel's first player starts at the bottom, so its board is ours turned round.
PIECES = {"o": ("B", ""), "8": ("B", "K"), "+": ("W", ""), "*": ("W", "K")}


@dataclass(frozen=True)
class Case:
    """A game of one move in PDN, and the position and moves that open_spiel has after it."""

    pdn: str
    board: str
    legal: list[str]


def square(name: str) -> int:
    row, column = int(name[1]) - 1, ord("h") - ord(name[0])
    return 4 * row + column // 2 + 1


def fen(state: Any, turn: str) -> str:
    pieces = sorted(
        (square(file + line[0]), *PIECES[letter])
        for line in str(state).splitlines()[:8]
        for file, letter in zip("abcdefgh", line[1:], strict=True)
        if letter in PIECES
    )
    lists = (side + ",".join(f"{crown}{at}" for at, owner, crown in pieces if owner == side) for side in "WB")
    return ":".join([turn, *lists])


def whole_moves(state: Any, so_far: str = "") -> Iterator[tuple[str, Any]]:
    """Each legal move with the state after it. open_spiel makes a long jump one hop at a time."""
    for action in state.legal_actions():
        hop, after = state.action_to_string(action), state.child(action)
        is_jump = abs(int(hop[1]) - int(hop[3])) == 2
        text = f"{so_far or square(hop[:2])}{'x' if is_jump else '-'}{square(hop[2:])}"
        if after.current_player() == state.current_player():
            yield from whole_moves(after, text)
        else:
            yield text, after


def random_game(rng: random.Random) -> Iterator[Case]:
    state = pyspiel.load_game("checkers").new_initial_state()
    turn, moves = "B", dict(whole_moves(state))
    board = fen(state, turn)
    yield Case('[Event "start"] *', board, sorted(moves))
    while moves:
        chosen = rng.choice(sorted(moves))
        pdn = f'[FEN "{board}"] {chosen} *'
        state, turn = moves[chosen], "W" if turn == "B" else "B"
        if state.is_terminal() and not any(state.returns()):
            return
        board, moves = fen(state, turn), dict(whole_moves(state))
        yield Case(pdn, board, sorted(moves))


def replay(outflank: str, cases: list[Case]) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cases.pdn")
        path.write_text("\n".join(case.pdn for case in cases))
        command = [outflank, "replay", str(path), "--game", "checkers", "--json"]
        output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False).stdout
    return [json.loads(line) for line in output.splitlines()]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--outflank", default="outflank", help="the outflank binary")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    rng = random.Random(options.seed)
    cases = [case for _ in range(options.games) for case in random_game(rng)]
    states = replay(options.outflank, cases)
    if len(states) != len(cases):
        sys.exit(f"{options.outflank} answered for {len(states)} of {len(cases)} positions")
    differences = 0
    for case, state in zip(cases, states, strict=True):
        if (state.get("board"), sorted(state.get("legal") or [])) != (case.board, case.legal):
            differences += 1
            print(f"{case.pdn}\n  open_spiel: {case.board} {case.legal}\n  outflank: {state}")
    print(f"{options.games} games, {len(cases)} positions, {differences} differences")
    return 1 if differences else 0


if __name__ == "__main__":
    sys.exit(main())
