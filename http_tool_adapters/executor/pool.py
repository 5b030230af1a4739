"""Open connections.

Each request in flight leases a lane: an httpx transport with one connection. One shared transport
would scan all its connections for every request, and triple the cost of a call at 64 in flight.
"""

import asyncio
import ssl
import threading
from collections import OrderedDict
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import httpx

from http_tool_adapters.errors import DefinitionError
from http_tool_adapters.executor.route import Route
from http_tool_adapters.executor.tls import VERIFIED, ssl_context

if TYPE_CHECKING:
    from http_tool_adapters.executor.backends import Backend

MAX_IN_FLIGHT = 100  # for one route in one event loop; further calls wait their turn
MAX_IDLE = 200
# Long enough to outlast a model's turn, and short of the 60 seconds at which balancers hang up.
_LIMITS = httpx.Limits(max_connections=1, keepalive_expiry=30)
_NO_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # given none, httpx would build one for each lane

_NO_LOCK = nullcontext()


class Lane(NamedTuple):
    transport: Any
    backend: "Backend"

    def drop_locks(self) -> None:
        """httpcore's async locks cost a seventh of a call, and a lane has one user at a time.

        The names are private. If they move, this sets unused attributes and only speed is lost.
        """
        for connection in self.transport._pool.connections:
            connection._request_lock = _NO_LOCK
            if protocol := getattr(connection, "_connection", None):
                protocol._state_lock = _NO_LOCK


@dataclass(slots=True)
class _Turnstile:
    places: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(MAX_IN_FLIGHT))
    users: int = 0


class Pool:
    """The lanes of all threads, or of one event loop."""

    def __init__(self, is_async: bool) -> None:
        self._is_async = is_async
        self._idle: OrderedDict[Route, list[Lane]] = OrderedDict()
        self._idle_count = 0
        self._lock = threading.Lock()
        self._is_closed = False
        self._turnstiles: dict[Route, _Turnstile] = {}

    @contextmanager
    def turnstile(self, route: Route) -> Iterator[asyncio.Semaphore]:
        """The route's places in flight, which are forgotten when nobody wants one."""
        turnstile = self._turnstiles.get(route) or self._turnstiles.setdefault(route, _Turnstile())
        turnstile.users += 1
        try:
            yield turnstile.places
        finally:
            turnstile.users -= 1
            if not turnstile.users:
                del self._turnstiles[route]

    def lease(self, route: Route) -> Lane:
        with self._lock:
            if route in self._idle:
                return self._take(route)
        return self._new_lane(route)

    def give_back(self, route: Route, lane: Lane) -> None:
        with self._lock:
            self._idle.setdefault(route, []).append(lane)
            self._idle.move_to_end(route)
            self._idle_count += 1
            if self._idle_count > MAX_IDLE or self._is_closed:
                self._take(next(iter(self._idle))).backend.close()

    def _take(self, route: Route) -> Lane:
        lane = self._idle[route].pop()
        self._idle_count -= 1
        if not self._idle[route]:
            del self._idle[route]
        return lane

    def _new_lane(self, route: Route) -> Lane:
        # Imported late, as httpx imports httpcore: it is slow to load.
        from http_tool_adapters.executor.backends import AsyncBackend, SyncBackend

        kind = httpx.AsyncHTTPTransport if self._is_async else httpx.HTTPTransport
        backend = AsyncBackend() if self._is_async else SyncBackend()
        try:
            transport = kind(
                verify=route.ssl_context or _NO_TLS, limits=_LIMITS, proxy=_proxy(route.proxy)
            )
        except ImportError as error:
            raise DefinitionError('a SOCKS proxy needs: pip install "httpx[socks]"') from error
        # httpx has no public way to pass a backend. The deadline tests fail if this name moves.
        transport._pool._network_backend = backend
        return Lane(transport, backend)

    def close(self, is_inherited: bool = False) -> None:
        if is_inherited:
            self._lock = threading.Lock()  # a thread of the parent process may have held it
        with self._lock:
            self._is_closed = True
            while self._idle:
                self._take(next(iter(self._idle))).backend.close()


def _proxy(url: str | None) -> httpx.Proxy | None:
    if url is None:
        return None
    try:
        return httpx.Proxy(
            url, ssl_context=ssl_context(VERIFIED, {}) if url.startswith("https") else None
        )
    except (ValueError, httpx.InvalidURL):
        raise DefinitionError(
            "the proxy variable in the environment is not a valid proxy URL"
        ) from None


class Pools:
    """An executor's pools in one process."""

    def __init__(self) -> None:
        self.of_threads = Pool(is_async=False)
        self._of_loops: dict[
            asyncio.AbstractEventLoop, tuple[Pool, AsyncGenerator[None, None]]
        ] = {}

    async def of_this_loop(self) -> Pool:
        loop = asyncio.get_running_loop()
        if loop not in self._of_loops:
            for ended in [other for other in list(self._of_loops) if other.is_closed()]:
                self._close_loop(ended)
            keeper = self._until_loop_ends(loop)
            self._of_loops[loop] = Pool(is_async=True), keeper
            await anext(keeper)
        return self._of_loops[loop][0]

    async def _until_loop_ends(self, loop: asyncio.AbstractEventLoop) -> AsyncGenerator[None, None]:
        """asyncio has no hook for a loop's end, but it does close the generators begun in it."""
        try:
            yield
        finally:
            if entry := self._of_loops.pop(loop, None):
                entry[0].close()

    def _close_loop(self, loop: asyncio.AbstractEventLoop, is_inherited: bool = False) -> None:
        if entry := self._of_loops.pop(loop, None):
            entry[0].close(is_inherited)
            # The generator awaits nothing, so one step ends it, with or without its loop.
            with suppress(StopIteration, RuntimeError):
                entry[1].aclose().send(None)

    def close(self, is_inherited: bool = False) -> None:
        self.of_threads.close(is_inherited)
        for loop in list(self._of_loops):
            self._close_loop(loop, is_inherited)
