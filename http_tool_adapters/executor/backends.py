"""Sockets for httpcore that connect to the checked address and stop at the call's deadline.

A backend serves one connection, and one request at a time. The name stays in the URL, so that the
certificate is checked against it; only the address is substituted. `close` never blocks and needs
no event loop, so it works after a cancellation, in a forked child and at exit.
"""

import asyncio
import os
import socket
import ssl
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import httpcore
from httpcore._utils import is_socket_readable

from http_tool_adapters.executor.effects import adrive, drive
from http_tool_adapters.executor.route import Attempt, resolve

T = TypeVar("T")
_CHUNK = 64 * 1024
_TLS_RECORD = 16 * 1024
# How long an address may take to accept while others are still to be tried.
_PATIENCE = 3.0


class Backend:
    attempt: Attempt
    sock: socket.socket | None = None

    def close(self) -> None:
        if self.sock is not None:
            self.sock.close()

    def _candidates(self, addresses: list[str]) -> Iterator[tuple[str, float]]:
        if not addresses:
            raise httpcore.ConnectError("the host name was not found")
        for index, address in enumerate(addresses, 1):
            left = self.attempt.deadline.left()
            yield address, left if index == len(addresses) else min(left / 2, _PATIENCE)


class SyncBackend(Backend, httpcore.NetworkBackend):
    def connect_tcp(self, host: str, port: int, *_: Any, **__: Any) -> httpcore.NetworkStream:
        self.attempt.may_have_arrived = False
        for address, patience in self._candidates(
            self.attempt.addresses or drive(resolve(host, self.attempt.deadline))
        ):
            try:
                return _SyncStream(
                    httpcore.SyncBackend().connect_tcp(address, port, patience), self
                )
            except (httpcore.ConnectError, httpcore.ConnectTimeout) as error:
                failure = error
        raise failure


class _SyncStream(httpcore.NetworkStream):
    """httpcore's own timeouts are per operation, so dripped bytes would never reach one."""

    def __init__(self, stream: httpcore.NetworkStream, backend: SyncBackend) -> None:
        self._stream, self._backend = stream, backend
        backend.sock = stream.get_extra_info("socket")

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return self._stream.read(max_bytes, self._backend.attempt.deadline.left())

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._backend.attempt.may_have_arrived = True
        for start in range(0, len(buffer), _TLS_RECORD):
            self._stream.write(
                buffer[start : start + _TLS_RECORD], self._backend.attempt.deadline.left()
            )

    def start_tls(
        self,
        ssl_context: ssl.SSLContext,
        server_hostname: str | None = None,
        timeout: float | None = None,
    ) -> httpcore.NetworkStream:
        self._backend.attempt.may_have_arrived = False
        secured = self._stream.start_tls(
            ssl_context, server_hostname, self._backend.attempt.deadline.left()
        )
        return _SyncStream(secured, self._backend)

    def close(self) -> None:
        self._stream.close()

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)


class AsyncBackend(Backend, httpcore.AsyncNetworkBackend):
    """The deadline needs no code here: asyncio cancels the whole request."""

    async def connect_tcp(
        self, host: str, port: int, *_: Any, **__: Any
    ) -> httpcore.AsyncNetworkStream:
        self.attempt.may_have_arrived = False
        addresses = self.attempt.addresses or await adrive(resolve(host, self.attempt.deadline))
        for address, patience in self._candidates(addresses):
            try:
                self.sock = socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET)
                self.sock.setblocking(False)
                self.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                async with asyncio.timeout(patience):
                    await asyncio.get_running_loop().sock_connect(self.sock, (address, port))
                return _AsyncStream(self.sock, self)
            except OSError as error:
                self.close()
                failure = error
        if isinstance(failure, TimeoutError):
            raise httpcore.ConnectTimeout from failure
        # asyncio's text names the address, which may be a resolved reference.
        raise httpcore.ConnectError(os.strerror(failure.errno or 0)) from None


class _AsyncStream(httpcore.AsyncNetworkStream):
    def __init__(self, sock: socket.socket, backend: AsyncBackend) -> None:
        self._socket, self._backend = sock, backend
        self._loop = asyncio.get_running_loop()

    async def read(self, max_bytes: int, *_: Any, **__: Any) -> bytes:
        try:
            return await self._receive(max_bytes)
        except OSError as error:
            raise httpcore.ReadError(error) from error

    async def write(self, buffer: bytes, *_: Any, **__: Any) -> None:
        self._backend.attempt.may_have_arrived = True
        try:
            await self._send(buffer)
        except OSError as error:
            raise httpcore.WriteError(error) from error

    async def _receive(self, max_bytes: int) -> bytes:
        data = await self._loop.sock_recv(self._socket, max_bytes)
        # sock_recv does not yield while data is waiting, so a flood could not be cancelled.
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
        return is_socket_readable(self._socket) if info == "is_readable" else None


class _AsyncTlsStream(_AsyncStream):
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
