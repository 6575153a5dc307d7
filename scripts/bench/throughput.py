"""Measures level 0's requests a second, and nginx's with a fixed reply, under the same load from wrk."""

import re
import statistics

from scripts.common import outflank
from scripts.common.cli import parser_for
from scripts.common.nginx import nginx
from scripts.common.process import output_of

START = "...........................OX......XO..........................."
FIXED_REPLY = """
worker_processes auto;
events {}
http {
    access_log off;
    keepalive_requests 1000000000;
    server { listen 8080; default_type text/plain; location / { return 200 "%s"; } }
}
"""


def requests_a_second(url: str, seconds: int) -> float:
    target = f"{url}/bot/reversi?level=0&board={START}&piece=X"
    output = output_of(["wrk", "--threads", "1", "--connections", "64", "--duration", f"{seconds}s", target])
    if "Non-2xx" in output or "Socket errors" in output:
        raise SystemExit(output)
    return float(re.findall(r"Requests/sec:\s*([\d.]+)", output)[0])


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=int, default=5, help="for each server in each round")
    options = parser.parse_args()

    # The two take turns, so that a drift in the machine's speed falls on both.
    shares = []
    with outflank.listening("serve") as server, nginx(FIXED_REPLY % START) as nginx_url:
        for _ in range(options.rounds):
            theirs = requests_a_second(nginx_url, options.seconds)
            ours = requests_a_second(server.url, options.seconds)
            print(f"nginx {theirs:,.0f}, Outflank {ours:,.0f}: {ours / theirs:.0%}")
            shares.append(ours / theirs)
    print(f"median: {statistics.median(shares):.0%}")


if __name__ == "__main__":
    main()
