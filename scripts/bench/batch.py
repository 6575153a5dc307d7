"""Times 1,000 level-3 moves of Reversi in one batch, and then as single calls on one connection."""

from scripts.common import outflank
from scripts.common.cli import parser_for

POSITIONS = 1000


def positions() -> list[dict[str, str]]:
    """Takes positions from every part of some games."""
    games = outflank.match("level:1", "level:2", "--games", "24", "--seed", "01")["games"]
    transcripts = [game["transcript"] for game in games]
    prefixes = [text[:length] for text in transcripts for length in range(2, len(text), 2)]
    return [{"transcript": prefix} for prefix in prefixes[:POSITIONS]]


def main() -> None:
    parser_for(__doc__).parse_args()
    asked = positions()
    with outflank.listening("serve") as server:
        for _ in range(3):
            each, singles = server.timed_posts("/v1/reversi/move", [one | {"level": 3} for one in asked])
            [together], [batch] = server.timed_posts("/v1/reversi/batch", [{"positions": asked, "level": 3}])
            singly = sum(each)

            for single, result in zip(singles, batch["results"], strict=True):
                if any(single[field] != value for field, value in result.items() if field != "elapsed_ms"):
                    raise SystemExit(f"The batch has {result}, unlike the single call")
            print(f"Equal: {singly:.3f} s singly, and {singly / together:.1f} times as fast in a batch")


if __name__ == "__main__":
    main()
