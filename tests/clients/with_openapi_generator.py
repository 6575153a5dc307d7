"""A whole game, a tournament and an error, through OpenAPI Generator's Python client."""

import sys

import outflank_api as api

url, token = sys.argv[1:]
client = api.ApiClient(api.Configuration(host=url, access_token=token))
rules = api.RulesApi(client)
engine = api.EngineApi(client)
referee = api.RefereeApi(client)

state = rules.get_state("backgammon", api.StateRequest(seed="01"))
while state.status == "active":
    game = {"events": state.events, "seed": state.seed}
    if state.turn == "black":
        state = rules.play("backgammon", api.PlayRequest(move=state.legal[0], **game))
    else:
        state = engine.get_move("backgammon", api.EngineRequest(level=1, **game)).state
assert state.result.reason == "borne_off"

positions = [api.BatchPosition(transcript="f5")]
[analysis] = engine.batch(
    "reversi", api.BatchRequest(positions=positions, operation="analyse", level=1)
).results
assert [0 < move.win_probability < 1 for move in analysis.moves] == [True] * 3

bots = [api.Bot(name="remote", url=f"{url}/bot/reversi?level=0"), api.Bot(elo=0), api.Bot(level=1)]
report = referee.tournament("reversi", api.TournamentRequest(bots=bots, time_ms=60_000))
assert [(bot.games, bot.faults) for bot in report.standings] == [(4, 0)] * 3

games = api.FilesApi(client).read_games(b"(;SZ[9]PB[Ann];B[ee])").games
assert [(game.game, game.players.black) for game in games] == [("go", "Ann")]

try:
    rules.play("reversi", api.PlayRequest(move="a1", variant="othello"))
except api.ApiException as error:
    assert (error.status, error.data.code, error.data.legal) == (422, "no_flip", ["d3", "c4", "f5", "e6"])
else:
    raise AssertionError("a1 was accepted")
print("OpenAPI Generator: ok")
