"""Measures what Outflank's backgammon moves lose, as GNU Backgammon judges them at 2-ply.

    python3 scripts/backgammon_judge.py --gnubg gnubg --url http://127.0.0.1:8080 time_ms=100 level=7

GNU Backgammon plays itself at 2-ply, cubeless, and each unforced move of those games is put to every
player and to its own 0-ply. A move's loss is its 2-ply equity below the best that was looked at: the
judge's own candidates, and that move.
"""

import argparse
import json
import os
import random
import shlex
import statistics
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from backgammon_common import START, Position, Service

PLIES = 2
# The judge looks deeply at its best moves at 0-ply: so many, and no further behind than this.
CANDIDATES = 8
MARGIN = 0.16


class Judge:
    """GNU Backgammon. Its answers are kept in `cache`, so that a second run costs little."""

    def __init__(self, command: str, cache: Path) -> None:
        self.known = dict(json.loads(line) for line in cache.open()) if cache.exists() else {}
        self.cache = cache.open("a")
        (their_questions, questions), (answers, their_answers) = os.pipe(), os.pipe()
        self.process = subprocess.Popen(
            [*shlex.split(command), "-t", "-q", "-r", "-p", Path(__file__).with_name("backgammon_gnubg.py")],
            env={**os.environ, "QUESTIONS": str(their_questions), "ANSWERS": str(their_answers)},
            pass_fds=(their_questions, their_answers),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
        )
        os.close(their_questions)
        os.close(their_answers)
        self.questions, self.answers = os.fdopen(questions, "w"), os.fdopen(answers)

    def ask(self, function: str, position: Position, *more: object) -> Any:
        print(json.dumps([function, *position, *more]), file=self.questions, flush=True)
        answer = self.answers.readline()
        if not answer:
            raise SystemExit(f"GNU Backgammon stopped, with White to move on {position.text()}")
        return json.loads(answer)

    def recall(self, function: str, position: Position, argument: object) -> Any:
        key = json.dumps([function, *position, argument])
        if key not in self.known:
            self.known[key] = self.ask(function, position, argument)
            print(json.dumps([key, self.known[key]]), file=self.cache, flush=True)
        return self.known[key]

    def equity(self, reached: Position) -> float:
        """For the side that has just moved."""
        return -float(self.recall("equity", reached, PLIES))

    def evaluations_a_second(self, positions: list[Position]) -> float:
        counts, seconds = zip(*(self.ask("speed", position) for position in positions), strict=True)
        return float(sum(counts) / sum(seconds))

    def close(self) -> None:
        self.questions.close()
        self.process.wait()


class Decision(NamedTuple):
    game: int
    position: Position
    dice: tuple[int, int]
    zero_ply_move: str
    best_equity: float


def decisions(judge: Judge, rng: random.Random, game: int) -> Iterator[Decision]:
    """Plays one game, and yields its unforced moves."""
    position = START
    first, second = rng.sample(range(1, 7), 2)
    while not position.is_over():
        dice = (first, second)
        moves = judge.recall("moves", position, dice)
        close = [
            position.after(move) for move, equity in moves[:CANDIDATES] if equity >= moves[0][1] - MARGIN
        ]
        if len(moves) > 1:
            best = max(close, key=judge.equity)
            yield Decision(game, position, dice, moves[0][0], judge.equity(best))
            position = best
        else:
            position = close[0] if close else position.after("")
        first, second = rng.randint(1, 6), rng.randint(1, 6)


def losses(judge: Judge, sample: list[Decision], choose: Callable[[Decision], str]) -> list[float]:
    return [max(0.0, case.best_equity - judge.equity(case.position.after(choose(case)))) for case in sample]


def with_interval(sample: list[Decision], values: list[float]) -> str:
    """The mean and its 95% interval, which counts by game, since one game's moves are related."""
    mean = statistics.fmean(values)
    excess = dict.fromkeys((case.game for case in sample), 0.0)
    for case, value in zip(sample, values, strict=True):
        excess[case.game] += value - mean
    error = statistics.stdev(excess.values()) * len(excess) ** 0.5 / len(values)
    return f"{mean:+.5f} ± {1.96 * error:.5f}"


def report(judge: Judge, sample: list[Decision], baseline: list[float], url: str, player: str) -> None:
    service, (field, value) = Service(url), player.split("=")
    replies = {case: service.ask("move", case.position, case.dice, **{field: int(value)}) for case in sample}
    lost = losses(judge, sample, lambda case: str(replies[case]["move"]))
    gaps = [ours - theirs for ours, theirs in zip(lost, baseline, strict=True)]
    times = [reply["elapsed_ms"] for reply in replies.values()]
    nodes = sum(reply["nodes"] for reply in replies.values())
    print(
        f"{player}: loss {with_interval(sample, lost)}, against 0-ply {with_interval(sample, gaps)};"
        f" {statistics.fmean(times):.1f} ms a move, at most {max(times):.1f};"
        f" {1000 * nodes / max(sum(times), 1):,.0f} evaluations a second",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("players", nargs="*", help="each is time_ms=N or level=N")
    parser.add_argument("--gnubg", required=True, help="the command that starts GNU Backgammon")
    parser.add_argument("--url", default="http://127.0.0.1:8080", help="a running `outflank serve`")
    parser.add_argument(
        "--moves", type=int, default=2000, help="whole games are played until there are so many"
    )
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--cache", type=Path, default=Path(os.devnull), help="a file for the judge's answers")
    options = parser.parse_args()

    judge, rng = Judge(options.gnubg, options.cache), random.Random(options.seed)
    sample: list[Decision] = []
    games = 0
    while len(sample) < options.moves or games < 2:
        sample += decisions(judge, rng, games)
        games += 1
    baseline = losses(judge, sample, lambda case: case.zero_ply_move)
    print(f"{len(sample)} unforced moves from {games} games")
    speed = judge.evaluations_a_second([case.position for case in sample[::20]])
    print(
        f"GNU Backgammon at 0-ply: loss {with_interval(sample, baseline)}; {speed:,.0f} evaluations a second"
    )
    for player in options.players:
        report(judge, sample, baseline, options.url, player)
    judge.close()


if __name__ == "__main__":
    main()
