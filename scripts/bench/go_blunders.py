"""Plants three blunders in a 19x19 game of the engine's own, and shows what reviews call a mistake.

A blunder is a stone on the first line, as far from the last move as can be. The game is reviewed in four
mirror images, each of which gives the search other random numbers and the network another view.
"""

from scripts.common import outflank
from scripts.common.cli import parser_for

COLUMNS = "ABCDEFGHJKLMNOPQRST"
LAST = len(COLUMNS) - 1
BLUNDER_PLIES = (30, 71, 110)
PLIES = 200


def coordinates(point: str) -> tuple[int, int]:
    return COLUMNS.index(point[0]), int(point[1:]) - 1


def mirrored(move: str, across: bool, up: bool) -> str:
    if move == "pass":
        return move
    column, row = coordinates(move)
    return f"{COLUMNS[LAST - column if across else column]}{(LAST - row if up else row) + 1}"


def blunder(legal: list[str], last_move: str) -> str:
    def distance(point: str) -> int:
        return sum(abs(a - b) for a, b in zip(coordinates(point), coordinates(last_move), strict=True))

    return max((move for move in legal if move != "pass" and {0, LAST} & {*coordinates(move)}), key=distance)


def play(server: outflank.Server, level: int, seed: str) -> list[str]:
    moves: list[str] = []
    while len(moves) < PLIES:
        game = {"transcript": " ".join(moves), "seed": seed}
        if len(moves) in BLUNDER_PLIES:
            moves.append(blunder(server.post("/v1/go/state", game)["legal"], moves[-1]))
        else:
            moves.append(server.post("/v1/go/move", game | {"level": level})["move"])
    return moves


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--level", type=int, default=8, help="of the players")
    parser.add_argument("--time-ms", type=int, default=20_000, help="of each review")
    parser.add_argument("--seed", default="01")
    options = parser.parse_args()

    with outflank.listening("serve", "--search-threads", "1") as server:
        moves = play(server, options.level, options.seed)
        for across, up in [(False, False), (True, False), (False, True), (True, True)]:
            transcript = " ".join(mirrored(move, across, up) for move in moves)
            review = server.post("/v1/go/review", {"transcript": transcript, "time_ms": options.time_ms})
            mistakes = {move["ply"] for move in review["moves"] if move["mistake"]}
            found = mistakes.intersection(BLUNDER_PLIES)
            print(f"{len(found)} of the 3 found; other mistakes: {sorted(mistakes - found)}", flush=True)


if __name__ == "__main__":
    main()
