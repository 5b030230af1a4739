"""The effect that sends one request and reads its reply."""

from collections.abc import AsyncIterable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import cast

import httpx

from http_tool_adapters.errors import DeadlineError
from http_tool_adapters.executor.debug_log import masked_log
from http_tool_adapters.executor.effects import Invoke
from http_tool_adapters.executor.engine import Engine
from http_tool_adapters.executor.lane import Lane
from http_tool_adapters.executor.pool import MAX_IN_FLIGHT, Pool
from http_tool_adapters.executor.route import Attempt, Route
from http_tool_adapters.response.answer import Reply
from http_tool_adapters.response.compression import too_large, unpack
from http_tool_adapters.response.masking import Redactor


@dataclass(slots=True, repr=False)
class Send:
    engine: Engine
    request: httpx.Request
    route: Route
    attempt: Attempt
    limit: int
    redactor: Redactor
    _is_queued: bool = False

    def run(self) -> Reply:
        if self.engine.transport:
            self._pass_on_timeout()
            return self._exchange(self.engine.transport)
        with self._lane(self.engine.pools.of_threads) as lane:
            return self._exchange(lane.transport)

    async def arun(self) -> Reply:
        deadline = self.attempt.deadline
        if self.engine.async_transport:
            self._pass_on_timeout()
            return await deadline.bound(partial(self._aexchange, self.engine.async_transport))
        if self.engine.transport:
            # Passing it by would send a test's calls to the real service.
            return cast(Reply, await Invoke(self.run, deadline).arun())
        try:
            return await deadline.bound(self._in_turn)
        except DeadlineError as error:
            if self._is_queued:
                error.args = (f"{error}; it was never sent, as {MAX_IN_FLIGHT} calls were ahead",)
            raise

    def _pass_on_timeout(self) -> None:
        self.request.extensions["timeout"] = httpx.Timeout(self.attempt.deadline.left()).as_dict()

    async def _in_turn(self) -> Reply:
        pool = await self.engine.pools.of_this_loop()
        self._is_queued = True
        with pool.turnstile(self.route) as places:
            async with places:
                self._is_queued = False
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

    def _exchange(self, transport: httpx.BaseTransport) -> Reply:
        self.attempt.may_have_arrived = True
        with masked_log(self.redactor):
            response = transport.handle_request(self.request)
            try:
                body = _Body(self, response)
                for chunk in cast(Iterable[bytes], response.stream):
                    body.add(chunk)
            finally:
                response.close()
        return body.reply()

    async def _aexchange(self, transport: httpx.AsyncBaseTransport) -> Reply:
        self.attempt.may_have_arrived = True
        with masked_log(self.redactor):
            response = await transport.handle_async_request(self.request)
            try:
                body = _Body(self, response)
                async for chunk in cast(AsyncIterable[bytes], response.stream):
                    body.add(chunk)
            finally:
                await response.aclose()
        return body.reply()


class _Body:
    """Collects a response's chunks, within the limit and the deadline."""

    def __init__(self, send: Send, response: httpx.Response) -> None:
        self._send, self._response, self._size = send, response, 0
        self._chunks: list[bytes] = []
        length = response.headers.get("content-length", "")
        has_body = send.request.method != "HEAD" and response.status_code != 304
        if has_body and length.isdecimal() and float(length) > send.limit:
            raise too_large(send.limit)

    def add(self, chunk: bytes) -> None:
        self._size += len(chunk)
        if self._size > self._send.limit:
            raise too_large(self._send.limit)
        self._send.attempt.deadline.left()
        self._chunks.append(chunk)

    def reply(self) -> Reply:
        status, headers = self._response.status_code, self._response.headers
        packed, encoding = b"".join(self._chunks), headers.get("content-encoding", "")
        return Reply(status, headers, unpack(packed, encoding, self._send.limit))
