"""Two replicas behind deploy/nginx.conf play a match as one bot. One is killed halfway."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

from harness import OUTFLANK, listening, nginx

GAMES = 200


def main(protocol: str) -> int:
    config = (Path(__file__).parent.parent / "deploy/nginx.conf").read_text()
    with (
        listening("serve", "--log", "off") as (first, doomed),
        listening("serve", "--log", "off") as (second, _),
        tempfile.TemporaryDirectory() as folder,
    ):
        upstream = next(line for line in config.splitlines() if "server outflank:8080" in line)
        servers = [upstream.replace("outflank:8080", urlsplit(url).netloc) for url in (first, second)]
        with nginx(config.replace(upstream, "\n".join(servers))) as url:
            out = Path(folder, "match.ndjson")
            line = [OUTFLANK, "match", f"replicas={url}/bot/reversi?level=4", "level:3", "--json"]
            line += ["--games", str(GAMES), "--bot-concurrency", "8", "--protocol", protocol, f"--out={out}"]
            with subprocess.Popen(line, stdout=subprocess.PIPE) as match:
                played = 0
                while played < GAMES // 2 and match.poll() is None:
                    time.sleep(0.01)
                    played = out.read_text().count("\n") - 1 if out.exists() else 0
                os.kill(doomed, signal.SIGKILL)
                games = json.loads(match.communicate()[0])["games"]
    forfeits = sum(game["fault"] is not None for game in games)
    print(f"{protocol}: a replica was killed after {played} of {len(games)} games; {forfeits} were forfeited")
    return forfeits + GAMES - len(games)


if __name__ == "__main__":
    sys.exit(main("fragment") + main("json") > 0)
