"""Schemathesis hooks that keep generated requests from calling out, or from playing for minutes.

Whatever could be a bot's URL becomes the address of a mock on loopback, just before it is sent.
"""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

import schemathesis

BOT_FIELDS = ("bot", "bots", "black", "white")
TOP_LEVEL = 10


class MockBot(BaseHTTPRequestHandler):
    """Plays the first legal move in the `json` protocol. A `fragment` call gets an error status."""

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps({"move": request["legal"][0]}).encode())

    def log_message(self, format: str, *args: Any) -> None:
        pass


mock = ThreadingHTTPServer(("127.0.0.1", 0), MockBot)
threading.Thread(target=mock.serve_forever, daemon=True).start()
MOCK_URL = f"http://127.0.0.1:{mock.server_port}/"


def make_safe(value: Any, key: str = "url") -> Any:
    """A list's entries count as URLs too, since a JSON reader may take a list for an object's fields."""
    if isinstance(value, dict):
        return {name: make_safe(field, name) for name, field in value.items()}
    if isinstance(value, list):
        return [make_safe(entry) for entry in value]
    if key == "url" and isinstance(value, str):
        return MOCK_URL
    if key == "level" and value in range(1, TOP_LEVEL + 1):
        return 0
    if key == "time_ms" and isinstance(value, int):
        return min(value, 1)
    return value


@schemathesis.hook
def before_call(context: schemathesis.HookContext, case: schemathesis.Case, kwargs: dict[str, Any]) -> None:
    if isinstance(case.body, dict):
        case.body = {
            name: make_safe(field) if name in BOT_FIELDS else field for name, field in case.body.items()
        }
    elif isinstance(case.body, bytes | str) and "{" in repr(case.body):
        # Raw text is not looked into, so it must not be an object.
        case.body = b"{"
