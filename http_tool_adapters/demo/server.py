"""Serves the sample API on a free loopback port."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Self
from urllib.parse import parse_qsl, urlsplit

from http_tool_adapters.demo.shop import Request, Shop


class _Handler(BaseHTTPRequestHandler):
    """Passes each request to the shop."""

    server: "SampleApi"

    def _respond(self) -> None:
        url = urlsplit(self.path)
        try:
            length = int(self.headers.get("Content-Length", 0))
            body = dict(json.loads(self.rfile.read(length) or "{}"))
        except (ValueError, TypeError):
            status, answer = 400, {"error": "the body must be a JSON object"}
        else:
            authorization = self.headers.get("Authorization", "")
            status, answer = self.server.shop.answer(
                Request(self.command, url.path, dict(parse_qsl(url.query)), authorization, body)
            )
        content = json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PATCH = do_DELETE = _respond  # noqa: N815 (the base class's names)

    def log_message(self, *_: Any) -> None:
        pass


class SampleApi(ThreadingHTTPServer):
    """Runs from the moment it is made until `close`, or the end of a `with` block."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.shop = Shop()
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def close(self) -> None:
        self.shutdown()
        self.server_close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
