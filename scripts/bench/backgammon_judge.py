"""Measures what Outflank's backgammon moves lose, as GNU Backgammon judges them at 2-ply.

    python3 -m scripts.bench.backgammon_judge --gnubg gnubg time_ms=100 level=7

GNU Backgammon plays itself at 2-ply, cubeless, and each unforced move of those games is put to every
player and to its own 0-ply. A move's loss is its 2-ply equity below the best that was looked at: the
judge's own candidates, and that move. With --away, the games are played and judged at that score of a match.
"""

import json
import os
import random
import shlex
import statistics
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

from scripts.common import outflank
from scripts.common.backgammon import START, Dice, Position
from scripts.common.cli import parser_for
from scripts.common.process import Lines, running

PLIES = 2
# The judge looks deeply at this many of its best 0-ply moves, if they are within this much equity.
FILTER_MOVES = 8
FILTER_EQUITY = 0.16
Z_95 = 1.96

# In a match, these are the points that the side on roll needs, and those that the other does.
Away = tuple[int, int] | None


def for_other_side(away: Away) -> Away:
    return away and (away[1], away[0])


class Judge:
    """The judge is GNU Backgammon. Its answers are kept in `cache`, so that a second run costs little."""

    def __init__(self, questions: IO[str], answers: Lines, cache: Path) -> None:
        self.questions = questions
        self.answers = answers
        self.known = dict(json.loads(line) for line in cache.open()) if cache.exists() else {}
        self.cache = cache.open("a")

    def ask(self, function: str, position: Position, *more: object) -> Any:
        """Calls a function of inside_gnubg.py."""
        print(json.dumps([function, *position, *more]), file=self.questions, flush=True)
        return json.loads(self.answers.read())

    def ask_cached(self, function: str, position: Position, *arguments: object) -> Any:
        key = json.dumps([function, *position, *arguments])
        if key not in self.known:
            self.known[key] = self.ask(function, position, *arguments)
            print(json.dumps([key, self.known[key]]), file=self.cache, flush=True)
        return self.known[key]

    def equity(self, reached: Position, away: Away, plies: int = PLIES) -> float:
        """Returns the equity of the side that has just moved, and that `away` names first."""
        return -float(self.ask_cached("equity", reached, plies, for_other_side(away)))

    def moves(self, position: Position, dice: Dice, away: Away) -> list[tuple[str, float]]:
        """Lists every move and its equity at 0-ply, best first."""
        moves = [move for move, _ in self.ask_cached("moves", position, dice)]
        valued = [(move, self.equity(position.after(move), away, plies=0)) for move in moves]
        return sorted(valued, key=lambda entry: -entry[1])

    def evaluations_a_second(self, positions: list[Position]) -> float:
        counts, seconds = zip(*(self.ask("speed", position) for position in positions), strict=True)
        return float(sum(counts) / sum(seconds))


@contextmanager
def gnubg(command: str, cache: Path) -> Iterator[Judge]:
    their_questions, questions = os.pipe()
    answers, their_answers = os.pipe()
    script = Path(__file__).with_name("inside_gnubg.py")

    with running(
        [*shlex.split(command), "--tty", "--quiet", "--no-rc", "--python", script],
        env={**os.environ, "QUESTIONS": str(their_questions), "ANSWERS": str(their_answers)},
        pass_fds=(their_questions, their_answers),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
    ):
        os.close(their_questions)
        os.close(their_answers)
        with os.fdopen(questions, "w") as writer:
            yield Judge(writer, Lines(os.fdopen(answers), "GNU Backgammon"), cache)


class Decision(NamedTuple):
    """A decision is an unforced move in one of the judge's games."""

    game: int
    position: Position
    dice: Dice
    away: Away
    zero_ply_move: str
    best_equity: float

    def loss(self, judge: Judge, move: str) -> float:
        return max(0.0, self.best_equity - judge.equity(self.position.after(move), self.away))

    def request(self) -> dict[str, Any]:
        request = self.position.request(self.dice)
        if self.away:
            length = max(self.away)
            request["match"] = {
                "length": length,
                "white": length - self.away[0],
                "black": length - self.away[1],
            }
        return request


