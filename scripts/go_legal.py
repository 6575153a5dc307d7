#!/usr/bin/env python3
"""Checks Outflank's legal moves and captures against a GTP engine, in random games of Go.

    outflank serve &
    scripts/go_legal.py --games 1000 -- gnugo --mode gtp

The engine must know GNU Go's `all_legal`, `list_stones` and `captures`. It makes the games, and
every position of each is then compared. It exits with 1 at the first difference.
"""

import argparse
import http.client
import json
import random
import subprocess
import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

COLUMNS = "ABCDEFGHJKLMNOPQRST"
SIDES = ("black", "white")


class Position(NamedTuple):
    """What both programs say about a position."""

    legal: frozenset[str]
    stones: tuple[frozenset[str], ...]
    captures: tuple[int, ...]


class Peer:
    """A GTP engine."""

    def __init__(self, process: subprocess.Popen[str]) -> None:
        assert process.stdin and process.stdout
        self.commands, self.replies = process.stdin, process.stdout

    def ask(self, *commands: str) -> list[list[str]]:
        """Sends some commands at once, and returns the words of each reply."""
        print(*commands, sep="\n", file=self.commands, flush=True)
        return [self.reply(command) for command in commands]

    def reply(self, command: str) -> list[str]:
        words: list[str] = []
        while line := self.replies.readline().split():
            words += line
        if words[:1] != ["="]:
            sys.exit(f"The engine answered `{command}` with `{' '.join(words)}`.")
        return words[1:]

    def position(self, turn: str) -> Position:
        questions = [f"{question} {side}" for question in ("list_stones", "captures") for side in SIDES]
        legal, black, white, *captures = self.ask(f"all_legal {turn}", *questions)
        stones = (frozenset(black), frozenset(white))
        return Position(frozenset(legal), stones, tuple(int(count) for (count,) in captures))


def random_game(peer: Peer, size: int, rng: random.Random) -> Iterator[tuple[list[str], Position]]:
    """Each position of a game, with the moves that led to it. Eyes get filled, so captures abound."""
    peer.ask(f"boardsize {size}", "clear_board")
    moves: list[str] = []
    while len(moves) < 3 * size * size // 2:
        turn = SIDES[len(moves) % 2]
        position = peer.position(turn)
        yield moves, position
        passes = not position.legal or rng.random() < 0.02
        if passes and moves[-1:] == ["pass"]:
            return
        moves.append("pass" if passes else rng.choice(sorted(position.legal)))
        peer.ask(f"play {turn} {moves[-1]}")


def outflank_position(server: http.client.HTTPConnection, size: int, moves: list[str]) -> Position:
    request = {"size": size, "ko": "simple", "transcript": " ".join(moves)}
    server.request("POST", "/v1/go/state", json.dumps(request).encode())
    response = server.getresponse()
    state: dict[str, Any] = json.load(response)
    if response.status != http.client.OK:
        sys.exit(f"Outflank refused {request}: {state['detail']}")
    points = [f"{column}{row}" for row in range(size, 0, -1) for column in COLUMNS[:size]]
    board = list(zip(points, state["board"], strict=True))
    stones = tuple(frozenset(point for point, content in board if content == stone) for stone in "XO")
    captures = tuple(state["counts"][side] for side in SIDES)
    return Position(frozenset(state["legal"]) - {"pass"}, stones, captures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--server", default="127.0.0.1:8080", help="where `outflank serve` listens")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("command", nargs="+", help="the engine's command line")
    options = parser.parse_args()

    server, rng = http.client.HTTPConnection(options.server), random.Random(options.seed)
    positions = captured = 0
    with subprocess.Popen(
        options.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        peer = Peer(process)
        for game in range(options.games):
            size = {98: 13, 99: 19}.get(game % 100, 9)
            for moves, theirs in random_game(peer, size, rng):
                ours = outflank_position(server, size, moves)
                if ours != theirs:
                    sys.exit(
                        f"On {size}x{size} after {' '.join(moves)}:\nOutflank {ours}\nthe engine {theirs}"
                    )
                positions += 1
            captured += sum(theirs.captures)
    print(f"{options.games} games agree: {positions} positions, {captured} stones captured")


if __name__ == "__main__":
    main()
