"""The effect that sends one request and reads its reply, and the one place for httpx's errors."""

import logging
import re
import ssl
from collections.abc import AsyncIterable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import cast

import httpx

from http_tool_adapters.errors import HttpToolError, NetworkError
from http_tool_adapters.executor.effects import Invoke
from http_tool_adapters.executor.engine import Engine
from http_tool_adapters.executor.pool import Lane, Pool
from http_tool_adapters.executor.route import Attempt, Route
from http_tool_adapters.response.answer import Reply
from http_tool_adapters.response.compression import too_large, unpack
from http_tool_adapters.response.masking import Redactor

_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)
_QUOTED_BYTES = re.compile(r":? *(bytearray\(|\bb['\"]).*", re.S)
_HOST_IN_TLS_ERROR = re.compile(r",? certificate is not valid for .*| \(_ssl\.c:\d+\)")


@dataclass(slots=True, repr=False)
class Send:
    engine: Engine
    request: httpx.Request
    route: Route
    attempt: Attempt
    limit: int
    redactor: Redactor

    def run(self) -> Reply:
        if self.engine.transport:
            return self._exchange(self.engine.transport, is_custom=True)
        with self._lane(self.engine.pools.of_threads) as lane:
            return self._exchange(lane.transport)

    async def arun(self) -> Reply:
        if transport := self.engine.async_transport:
            return await self.attempt.deadline.bound(
                lambda: self._aexchange(transport, is_custom=True)
            )
        if self.engine.transport:
            # Passing it by would send a test's calls to the real service.
            return cast(Reply, await Invoke(self.run, self.attempt.deadline).arun())
        return await self.attempt.deadline.bound(self._in_turn)

    async def _in_turn(self) -> Reply:
        pool = await self.engine.pools.of_this_loop()
        with pool.turnstile(self.route) as places:
            async with places:
                with self._lane(pool) as lane:
                    lane.drop_locks()
                    return await self._aexchange(lane.transport)

    @contextmanager
    def _lane(self, pool: Pool) -> Iterator[Lane]:
        lane = pool.lease(self.route)
        lane.backend.attempt = self.attempt
        try:
            yield lane
        except BaseException:
            lane.backend.close()  # it may be in the middle of an answer
            raise
        pool.give_back(self.route, lane)

    def _exchange(self, transport: httpx.BaseTransport, is_custom: bool = False) -> Reply:
        with _Exchange(self, is_custom) as exchange:
            response = transport.handle_request(self.request)
            try:
                exchange.begin(response)
                for chunk in cast(Iterable[bytes], response.stream):
                    exchange.add(chunk)
            finally:
                response.close()
            return exchange.reply(response)

    async def _aexchange(
        self, transport: httpx.AsyncBaseTransport, is_custom: bool = False
    ) -> Reply:
        with _Exchange(self, is_custom) as exchange:
            response = await transport.handle_async_request(self.request)
            try:
                exchange.begin(response)
                async for chunk in cast(AsyncIterable[bytes], response.stream):
                    exchange.add(chunk)
            finally:
                await response.aclose()
            return exchange.reply(response)

    def failure(self, error: Exception) -> HttpToolError:
        """Ours for one of httpx's errors, whose text may quote what the service sent back."""
        if isinstance(error, _NEVER_SENT):
            self.attempt.may_have_arrived = False
        if isinstance(error, httpx.TimeoutException):
            return self.attempt.deadline.error()
        reason = (
            _HOST_IN_TLS_ERROR.sub("", _QUOTED_BYTES.sub("", str(error))) or type(error).__name__
        )
        what = "could not connect" if isinstance(error, _NEVER_SENT) else "the connection failed"
        failure = NetworkError(f"{what} ({self.redactor.conceal(reason)[:300]})")
        failure.__cause__ = None if self.redactor else error
        return failure


# In TLS 1.3 a refused client certificate arrives as a bare SSLError from the first read.
TRANSPORT_ERRORS = (httpx.RequestError, ssl.SSLError, ConnectionError)


class _Exchange:
    """What the sync and the async exchange have in common."""

    def __init__(self, send: Send, is_custom: bool) -> None:
        self._send, self._size = send, 0
        self._chunks: list[bytes] = []
        if is_custom:
            send.request.extensions["timeout"] = httpx.Timeout(
                send.attempt.deadline.left()
            ).as_dict()

    def __enter__(self) -> "_Exchange":
        self._send.attempt.may_have_arrived = True
        if _httpcore_log.isEnabledFor(logging.DEBUG):
            _httpcore_log.addFilter(_mask_record)
        self._token = _current_redactor.set(self._send.redactor)
        return self

    def __exit__(self, *_: object) -> None:
        _current_redactor.reset(self._token)

    def begin(self, response: httpx.Response) -> None:
        length = response.headers.get("content-length", "")
        has_body = self._send.request.method != "HEAD" and response.status_code != 304
        if has_body and length.isdecimal() and float(length) > self._send.limit:
            raise too_large(self._send.limit)

    def add(self, chunk: bytes) -> None:
        self._size += len(chunk)
        if self._size > self._send.limit:
            raise too_large(self._send.limit)
        self._send.attempt.deadline.left()
        self._chunks.append(chunk)

    def reply(self, response: httpx.Response) -> Reply:
        encoding = response.headers.get("content-encoding", "")
        return Reply(
            response.status_code,
            response.headers,
            unpack(b"".join(self._chunks), encoding, self._send.limit),
        )


# At DEBUG, httpcore logs response headers, where a redirect's Location may repeat a key.
_httpcore_log = logging.getLogger("httpcore.http11")
_current_redactor: ContextVar[Redactor | None] = ContextVar("redactor", default=None)


def _mask_record(record: logging.LogRecord) -> bool:
    if redactor := _current_redactor.get():
        record.msg, record.args = redactor.mask(record.getMessage()), ()
    return True
