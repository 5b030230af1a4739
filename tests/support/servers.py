"""Real servers on loopback that record what they receive."""

import json
import select
import socket
import struct
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

from http_tool_adapters import DeadlineError


@dataclass
class Received:
    method: str
    target: str
    header_list: list
    body: bytes
    client_port: int
    client_certificate: dict | None

    @property
    def path(self):
        return self.target.partition("?")[0]

    @property
    def query(self):
        return parse_qsl(self.target.partition("?")[2], keep_blank_values=True)

    @property
    def headers(self):
        return {name.lower(): value.encode("latin-1").decode() for name, value in self.header_list}

    @property
    def json(self):
        return json.loads(self.body)

    @property
    def form(self):
        return parse_qsl(self.body.decode(), keep_blank_values=True)

    @property
    def parts(self):
        """(name, file name, content) of each part of a multipart body."""
        head = f"Content-Type: {self.headers['content-type']}\r\n\r\n".encode()
        return [
            (
                part.get_param("name", header="content-disposition"),
                part.get_filename(),
                part.get_payload(decode=True),
            )
            for part in message_from_bytes(head + self.body, policy=policy.HTTP).iter_parts()
        ]

    @property
    def everything(self):
        return f"{self.target} {self.header_list} {self.body!r} {self.client_certificate}"


@dataclass
class Response:
    body: object = None
    status: int = 200
    headers: dict = field(default_factory=dict)

    def __call__(self, connection, is_head=False):
        is_raw = isinstance(self.body, bytes)
        content = self.body if is_raw else json.dumps(self.body).encode()
        headers = {"Content-Length": len(content)} | (
            {} if is_raw else {"Content-Type": "application/json"}
        )
        lines = [
            f"HTTP/1.1 {self.status} X",
            *(f"{k}: {v}" for k, v in (headers | self.headers).items()),
        ]
        connection.sendall("\r\n".join([*lines, "", ""]).encode() + (b"" if is_head else content))


def redirect(location, status=302):
    return Response(b"", status, {"Location": location})


def raw(data):
    """Sends these bytes and hangs up."""
    return lambda connection: connection.sendall(data)


def reset(connection):
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    socket.close(connection.detach())


def silence(connection):
    connection.recv(1)


def drip(start):
    """Sends the start, then one byte at a time until the client leaves."""

    def send(connection):
        connection.sendall(start)
        for _ in range(1500):
            connection.sendall(b"x")
            time.sleep(0.02)

    return send


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def __getattr__(self, name):
        if name.startswith("do_"):
            return self._respond
        raise AttributeError(name)

    def _respond(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        certificate = self.connection.getpeercert() if self.server.tls else None
        request = Received(
            self.command,
            self.requestline.split(" ")[1],
            self.headers.items(),
            body,
            self.client_address[1],
            certificate,
        )
        self.server.received.append(request)
        response = self.server.respond(request)
        if isinstance(response, Response):
            response(self.connection, self.command == "HEAD")
        else:
            self.close_connection = True
            response(self.connection)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    """`respond` maps a request to a Response, or to a function that takes over the socket."""

    request_queue_size = 512

    def __init__(self, host="127.0.0.1", tls=None, port=0):
        super().__init__((host, port), _Handler)
        self.tls, self.received, self.connections = tls, [], set()
        self.port = self.server_port
        self.url = f"{'https' if tls else 'http'}://{host}:{self.port}"
        self.answer({"ok": True})
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def server_bind(self):
        # The base class would look up the host's name.
        self.socket.bind(self.server_address)
        self.server_port = self.socket.getsockname()[1]

    @property
    def last(self):
        return self.received[-1]

    def answer(self, body, status=200, headers=None):
        self.respond = lambda _: Response(body, status, headers or {})

    def answer_in_turn(self, *responses):
        """The last response repeats."""
        pending = list(responses)
        self.respond = lambda _: pending.pop(0) if pending[1:] else pending[0]

    def finish_request(self, request, client_address):
        with suppress(OSError):
            connection = self.tls.wrap_socket(request, server_side=True) if self.tls else request
            self.connections.add(connection)
            try:
                with connection:
                    super().finish_request(connection, client_address)
            finally:
                self.connections.discard(connection)

    def hang_up(self):
        for connection in list(self.connections):
            with suppress(OSError):
                socket.socket.shutdown(connection, socket.SHUT_RDWR)

    def close(self):
        self.shutdown()
        self.hang_up()
        self.server_close()


def tunnel(request):
    """Makes a Server a proxy for CONNECT, to loopback only."""

    def relay(client):
        with socket.create_connection(
            ("127.0.0.1", int(request.target.rpartition(":")[2]))
        ) as service:
            client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            while readable := select.select([client, service], [], [], 5)[0]:
                if not (data := readable[0].recv(65536)):
                    return
                (service if readable[0] is client else client).sendall(data)

    return relay


def eventually(condition):
    """For what another thread is about to do."""
    for _ in range(1000):
        if condition():
            return True
        time.sleep(0.005)
    return False


def until_in_time(check):
    """Runs `check(timeout)`, which must get some way before its timeout strikes.

    The timeout is short, and longer only if a busy machine did not get that far.
    """
    for timeout in (0.2, 2):
        with suppress(AssertionError, DeadlineError):
            return check(timeout)
    return check(10)
