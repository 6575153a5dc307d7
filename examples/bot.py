"""A Reversi bot in the json protocol: python3 bot.py [PORT]"""

import json
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

CORNERS = {"a1", "h1", "a8", "h8"}


class Bot(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))

        # Any entry of `legal` is a correct move, in every game. Your idea goes here.
        move = max(request["legal"], key=lambda square: square in CORNERS)

        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"move": move}).encode())


port = int(sys.argv[1]) if len(sys.argv) > 1 else 9000
ThreadingHTTPServer(("127.0.0.1", port), Bot).serve_forever()
