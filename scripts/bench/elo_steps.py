"""Plays `elo:N` against `elo:N-200` up a game's rating scale, and prints the steps as a Markdown table."""

from scripts.common import outflank
from scripts.common.cli import add_match_options, match_flags, parser_for

STEP = 200


def step_row(upper: int, games: int, flags: list[str]) -> str:
    lower = upper - STEP
    pair = outflank.match(f"elo:{upper}", f"elo:{lower}", "--games", str(games), *flags)["pairs"][0]

    elo = f"{pair['elo']:.0f} ({pair['elo_low']:.0f} to {pair['elo_high']:.0f})"
    return f"| {lower} to {upper} | {games} | {outflank.score_of(pair):.0%} | {elo} |"


def main() -> None:
    parser = parser_for(__doc__)
    add_match_options(parser)
    parser.add_argument("--games", type=int, default=400, help="in each step")
    parser.add_argument("--lowest", type=int, default=0, help="the rating at which to begin")
    parser.add_argument("highest", type=int, help="the rating at which to stop")
    options = parser.parse_args()

    print("| Step | Games | Score | Elo |")
    print("|---|---|---|---|")
    for upper in range(options.lowest + STEP, options.highest + 1, STEP):
        print(step_row(upper, options.games, match_flags(options)), flush=True)


if __name__ == "__main__":
    main()
