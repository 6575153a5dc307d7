"""A whole game, a tournament and an error, through openapi-python-client's client."""

import sys

from outflank_client import AuthenticatedClient
from outflank_client.api.engine import get_move
from outflank_client.api.referee import tournament
from outflank_client.api.rules import get_state, play
from outflank_client.models import Bot, EngineRequest, PlayRequest, Problem, StateRequest, TournamentRequest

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

bots = [Bot(name="remote", url=f"{url}/bot/checkers?level=0"), Bot(level=0), Bot(level=1)]
report = tournament.sync("checkers", client=client, body=TournamentRequest(bots, time_ms=60_000))
assert [(bot.games, bot.faults) for bot in report.standings] == [(4, 0)] * 3

problem = play.sync("reversi", client=client, body=PlayRequest("a1", variant="othello"))
assert isinstance(problem, Problem)
assert (problem.code, problem.legal) == ("no_flip", ["d3", "c4", "f5", "e6"])
print("openapi-python-client: ok")
