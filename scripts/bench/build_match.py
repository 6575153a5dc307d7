"""Plays this build against another one of Outflank. Both are served alike, and search on one thread."""

from scripts.common import outflank
from scripts.common.cli import add_match_options, match_flags, parser_for

# The clock is so long that no bot loses on time, even on a busy machine.
CLOCK_MS = 60_000


def main() -> None:
    parser = parser_for(__doc__)
    add_match_options(parser)
    parser.add_argument("other", help="the other build's binary")
    parser.add_argument("--time-ms", type=int, required=True, help="each side's time for a move")
    parser.add_argument("--games", default="400")
    options = parser.parse_args()

    serve = ["serve", "--search-threads", "1"]
    path = f"/bot/{options.game}?time_ms={options.time_ms}"
    flags = ["--games", options.games, "--time-ms", str(CLOCK_MS), *match_flags(options)]
    with outflank.listening(*serve) as this, outflank.listening(*serve, binary=options.other) as other:
        report = outflank.match(f"this={this.url}{path}", f"other={other.url}{path}", *flags)

    print(outflank.describe(report["pairs"][0]))
    for bot in report["standings"]:
        print(f"{bot['name']}: {bot['faults']} faults")


if __name__ == "__main__":
    main()
