"""Times a league of starters that answer at once, or counts an honest program's faults beside unruly ones.

`speed` times each class's first league, one resubmission, and a run with nothing new. `fairness` plays 1,000 games
of programs that compute for half of their time, in a league that also has every unruly role.
"""

import itertools
import statistics
import tempfile
from collections import Counter
from pathlib import Path

from scripts.common.classroom import Classroom, faults_by_bot, source_of
from scripts.common.cli import parser_for
from scripts.common.unruly_entrant import ROLES

HONEST_ENTRANTS = 3


def speed(folder: Path, entrants: int, languages: list[str]) -> None:
    room = Classroom(folder)
    for number, language in zip(range(entrants), itertools.cycle(languages)):
        room.hand_in(f"student {number}", dict([source_of(language, str(number))]))
    first = room.run()
    room.hand_in("student 0", dict([source_of(languages[0], "again")]))
    again = room.run()
    unchanged = room.run()

    print(f"{entrants} entrants in {', '.join(languages)}")
    faults = sum(bot["faults"] for bot in first.report["standings"])
    playing = first.seconds - first.build_seconds
    print(
        f"  first league: {first.played} games in {playing:.1f} s, after {first.build_seconds:.1f} s of builds"
    )
    print(f"  {len(first.report['standings'])} ranked, with {faults} faults")
    print(f"  one resubmission: {again.played} games in {again.seconds:.1f} s, with its build")
    print(f"  unchanged: {unchanged.played} games in {unchanged.seconds:.2f} s", flush=True)


def fairness(folder: Path, games: int, time_ms: int) -> None:
    unruly = [role for role in ROLES if role != "honest"]
    honest = [f"honest {number}" for number in range(HONEST_ENTRANTS)]
    pairs = len(honest) * len(unruly) + len(honest) * (len(honest) - 1) // 2
    per_pair = 2 * -(-games // (2 * pairs))
    room = Classroom(folder, ("--games", str(per_pair), "--time-ms", str(time_ms)))
    for name in honest + unruly:
        room.hand_in_role(name, name.split()[0])
    report = room.run().report

    own = [game for game in report["games"] if game["black"] in honest or game["white"] in honest]
    moves = [
        move["ms"] for game in own for move in game["moves"] if game[move["side"]] in honest and move["ms"]
    ]
    faults = faults_by_bot(report)
    print(f"{len(report['games'])} games at {time_ms} ms a move, {len(own)} of them with an honest program")
    print(f"  honest: {sum(len(faults.get(name, [])) for name in honest)} faults in {len(moves)} moves")
    print(f"  their median is {statistics.median(moves):.1f} ms, and the longest {max(moves):.1f} ms")
    for role in unruly:
        print(f"  {role}: {dict(Counter(faults.get(role, [])))}")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("measure", choices=["speed", "fairness"])
    parser.add_argument("--entrants", type=int, nargs="+", default=[40], help="the size of each class")
    parser.add_argument("--languages", nargs="+", default=["python", "javascript", "java", "c"])
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--time-ms", type=int, default=40)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as folder:
        if options.measure == "fairness":
            fairness(Path(folder), options.games, options.time_ms)
        else:
            for entrants in options.entrants:
                speed(Path(folder, str(entrants)), entrants, options.languages)


if __name__ == "__main__":
    main()
