"""Checks Outflank's backgammon rules against open_spiel's, over random games.

    pip install open_spiel
    python3 scripts/backgammon_oracle.py --url http://127.0.0.1:8080 --games 1000

At every turn, both must reach the same set of positions, and Outflank must list each once. At the
end, both must give the same margin.
"""

import argparse
import random
import re
from typing import Any

import pyspiel
from backgammon_common import CHECKERS, START, Position, Service

POINTS = 24


def position_of(state: Any, mover: int) -> Position:
    def team(player: int) -> tuple[int, ...]:
        # Player 0 moves up open_spiel's board, and player 1 down it.
        places = reversed(range(POINTS)) if player == 0 else range(POINTS)
        points = [state.board(player, place) for place in places]
        return (off[player], *points, CHECKERS - off[player] - sum(points))

    off = [int(count) for count in re.findall(r"Scores, X: (\d+), O: (\d+)", str(state))[0]]
    return Position(team(mover), team(1 - mover))


def reachable(state: Any) -> dict[Position, Any]:
    """The states after a whole turn. open_spiel plays a double in two halves."""
    mover = state.current_player()
    found: dict[str, Any] = {}
    halves: dict[str, Any] = {}
    for child in map(state.child, state.legal_actions()):
        (halves if child.current_player() == mover else found)[str(child)] = child
    for half in halves.values():
        found.update((str(child), child) for child in map(half.child, half.legal_actions()))
    return {position_of(child, 1 - mover): child for child in found.values()}


def play_game(service: Service, rng: random.Random) -> tuple[int, int]:
    """Returns the turns and the positions that were compared."""
    state = pyspiel.load_game("backgammon(scoring_type=full_scoring)").new_initial_state()
    position, turns, compared = START, 0, 0
    while True:
        actions, odds = zip(*state.chance_outcomes(), strict=True)
        state.apply_action(rng.choices(actions, odds)[0])
        first, second = map(int, re.findall(r"Dice: (\d)(\d)", str(state))[0])
        dice, mover, theirs = (first, second), state.current_player(), reachable(state)
        legal = service.ask("state", position, dice)["legal"]
        ours = {position.after(move): move for move in legal}
        if ours.keys() != theirs.keys() or len(ours) != len(legal):
            raise SystemExit(f"White has {legal} with {dice} on {position.text()}, but open_spiel differs")
        turns, compared = turns + 1, compared + len(ours)

        chosen = rng.choice(sorted(ours))
        after = service.ask("play", position, dice, move=ours[chosen])
        if Position.from_text(after["board"], "black") != chosen:
            raise SystemExit(f"{ours[chosen]} on {position.text()} gives {after['board']}")
        position, state = chosen, theirs[chosen]
        points = after["result"]["score"]["white"] if after["result"] else 0
        if points != state.returns()[mover]:
            raise SystemExit(
                f"{after['board']} scores {points}, but open_spiel gives {state.returns()[mover]}"
            )
        if points:
            return turns, compared


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--url", default="http://127.0.0.1:8080", help="a running `outflank serve`")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    service, rng = Service(options.url), random.Random(options.seed)
    turns, positions = map(sum, zip(*(play_game(service, rng) for _ in range(options.games)), strict=True))
    print(f"{options.games} games, {turns} turns and {positions} positions: all agree")


if __name__ == "__main__":
    main()
