"""Has other programs read Outflank's exports, and compares their players, winners and points with ours.

GNU Backgammon reads the `.mat` files, sgfmill the SGF, and pydraughts the PDN.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import draughts
from draughts.PDN import PDNReader
from sgfmill import sgf

from scripts.common import outflank
from scripts.common.cli import parser_for
from scripts.common.process import LONG_SECONDS, output_of

# This bot plays a few moves, and then resigns or crashes, so that every kind of ending occurs.
QUITTER = """
import json, sys
for number, line in enumerate(sys.stdin):
    if number == 13:
        sys.exit()
    print(json.dumps({"move": "resign" if number == 6 else json.loads(line)["legal"][0]}), flush=True)
"""
POINTS = {"single": 1, "gammon": 2, "backgammon": 3}


class Game(NamedTuple):
    """What two programs must agree on. The players have no order, since a match file has no colours."""

    players: frozenset[str]
    winner: str | None
    points: float | None
    moves: int


def plain(name: str) -> str:
    """A match file's names cannot hold these marks."""
    return " ".join(re.split("[:, ]+", name))


def game_of(black: str, white: str, winner: str | None, points: float | None, moves: int) -> Game:
    names = {"b": plain(black), "w": plain(white)}
    return Game(frozenset(names.values()), winner and names[winner[0].lower()], points, moves)


def by_outflank(state: Any) -> Game:
    result = state["result"]
    score = result.get("score")
    points = abs(score["black"] - score["white"]) if score else POINTS.get(result.get("margin"))
    moves = sum(
        event["actor"] != "sys" and event["kind"] in ("move", "play", "pass") for event in state["events"]
    )
    return game_of(state["players"]["black"], state["players"]["white"], result["winner"], points, moves)


def by_sgfmill(path: Path) -> Iterator[Game]:
    for tree in sgf.sgf_grammar.parse_sgf_collection(path.read_bytes()):
        game = sgf.Sgf_game.from_coarse_game_tree(tree)
        margin = game.get_root().get("RE")[2:]
        points = float(margin) if margin[:1].isdigit() else None
        moves = sum(node.get_move()[0] is not None for node in game.get_main_sequence())
        yield game_of(game.get_player_name("b"), game.get_player_name("w"), game.get_winner(), points, moves)


def by_pydraughts(path: Path) -> Iterator[Game]:
    for game in PDNReader(filename=str(path)).games:
        board = draughts.Board(variant="english")
        for move in game.moves:
            board.push(draughts.Move(board, pdn_move=move))
        # Where the board ends the game, its own judgement is compared.
        by_board = {draughts.BLACK: "b", draughts.WHITE: "w"}.get(board.winner())
        winner = by_board or {"1-0": "b", "0-1": "w"}.get(game.tags["Result"])
        yield game_of(game.tags["Black"], game.tags["White"], winner, None, len(game.moves))


def by_gnubg(path: Path, gnubg: str) -> Iterator[Game]:
    saved = path.with_suffix(".sgf")
    commands = f"import mat {path}\nsave match {saved}\n"
    line = [gnubg, "--tty", "--quiet", "--no-rc"]
    subprocess.run(line, input=commands, text=True, capture_output=True, timeout=LONG_SECONDS, check=True)

    for tree in saved.read_text().split("(;FF[4]")[1:]:
        root = dict(re.findall(r"(PB|PW|RE)\[((?:\\.|[^]])*)]", tree))
        winner, points = re.findall(r"([BW])\+(\d+)", root["RE"])[0]
        moves = len(re.findall(r";[BW]\[\d\d", tree))
        black, white = (re.sub(r"\\(.)", r"\1", root[name]) for name in ("PB", "PW"))
        yield game_of(black, white, winner, float(points), moves)


def agrees(game: str, flags: list[str], read: Callable[[Path], Iterator[Game]], folder: Path) -> bool:
    """Plays a tournament, and compares its journal with what `read` makes of its export."""
    journal, exported, quitter = folder / "games.ndjson", folder / "export", folder / "quitter.py"
    exported.mkdir(parents=True)
    quitter.write_text(QUITTER)
    bots = ["level:0", "Zoé, the [best]=level:4", "level:2", f"quitter=cmd:{sys.executable} {quitter}"]
    clock = ["--time-ms", "60000"]
    outflank.match(
        *bots, "--game", game, "--games", "8", "--seed", "01", "--out", str(journal), *clock, *flags
    )
    output_of([outflank.OUTFLANK, "report", str(journal), "--export", str(exported)])

    ours = Counter(map(by_outflank, outflank.json_lines("replay", journal)))
    theirs = Counter(game for path in sorted(exported.iterdir()) for game in read(path))
    for label, difference in [("only ours", ours - theirs), ("only theirs", theirs - ours)]:
        for differing in difference:
            print(f"      {label}: {differing}")
    points = json.dumps(sorted({game.points for game in ours if game.points})[:6])
    print(
        f"{'ok  ' if ours == theirs else 'FAIL'}  {game}: {ours.total()} games, with points such as {points}"
    )
    return ours == theirs


def main() -> int:
    parser = parser_for(__doc__)
    parser.add_argument("--gnubg", default="/usr/games/gnubg")
    gnubg = parser.parse_args().gnubg

    readers: list[tuple[str, list[str], Callable[[Path], Iterator[Game]]]] = [
        ("backgammon", [], lambda path: by_gnubg(path, gnubg)),
        ("go", ["--size", "7"], by_sgfmill),
        ("checkers", [], by_pydraughts),
    ]
    with tempfile.TemporaryDirectory() as folder:
        verdicts = [agrees(game, flags, read, Path(folder, game)) for game, flags, read in readers]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
