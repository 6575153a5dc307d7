"""Level 0's requests a second beside nginx's with a fixed reply, under the same wrk run."""

import argparse
import re
import statistics
import subprocess

from harness import START, listening, nginx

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
    line = ["wrk", "--threads", "1", "--connections", "64", "--duration", f"{seconds}s", target]
    output = subprocess.run(line, stdout=subprocess.PIPE, text=True, check=True).stdout
    if "Non-2xx" in output or "Socket errors" in output:
        raise SystemExit(output)
    return float(re.findall(r"Requests/sec:\s*([\d.]+)", output)[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=int, default=5)
    options = parser.parse_args()

    shares = []
    with listening("serve") as (outflank, _), nginx(FIXED_REPLY % START) as fixed:
        for _ in range(options.rounds):
            theirs, ours = (requests_a_second(url, options.seconds) for url in (fixed, outflank))
            print(f"nginx {theirs:,.0f}, Outflank {ours:,.0f}: {ours / theirs:.0%}")
            shares.append(ours / theirs)
    print(f"median: {statistics.median(shares):.0%}")


if __name__ == "__main__":
    main()
