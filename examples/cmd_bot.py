"""A bot for any game, with no server: outflank match 'cmd:python3 cmd_bot.py' level:1"""

import json
import random
import sys

for line in sys.stdin:
    request = json.loads(line)
    if "result" in request:
        # With --notify-end, a game's end is told too. Any line answers it.
        print("{}", flush=True)
        continue

    # Any entry of `legal` is a correct move. Your idea goes here. Log to standard error, never to standard output.
    move = random.choice(request["legal"])
    print(json.dumps({"move": move}), flush=True)
