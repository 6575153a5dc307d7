"""Records the reply to each request in tests/released/replies.ndjson that has none yet.

Run it with a released binary. A reply that is already recorded is a promise, and is left as it is.
tests/released/README.md describes the file.
"""

import json
import re
import urllib.error
import urllib.request
from typing import Any

from scripts.common import outflank
from scripts.common.cli import parser_for
from scripts.common.process import REPLY_SECONDS

REPLIES_FILE = outflank.ROOT / "tests/released/replies.ndjson"
GUARDED_FLAGS = ["--token", "open-sesame", "--max-body-bytes", "2000", "--max-events", "5"]
# A reply's header is recorded if the request has the header that it answers.
ANSWERS = {
    "content-type": "content-type",
    "access-control-allow-origin": "origin",
    "x-request-id": "x-request-id",
}

TIMINGS = {"ms", "elapsed_ms", "p50_ms", "p99_ms"}
# These depend on the machine, or on an engine's strength.
UNPROMISED = {"search_slots", "connections", "bot_calls", "file_bytes", "level_elos", "max_nodes"}
# Only the type of these is held: sentences for people may be reworded, and an engine may change its opinion.
SENTENCES = {"detail", "notices", "result_mismatch", "reply", "title", "label"}
OPINIONS = {
    "score",
    "points",
    "loss",
    "win_probability",
    "win_probability_loss",
    "mistake",
    "exact",
    "best",
    "pv",
}
PLACEHOLDERS = {str: "<text>", int: "<number>", float: "<number>", bool: "<boolean>"}


def promised(value: Any, free_fields: set[str] = SENTENCES, is_free: bool = False) -> Any:
    """Returns the part of a reply that later releases must keep."""
    if isinstance(value, dict):
        kept = [key for key in value if key not in TIMINGS | UNPROMISED]
        return {key: promised(value[key], free_fields, key in free_fields) for key in kept}
    if isinstance(value, list):
        return "<list>" if is_free and value else [promised(item, free_fields) for item in value]
    return PLACEHOLDERS.get(type(value)) if is_free else value


def free_fields_of(path: str) -> set[str]:
    # These two routes search even at level 0, and an analysis lists its moves in the engine's order.
    if path.endswith("/analyse"):
        return SENTENCES | OPINIONS | {"move"}
    return SENTENCES | OPINIONS if path.endswith("/review") else SENTENCES


def read_body(path: str, content_type: str, text: str) -> Any:
    """Turns a body into JSON, in the same way as tests/suite/released/replies.rs."""
    if path == "/metrics":
        return dict(re.findall(r"^# TYPE (\S+) (\S+)$", text, re.MULTILINE))
    if "ndjson" in content_type:
        return [line for line in map(json.loads, text.splitlines()) if line["type"] != "ping"]
    if "json" in content_type:
        return json.loads(text)
    if "svg" in content_type:
        return {
            "metadata": json.loads(text.split("<metadata>")[1].split("</metadata>")[0]),
            "pieces": " ".join(sorted(re.findall(r'data-piece="([^"]*)"', text))),
            "spots": " ".join(sorted(re.findall(r'data-spot="([^"]*)"', text))),
        }
    return text


def record(server: outflank.Server, exchange: dict[str, Any]) -> dict[str, Any]:
    method, path = exchange["request"].split(" ")
    headers = {"content-type": "application/json"} | exchange.get("headers", {})
    body = exchange.get("body", "")
    text = (body if isinstance(body, str) else json.dumps(body)).replace("{server}", server.url)

    request = urllib.request.Request(server.url + path, text.encode() or None, headers, method=method)
    try:
        response = outflank.DIRECT.open(request, timeout=REPLY_SECONDS)
    except urllib.error.HTTPError as refusal:
        response = refusal

    names = [name for name, asked in ANSWERS.items() if name in response.headers and asked in headers]
    reply = {"status": response.status, "headers": {name: response.headers[name] for name in names}}
    if "outflank-error" in response.headers:
        reply["headers"]["outflank-error"] = PLACEHOLDERS[str]

    # The pages may change freely, and the spec has a test of its own.
    if path not in ["/", "/docs", "/openapi.json"]:
        text = response.read().decode().replace(server.url, "{server}")
        whole = read_body(path, response.headers.get("content-type", ""), text)
        reply["body"] = promised(whole, free_fields_of(path))
    return reply


def main() -> None:
    parser_for(__doc__).parse_args()
    exchanges = [json.loads(line) for line in REPLIES_FILE.read_text(encoding="utf-8").splitlines()]

    with (
        outflank.listening("serve", "--log", "off", "--allow-bots", "loopback") as usual,
        outflank.listening("serve", "--log", "off", *GUARDED_FLAGS) as guarded,
    ):
        for exchange in exchanges:
            if "reply" not in exchange:
                exchange["reply"] = record(guarded if exchange.get("guarded") else usual, exchange)

    lines = [json.dumps(exchange, separators=(",", ":"), ensure_ascii=False) + "\n" for exchange in exchanges]
    REPLIES_FILE.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
