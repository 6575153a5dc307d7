"""Plays `outflank engine` against GNU Go, and counts every stone as alive, as the server CGOS does.

    python3 -m scripts.bench.go_cleanup -- gnugo --mode gtp --chinese-rules --capture-all-dead --never-resign

A game is led if it is won once the stones that GNU Go calls dead are removed. Each such game should be won as
the board stands, too.
"""

from scripts.common import outflank
from scripts.common.cli import parser_for
from scripts.common.gtp import Engine
from scripts.common.process import running

COLUMNS = "ABCDEFGHJKLMNOPQRST"
KOMI = 7.5
SIDES = ("black", "white")

Point = tuple[int, int]


def play(engines: dict[str, Engine], size: int) -> None:
    for engine in engines.values():
        for command in (f"boardsize {size}", "clear_board", f"komi {KOMI}"):
            engine.ask(command)

    passes = 0
    turn, other = SIDES
    while passes < len(SIDES):
        [vertex] = engines[turn].ask(f"genmove {turn}")
        engines[other].ask(f"play {turn} {vertex}")
        passes = passes + 1 if vertex.lower() == "pass" else 0
        turn, other = other, turn


def points(vertices: list[str]) -> set[Point]:
    return {(COLUMNS.index(vertex[0]), int(vertex[1:]) - 1) for vertex in vertices}


def blacks_lead(black: set[Point], white: set[Point], size: int) -> float:
    """Counts by Tromp and Taylor's rules: a side has its stones, and the empty points that reach only those."""
    empty = {(column, row) for column in range(size) for row in range(size)} - black - white

    def reach(stones: set[Point]) -> set[Point]:
        reached = border = stones
        while border:
            beside = {(x + dx, y + dy) for x, y in border for dx, dy in ((0, 1), (1, 0), (0, -1), (-1, 0))}
            border = beside & empty - reached
            reached = reached | border
        return reached

    # A point that both sides reach cancels out.
    return len(reach(black)) - len(reach(white)) - KOMI


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--size", type=int, default=9)
    parser.add_argument("--time-ms", default="100")
    parser.add_argument("peer", nargs="+", help="GNU Go's command")
    options = parser.parse_args()

    led = won = 0
    own_command = [outflank.OUTFLANK, "engine", "--game", "go", "--time-ms", options.time_ms]
    with running(own_command) as own, running(options.peer) as peer_process:
        engine, peer = Engine(own), Engine(peer_process)
        for game in range(options.games):
            sides, sign = (SIDES, 1) if game % 2 == 0 else (SIDES[::-1], -1)
            play(dict(zip(sides, (engine, peer), strict=True)), options.size)

            black, white = (points(peer.ask(f"list_stones {side}")) for side in SIDES)
            dead = points(peer.ask("final_status_list dead"))
            lead = sign * blacks_lead(black - dead, white - dead, options.size)
            as_it_stands = sign * blacks_lead(black, white, options.size)
            print(
                f"As {sides[0]}: {lead:+} with dead stones removed, {as_it_stands:+} as it stands", flush=True
            )
            led += lead > 0
            won += lead > 0 and as_it_stands > 0
    print(f"Outflank led {led} of {options.games} games, and won {won} of those")


if __name__ == "__main__":
    main()
