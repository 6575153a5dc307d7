"""A whole game, a tournament and an error, through openapi-python-client's client."""

import sys
from io import BytesIO

from outflank_client import AuthenticatedClient
from outflank_client.api.engine import batch, get_move
from outflank_client.api.files import read_games, read_roster
from outflank_client.api.referee import tournament
from outflank_client.api.rules import get_state, play
from outflank_client.models import (
    BatchPosition,
    BatchRequest,
    Bot,
    EngineRequest,
    PlayRequest,
    Problem,
    StateRequest,
    TournamentRequest,
)
from outflank_client.types import File

url, token = sys.argv[1:]
client = AuthenticatedClient(url, token, httpx_args={"trust_env": False})

state = get_state.sync("reversi", client=client, body=StateRequest(variant="othello"))
while state.status == "active":
    if state.turn == "black":
        state = play.sync("reversi", client=client, body=PlayRequest(state.legal[0], events=state.events))
    else:
        state = get_move.sync(
            "reversi", client=client, body=EngineRequest(level=1, events=state.events)
        ).state
assert state.result.score.black + state.result.score.white == 64

earlier = get_state.sync("reversi", client=client, body=StateRequest(events=state.events, undo=1))
assert earlier.status == "active"
assert earlier.events[1].changed == ["e5" if earlier.events[1].move in ("f5", "e6") else "d4"]
positions = [BatchPosition(events=earlier.events), BatchPosition(transcript="a9")]
last, bad = batch.sync("reversi", client=client, body=BatchRequest(positions, elo=1000)).results
assert (last.move in earlier.legal, bad.problem.status) == (True, 422)
assert 0 <= last.win_probability <= 1

bots = [Bot(name="remote", url=f"{url}/bot/checkers?level=0"), Bot(level=0), Bot(level=1)]
report = tournament.sync("checkers", client=client, body=TournamentRequest(bots, time_ms=60_000))
assert [(bot.games, bot.faults) for bot in report.standings] == [(4, 0)] * 3

problem = play.sync("reversi", client=client, body=PlayRequest("a1", variant="othello"))
assert isinstance(problem, Problem)
assert (problem.code, problem.legal) == ("no_flip", ["d3", "c4", "f5", "e6"])
games = read_games.sync(client=client, body=File(BytesIO(b'[Black "Ann"]\n1. f5 d6'))).games
assert [(game.players.black, game.transcript) for game in games] == [("Ann", "f5d6")]
roster = read_roster.sync(client=client, body=File(BytesIO(b"Ann,level:0\nBo,level:1")))
assert len(tournament.sync("reversi", client=client, body=TournamentRequest(roster.bots)).games) == 2
print("openapi-python-client: ok")
