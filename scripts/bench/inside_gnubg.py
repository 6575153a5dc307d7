"""Runs inside GNU Backgammon, for backgammon_judge.py, and answers its questions a line at a time.

A question is a JSON list: a function's name, the two sides' checkers, and any further arguments.
Every answer is for cubeless play.
"""

import json
import os
import time
from collections.abc import Callable
from itertools import combinations_with_replacement
from typing import Any

import gnubg

SETTINGS = [
    "set display off",
    "set automatic game off",
    "set automatic roll off",
    "set player 0 human",
    "set player 1 human",
    "set jacoby off",
    "set cube use off",
    "set evaluation chequerplay evaluation plies 0",
    "set evaluation chequerplay evaluation cubeful off",
    "new game",
    "set turn 1",
]
MAX_MOVES = 5000

# A board has the side that waits, and then the side on roll.
Board = tuple[tuple[int, ...], tuple[int, ...]]


def cube_info(away: list[int] | None) -> Any:
    """Describes a money game, or a match in which the side on roll and the other need so many points."""
    if not away:
        return gnubg.cubeinfo()
    length = max(away)
    cube, centred, on_roll, crawford, standard_rules = 1, -1, 1, 0, 0
    return gnubg.cubeinfo(
        cube, centred, on_roll, length, (length - away[1], length - away[0]), crawford, standard_rules
    )


def equity(board: Board, plies: int, away: list[int] | None = None, prune: bool = True) -> float:
    """Returns the equity of the side on roll. In a match, a plain win counts 1 and a plain loss -1."""
    cubeful = 0
    deterministic = 1
    noise = 0.0
    context = gnubg.evalcontext(cubeful, plies, deterministic, int(prune), noise)
    return float(gnubg.evaluate(board, cube_info(away), context)[-1])


def moves(board: Board, dice: tuple[int, ...]) -> list[tuple[str, float]]:
    """Lists every move and its equity at 0-ply, best first."""
    gnubg.command(f"set board {gnubg.positionid(board)}")
    gnubg.command(f"set dice {dice[0]} {dice[1]}")
    return [(hint["move"], hint["equity"]) for hint in gnubg.hint(MAX_MOVES)["hint"]]


def speed(board: Board) -> tuple[int, float]:
    """Measures the positions that one unpruned ply evaluates, and the processor time that it takes."""
    gnubg.command("clear cache")
    started = time.process_time()
    equity(board, 1, prune=False)
    seconds = time.process_time() - started

    rolls = combinations_with_replacement(range(1, 7), 2)
    return sum(max(1, len(moves(board, dice))) for dice in rolls), seconds


FUNCTIONS: dict[str, Callable[..., Any]] = {"equity": equity, "moves": moves, "speed": speed}


def main() -> None:
    for setting in SETTINGS:
        gnubg.command(setting)

    # GNU Backgammon writes to standard output itself, so questions and answers use two inherited pipes.
    with open(int(os.environ["QUESTIONS"])) as questions, open(int(os.environ["ANSWERS"]), "w") as answers:
        for line in questions:
            name, mover, opponent, *more = json.loads(line)
            # Its boards have no place for the checkers that are borne off.
            board = (tuple(opponent[1:]), tuple(mover[1:]))
            print(json.dumps(FUNCTIONS[name](board, *more)), file=answers, flush=True)


main()
