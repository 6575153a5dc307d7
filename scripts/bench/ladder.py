"""Plays each level against the one below, and prints the steps as a Markdown table."""

from scripts.common import outflank
from scripts.common.cli import add_match_options, match_flags, parser_for


def step_row(level: int, games: int, flags: list[str]) -> str:
    report = outflank.match(f"upper=level:{level}", f"level:{level - 1}", "--games", str(games), *flags)
    pair = report["pairs"][0]
    upper = next(bot for bot in report["standings"] if bot["name"] == "upper")

    elo = f"{pair['elo']:.0f} ({pair['elo_low']:.0f} to {pair['elo_high']:.0f})"
    return f"| {level} | {games} | {outflank.score_of(pair):.0%} | {elo} | {upper['p99_ms']:.1f} ms |"


def main() -> None:
    parser = parser_for(__doc__)
    add_match_options(parser)
    parser.add_argument("games", type=int, nargs="+", help="for level 1, 2 and so on: how many games, or 0")
    options = parser.parse_args()

    print("| Level | Games | Score | Elo above the level below | 99% of moves within |")
    print("|---|---|---|---|---|")
    for level, games in enumerate(options.games, 1):
        if games > 0:
            print(step_row(level, games, match_flags(options)), flush=True)


if __name__ == "__main__":
    main()
