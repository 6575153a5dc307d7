"""Checks Outflank's backgammon rules against open_spiel's, in random games.

    pip install open_spiel
    python3 -m scripts.oracles.backgammon --games 1000

At every turn, both must reach the same set of positions, and Outflank must list each once. At the
end, both must give the same margin.
"""

import random
import re
from collections.abc import Iterator
from typing import Any

import pyspiel

from scripts.common import outflank
from scripts.common.backgammon import CHECKERS, START, Checkers, Dice, Position
from scripts.common.cli import parser_for

POINTS = 24


def checkers_of(state: Any, player: int) -> Checkers:
    # Player 0 moves up open_spiel's board, and player 1 down it.
    places = reversed(range(POINTS)) if player == 0 else range(POINTS)
    points = [state.board(player, place) for place in places]
    borne_off = int(re.findall(r"Scores, X: (\d+), O: (\d+)", str(state))[0][player])
    on_bar = CHECKERS - borne_off - sum(points)
    return (borne_off, *points, on_bar)


def children(state: Any) -> dict[str, Any]:
    """Returns the states after one action, each once."""
    return {str(child): child for child in map(state.child, state.legal_actions())}


def reachable(state: Any) -> dict[Position, Any]:
    """Returns the states after a whole turn. open_spiel plays a double in two halves."""
    mover = state.current_player()
    ends: dict[str, Any] = {}
    for key, child in children(state).items():
        ends |= children(child) if child.current_player() == mover else {key: child}
    return {Position(checkers_of(end, 1 - mover), checkers_of(end, mover)): end for end in ends.values()}


def roll(state: Any, rng: random.Random) -> Dice:
    actions, odds = zip(*state.chance_outcomes(), strict=True)
    state.apply_action(rng.choices(actions, odds)[0])
    first, second = re.findall(r"Dice: (\d)(\d)", str(state))[0]
    return int(first), int(second)


def compare_game(server: outflank.Server, rng: random.Random) -> Iterator[int]:
    """Plays one game, and yields the number of positions compared at each turn."""
    state = pyspiel.load_game("backgammon(scoring_type=full_scoring)").new_initial_state()
    position = START

    while not position.is_over():
        request = position.request(roll(state, rng))
        mover = state.current_player()

        theirs = reachable(state)
        legal = server.post("/v1/backgammon/state", request)["legal"]
        ours = {position.after(move): move for move in legal}
        if ours.keys() != theirs.keys() or len(ours) != len(legal):
            raise SystemExit(f"Outflank lists {legal} for {request}, but open_spiel differs")
        yield len(ours)

        position = rng.choice(sorted(ours))
        state = theirs[position]
        after = server.post("/v1/backgammon/play", request | {"move": ours[position]})
        if Position.from_text(after["board"], "black") != position:
            raise SystemExit(f"{ours[position]} for {request} gives {after['board']}")

        our_points = after["result"]["score"]["white"] if after["result"] else 0
        their_points = state.returns()[mover]
        if our_points != their_points:
            raise SystemExit(f"{after['board']} scores {our_points}, but open_spiel gives {their_points}")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    rng = random.Random(options.seed)
    with outflank.listening("serve", "--log", "off") as server:
        turns = [positions for _ in range(options.games) for positions in compare_game(server, rng)]
    print(f"{options.games} games, {len(turns)} turns and {sum(turns)} positions: all agree")


if __name__ == "__main__":
    main()
