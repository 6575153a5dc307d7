"""A bot for Outflank. It plays at random until you improve `choose_move`."""

import json
import random
import sys


def choose_move(board: str, side: str, legal: list[str], time_ms: int) -> str:
    """Returns one of the `legal` moves for `side`, "black" or "white", within `time_ms` milliseconds."""
    move = random.choice(legal)
    # Log to standard error. Standard output is for answers alone.
    print(f"{side} plays {move}, out of {len(legal)}", file=sys.stderr)
    return move


# The rest talks to the referee, which sends a line of JSON for each move and waits for a line in reply.


def main() -> None:
    for line in sys.stdin:
        request = json.loads(line)
        # A request with no moves tells of a game's end, and any reply will do.
        reply = {}
        if request.get("legal"):
            move = choose_move(request["board"], request["turn"], request["legal"], request["time_ms"])
            reply = {"move": move}
        print(json.dumps(reply), flush=True)


if __name__ == "__main__":
    main()
