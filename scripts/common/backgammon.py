"""Holds backgammon positions in one form, whether they come from Outflank, GNU Backgammon or open_spiel."""

import re
from typing import Any, NamedTuple

OFF = 0
BAR = 25
CHECKERS = 15

Dice = tuple[int, int]
# This counts one side's checkers on each place from OFF to BAR, as that side numbers them.
Checkers = tuple[int, ...]


class Position(NamedTuple):
    mover: Checkers
    opponent: Checkers

    @staticmethod
    def from_text(board: str, turn: str) -> "Position":
        """Reads Outflank's board text, in which White's checkers count up and Black's down."""
        counts = [int(count) for count in board.split(",")]
        white = with_borne_off([max(count, 0) for count in counts[1:]])
        black = with_borne_off([max(-count, 0) for count in reversed(counts[:-1])])
        return Position(white, black) if turn == "white" else Position(black, white)

    def text(self) -> str:
        """Writes Outflank's board text, with White as the mover and without the checkers borne off."""
        white = (0, *self.mover[1:])
        black = (0, *self.opponent[1:])
        return ",".join(str(white[place] - black[BAR - place]) for place in range(BAR + 1))

    def request(self, dice: Dice) -> dict[str, Any]:
        """Returns the fields that put this position and roll to the service."""
        return {"board": self.text(), "turn": "white", "dice": dice}

    def is_over(self) -> bool:
        return self.opponent[OFF] == CHECKERS

    def after(self, move: str) -> "Position":
        """Plays a legal move that names every point on which it hits. The other side is then to move."""
        mover = list(self.mover)
        opponent = list(self.opponent)
        numbered = move.replace("bar", str(BAR)).replace("off", str(OFF)).replace("*", "")

        # A part of a move looks like `24/18/15` or `8/5(2)`.
        for path, repeats in re.findall(r"([\d/]+)(?:\((\d)\))?", numbered):
            start, *landings = map(int, path.split("/"))
            moved = int(repeats or 1)
            mover[start] -= moved
            mover[landings[-1]] += moved

            for place in landings:
                hits_blot = place != OFF and opponent[BAR - place] == 1
                if hits_blot:
                    opponent[BAR - place] = 0
                    opponent[BAR] += 1
        return Position(tuple(opponent), tuple(mover))


def with_borne_off(in_play: list[int]) -> Checkers:
    """Completes the counts for places 1 to BAR with the checkers that are off the board."""
    return (CHECKERS - sum(in_play), *in_play)


START = Position.from_text("0,-2,0,0,0,0,5,0,3,0,0,0,-5,5,0,0,0,-3,0,-5,0,0,0,0,2,0", "white")
