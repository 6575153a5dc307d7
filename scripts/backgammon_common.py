"""What the backgammon scripts share: positions, and calls to a running Outflank."""

import http.client
import json
import re
from typing import Any, NamedTuple
from urllib.parse import urlsplit

BAR = 25
CHECKERS = 15


class Position(NamedTuple):
    """Each side's checkers as it numbers the places: 0 is off the board, and 25 the bar."""

    mover: tuple[int, ...]
    opponent: tuple[int, ...]

    @staticmethod
    def from_text(board: str, turn: str) -> "Position":
        counts = [int(count) for count in board.split(",")]
        white = team([max(count, 0) for count in counts[1:]])
        black = team([max(-count, 0) for count in reversed(counts[:-1])])
        return Position(white, black) if turn == "white" else Position(black, white)

    def text(self) -> str:
        """Outflank's board text, with White as the mover."""
        white, black = (0, *self.mover[1:]), (0, *self.opponent[1:])
        return ",".join(str(white[place] - black[BAR - place]) for place in range(BAR + 1))

    def is_over(self) -> bool:
        return self.opponent[0] == CHECKERS

    def after(self, move: str) -> "Position":
        """Plays a legal move that names every point on which it hits. The other side is then to move."""
        mover, opponent = list(self.mover), list(self.opponent)
        numbered = move.replace("bar", str(BAR)).replace("off", "0").replace("*", "")
        for path, repeats in re.findall(r"([\d/]+)(?:\((\d)\))?", numbered):
            places = [int(place) for place in path.split("/")]
            mover[places[0]] -= int(repeats or 1)
            mover[places[-1]] += int(repeats or 1)
            for place in places[1:]:
                if place > 0 and opponent[BAR - place] == 1:
                    opponent[BAR - place] = 0
                    opponent[BAR] += 1
        return Position(tuple(opponent), tuple(mover))


def team(on_board: list[int]) -> tuple[int, ...]:
    """Adds the checkers that are borne off to those on places 1 to 25."""
    return (CHECKERS - sum(on_board), *on_board)


START = Position.from_text("0,-2,0,0,0,0,5,0,3,0,0,0,-5,5,0,0,0,-3,0,-5,0,0,0,0,2,0", "white")


class Service:
    """The backgammon routes of `outflank serve`."""

    def __init__(self, url: str) -> None:
        self.connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)

    def ask(self, route: str, position: Position, dice: tuple[int, int], **more: Any) -> Any:
        body = {"board": position.text(), "turn": "white", "dice": dice, **more}
        self.connection.request("POST", f"/v1/backgammon/{route}", json.dumps(body).encode())
        response = self.connection.getresponse()
        reply = json.load(response)
        if response.status != 200:
            raise SystemExit(f"/{route} refused {body}: {reply['detail']}")
        return reply
