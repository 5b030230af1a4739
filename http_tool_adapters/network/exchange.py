"""Sends one request through a pooled connection or a custom transport, and reads the answer."""

import logging
from collections.abc import AsyncIterable, Iterable, Iterator
from contextlib import AbstractContextManager, aclosing, closing, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import cast

import httpx

from http_tool_adapters.effects import Invoke
from http_tool_adapters.errors import DeadlineError
from http_tool_adapters.network.attempt import Attempt
from http_tool_adapters.network.pool import MAX_IN_FLIGHT, Pools
from http_tool_adapters.network.route import Route
from http_tool_adapters.response.masking import Redactor


@dataclass(slots=True, repr=False)
class Exchange:
    """The effect that sends an attempt's request and feeds its collector."""

    attempt: Attempt
    route: Route
    pools: Pools
    transport: httpx.BaseTransport | None
    async_transport: httpx.AsyncBaseTransport | None
    _is_queued: bool = False

    def run(self) -> None:
        if self.transport:
            return self._send(self.transport)
        with self.pools.of_threads.lease(self.route, self.attempt) as transport:
            return self._send(transport)

    async def arun(self) -> None:
        deadline = self.attempt.deadline
        if self.async_transport:
            return await deadline.bound(partial(self._asend, self.async_transport))
        if self.transport:  # passing it by would send a test's calls to the real service
            return cast(None, await Invoke(self.run, deadline).arun())
        try:
            return await deadline.bound(self._in_turn)
        except DeadlineError as error:
            if self._is_queued:
                error.args = (f"{error}; it was never sent, as {MAX_IN_FLIGHT} calls were ahead",)
            raise

    async def _in_turn(self) -> None:
        pool = await self.pools.of_this_loop()
        self._is_queued = True
        async with pool.semaphore(self.route):
            self._is_queued = False
            with pool.lease(self.route, self.attempt) as transport:
                await self._asend(transport)

    def _send(self, transport: httpx.BaseTransport) -> None:
        request, collector = self.attempt.request, self.attempt.collector
        self.attempt.may_have_arrived = True
        with (
            mask_debug_log(self.attempt.redactor),
            closing(transport.handle_request(request)) as got,
        ):
            collector.start(request.method, got.status_code, got.headers)
            for chunk in cast(Iterable[bytes], got.stream):
                self.attempt.received += len(chunk)
                if not collector.add(chunk):
                    break
                self.attempt.deadline.left()

    async def _asend(self, transport: httpx.AsyncBaseTransport) -> None:
        request, collector = self.attempt.request, self.attempt.collector
        self.attempt.may_have_arrived = True
        with mask_debug_log(self.attempt.redactor):
            async with aclosing(await transport.handle_async_request(request)) as got:
                collector.start(request.method, got.status_code, got.headers)
                async for chunk in cast(AsyncIterable[bytes], got.stream):
                    self.attempt.received += len(chunk)
                    if not collector.add(chunk):
                        break
                    self.attempt.deadline.left()


_NO_MASKING = nullcontext()
_httpcore_log = logging.getLogger("httpcore.http11")
_current: ContextVar[Redactor | None] = ContextVar("redactor", default=None)


def mask_debug_log(redactor: Redactor) -> AbstractContextManager[None]:
    """Masks httpcore's DEBUG log of response headers, where a Location may repeat a key."""
    return _mask_records(redactor) if _httpcore_log.isEnabledFor(logging.DEBUG) else _NO_MASKING


@contextmanager
def _mask_records(redactor: Redactor) -> Iterator[None]:
    _httpcore_log.addFilter(_mask_record)
    previous = _current.get()
    _current.set(redactor)
    try:
        yield
    finally:
        _current.set(previous)  # not reset(), which fails if an abandoned task is collected


def _mask_record(record: logging.LogRecord) -> bool:
    if redactor := _current.get():
        record.msg, record.args = redactor.mask(record.getMessage()), ()
    return True