def self_play(judge: Judge, rng: random.Random, game: int, away: Away) -> Iterator[Decision]:
    position = START
    # The opening roll is never a double.
    first, second = rng.sample(range(1, 7), 2)
    dice = (first, second)

    while not position.is_over():
        moves = judge.moves(position, dice, away)
        if len(moves) > 1:
            zero_ply_move, top_equity = moves[0]
            candidates = [
                move for move, equity in moves[:FILTER_MOVES] if equity >= top_equity - FILTER_EQUITY
            ]
            equities = {reached: judge.equity(reached, away) for reached in map(position.after, candidates)}
            best = max(equities, key=equities.__getitem__)
            yield Decision(game, position, dice, away, zero_ply_move, equities[best])
            position = best
        else:
            position = position.after(moves[0][0] if moves else "")
        dice = (rng.randint(1, 6), rng.randint(1, 6))
        away = for_other_side(away)


def with_interval(sample: list[Decision], values: list[float]) -> str:
    """Gives the mean and its 95% interval. Errors are clustered by game, since a game's moves are related."""
    mean = statistics.fmean(values)
    residuals = dict.fromkeys((decision.game for decision in sample), 0.0)
    for decision, value in zip(sample, values, strict=True):
        residuals[decision.game] += value - mean

    standard_error = statistics.stdev(residuals.values()) * len(residuals) ** 0.5 / len(values)
    return f"{mean:+.5f} ± {Z_95 * standard_error:.5f}"


def ask_outflank(server: outflank.Server, player: str, sample: list[Decision]) -> list[Any]:
    field, value = player.split("=")
    requests = (decision.request() | {field: int(value)} for decision in sample)
    return [server.post("/v1/backgammon/move", request) for request in requests]


def describe(judge: Judge, sample: list[Decision], replies: list[Any], baseline: list[float]) -> str:
    losses = [decision.loss(judge, reply["move"]) for decision, reply in zip(sample, replies, strict=True)]
    gaps = [ours - theirs for ours, theirs in zip(losses, baseline, strict=True)]
    times_ms = [reply["elapsed_ms"] for reply in replies]
    nodes = sum(reply["nodes"] for reply in replies)
    return (
        f"loss {with_interval(sample, losses)}, against 0-ply {with_interval(sample, gaps)};"
        f" {statistics.fmean(times_ms):.1f} ms a move, at most {max(times_ms):.1f};"
        f" {1000 * nodes / max(sum(times_ms), 1):,.0f} evaluations a second"
    )


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("players", nargs="*", help="each is time_ms=N or level=N")
    parser.add_argument("--gnubg", required=True, help="the command that starts GNU Backgammon")
    parser.add_argument(
        "--moves", type=int, default=2000, help="whole games are played until there are so many"
    )
    parser.add_argument("--away", type=int, nargs=2, help="the points that each side needs in a match")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cache", type=Path, default=Path(os.devnull), help="a file for the judge's answers")
    options = parser.parse_args()

    rng = random.Random(options.seed)
    with (
        gnubg(options.gnubg, options.cache) as judge,
        outflank.listening("serve", "--log", "off") as server,
    ):
        # An interval needs two games.
        sample: list[Decision] = []
        games = 0
        while len(sample) < options.moves or games < 2:
            sample += self_play(
                judge, rng, games, for_other_side(options.away) if games % 2 else options.away
            )
            games += 1
        print(f"{len(sample)} unforced moves from {games} games")

        baseline = [decision.loss(judge, decision.zero_ply_move) for decision in sample]
        speed = judge.evaluations_a_second([decision.position for decision in sample[::20]])
        print(
            f"GNU Backgammon at 0-ply: loss {with_interval(sample, baseline)}; {speed:,.0f} evaluations a second"
        )

        for player in options.players:
            replies = ask_outflank(server, player, sample)
            print(f"{player}: {describe(judge, sample, replies, baseline)}", flush=True)


if __name__ == "__main__":
    main()
