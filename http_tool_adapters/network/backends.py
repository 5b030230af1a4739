"""Sockets for httpcore that connect to the checked address and stop at the call's deadline.

A backend serves one connection, and one request at a time. The name stays in the URL, so that the
certificate is checked against it; only the address is substituted. `close` never blocks and needs
no event loop, so it works after a cancellation, in a forked child and at exit.
"""

import asyncio
import socket
import ssl
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import httpcore

from http_tool_adapters.effects import Flow, adrive, drive
from http_tool_adapters.network.attempt import Attempt
from http_tool_adapters.network.connect import connect, resolve

T = TypeVar("T")
_CHUNK = 64 * 1024
_TLS_RECORD = 16 * 1024


class Backend:
    """Holds a connection's socket, and the attempt that is using it."""

    attempt: Attempt
    sock: socket.socket | None = None

    def close(self) -> None:
        if self.sock is not None:
            self.sock.close()

    def note_writing(self, data: bytes) -> None:
        # A request begins with its method; what is said to a SOCKS proxy, with a control byte.
        self.attempt.may_have_arrived |= data[:1] > b" "

    def _connect(self, host: str, port: int) -> Flow[socket.socket]:
        self.attempt.may_have_arrived = False
        addresses = self.attempt.addresses or (yield from resolve(host, self.attempt.deadline))
        self.sock = yield from connect(addresses, port, self.attempt.deadline)
        return self.sock


@dataclass
class SyncBackend(Backend, httpcore.NetworkBackend):
    """Gives blocking streams."""

    stream_of: Callable[[socket.socket], httpcore.NetworkStream]

    def connect_tcp(self, host: str, port: int, *_: Any, **__: Any) -> httpcore.NetworkStream:
        return _SyncStream(self.stream_of(drive(self._connect(host, port))), self)


class _SyncStream(httpcore.NetworkStream):
    """A stream with the call's deadline. Dripped bytes never reach httpcore's own timeouts."""

    def __init__(self, stream: httpcore.NetworkStream, backend: SyncBackend) -> None:
        self._stream, self._backend = stream, backend
        backend.sock = stream.get_extra_info("socket")

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return self._stream.read(max_bytes, self._backend.attempt.deadline.left())

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        if not buffer:  # httpcore writes a request's missing body, and its end, as nothing
            return
        self._backend.note_writing(buffer)
        deadline = self._backend.attempt.deadline
        for start in range(0, len(buffer), _TLS_RECORD):
            self._stream.write(buffer[start : start + _TLS_RECORD], deadline.left())

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, *_: Any, **__: Any
    ) -> httpcore.NetworkStream:
        attempt = self._backend.attempt
        attempt.may_have_arrived = False
        secured = self._stream.start_tls(ssl_context, server_hostname, attempt.deadline.left())
        return _SyncStream(secured, self._backend)

    def close(self) -> None:
        self._stream.close()

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)


@dataclass
class AsyncBackend(Backend, httpcore.AsyncNetworkBackend):
    """Gives asyncio streams, which need no deadline: asyncio cancels the whole request."""

    is_readable: Callable[[socket.socket], bool]

    async def connect_tcp(self, host: str, port: int, *_: Any, **__: Any) -> "_AsyncStream":
        return _AsyncStream(await adrive(self._connect(host, port)), self)


class _AsyncStream(httpcore.AsyncNetworkStream):
    """A plain socket in the running event loop."""

    def __init__(self, sock: socket.socket, backend: AsyncBackend) -> None:
        self._socket, self._backend, self._loop = sock, backend, asyncio.get_running_loop()

    async def read(self, max_bytes: int, *_: Any, **__: Any) -> bytes:
        try:
            return await self._receive(max_bytes)
        except OSError as error:
            raise httpcore.ReadError(error) from error

    async def write(self, buffer: bytes, *_: Any, **__: Any) -> None:
        self._backend.note_writing(buffer)
        try:
            await self._send(buffer)
        except OSError as error:
            raise httpcore.WriteError(error) from error

    async def _receive(self, max_bytes: int) -> bytes:
        data = await self._loop.sock_recv(self._socket, max_bytes)
        # sock_recv does not yield while data is waiting, so nothing could cancel a long read.
        self._backend.attempt.deadline.left()
        if len(data) >= _TLS_RECORD:
            await asyncio.sleep(0)
        return data

    async def _send(self, data: bytes) -> None:
        if data:
            await self._loop.sock_sendall(self._socket, data)

    async def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, *_: Any, **__: Any
    ) -> httpcore.AsyncNetworkStream:
        self._backend.attempt.may_have_arrived = False
        try:
            secured = _AsyncTlsStream(self, ssl_context, server_hostname)
            await secured.pump(secured.tls.do_handshake)
        except OSError as error:
            raise httpcore.ConnectError(error) from error
        return secured

    async def aclose(self) -> None:
        self._socket.close()

    def get_extra_info(self, info: str) -> Any:
        return self._backend.is_readable(self._socket) if info == "is_readable" else None


class _AsyncTlsStream(_AsyncStream):
    """TLS over another stream, which may itself be TLS to a proxy."""

    def __init__(self, inner: _AsyncStream, context: ssl.SSLContext, hostname: str | None) -> None:
        super().__init__(inner._socket, inner._backend)
        self._inner, self._incoming, self._outgoing = inner, ssl.MemoryBIO(), ssl.MemoryBIO()
        self.tls = context.wrap_bio(self._incoming, self._outgoing, server_hostname=hostname)

    async def pump(self, operation: Callable[[], T]) -> T:
        """Moves bytes between the socket and the TLS engine until the operation completes."""
        while True:
            try:
                outcome = operation()
            except ssl.SSLWantReadError:
                await self._inner._send(self._outgoing.read())
                if received := await self._inner._receive(_CHUNK):
                    self._incoming.write(received)
                else:
                    self._incoming.write_eof()
            else:
                await self._inner._send(self._outgoing.read())
                return outcome

    def get_extra_info(self, info: str) -> Any:
        # Such as the service's notice of closing, which came along with its last answer.
        has_unread = info == "is_readable" and (self._incoming.pending or self.tls.pending())
        return has_unread or super().get_extra_info(info)

    async def _receive(self, max_bytes: int) -> bytes:
        try:
            return await self.pump(lambda: self.tls.read(max_bytes))
        except ssl.SSLEOFError:
            return b""  # many servers just hang up; HTTP's own framing reveals a cut body

    async def _send(self, data: bytes) -> None:
        if data:
            await self.pump(lambda: self.tls.write(data))
