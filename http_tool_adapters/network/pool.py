"""Open connections.

Each request in flight leases an httpx transport with one connection. One shared transport would
scan all its connections for every request, and triple the cost of a call at 64 in flight.
"""

import asyncio
import threading
import time
from collections import OrderedDict
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any
from weakref import WeakValueDictionary

from http_tool_adapters.network.attempt import Attempt
from http_tool_adapters.network.route import KEEP_ALIVE, Route

if TYPE_CHECKING:
    from http_tool_adapters.network.connection import Connection

MAX_IN_FLIGHT = 100  # for one route in one event loop; further calls wait their turn
MAX_IDLE = 200
_Watcher = AsyncGenerator[None, None]


class ConnectionPool:
    """The idle connections of all threads, or of one event loop."""

    def __init__(self, is_async: bool) -> None:
        self._is_async = is_async
        self._idle: OrderedDict[Route, list[Connection]] = OrderedDict()
        self._idle_count = 0
        self._lock = threading.Lock()
        self._most_idle = MAX_IDLE
        self._semaphores: WeakValueDictionary[Route, asyncio.Semaphore] = WeakValueDictionary()

    def semaphore(self, route: Route) -> asyncio.Semaphore:
        """Gives the limit on the route's calls in flight. It is dropped when no call holds it."""
        if (places := self._semaphores.get(route)) is None:
            places = self._semaphores[route] = asyncio.Semaphore(MAX_IN_FLIGHT)
        return places

    @contextmanager
    def lease(self, route: Route, attempt: Attempt) -> Iterator[Any]:
        """Lends a connection's transport to one attempt, and takes it back afterwards."""
        with self._lock:
            connection = self._take(route, -1) if route in self._idle else None
        if connection is None:
            # Imported late, as httpx imports httpcore: it is slow to load.
            from http_tool_adapters.network.connection import Connection

            connection = Connection(route, self._is_async)
        elif self._is_async:
            connection.drop_locks()
        connection.backend.attempt = attempt
        try:
            yield connection.transport
        except BaseException:
            connection.backend.close()  # it may be in the middle of an answer
            raise
        del connection.backend.attempt  # or an idle connection would keep the whole answer
        if not connection.is_reusable():
            return connection.backend.close()
        connection.idle_since = time.monotonic()
        with self._lock:
            self._idle.setdefault(route, []).append(connection)
            self._idle.move_to_end(route)
            self._idle_count += 1
            self._trim()

    def close(self, is_inherited: bool = False) -> None:
        if is_inherited:
            self._lock = threading.Lock()  # a thread of the parent process may have held it
        with self._lock:
            self._most_idle = 0
            self._trim()

    def _trim(self) -> None:
        """Closes the oldest connections of the least used route, while stale or too many."""
        while self._idle:
            route, connections = next(iter(self._idle.items()))
            is_fresh = time.monotonic() - connections[0].idle_since < KEEP_ALIVE
            if is_fresh and self._idle_count <= self._most_idle:
                return
            self._take(route, 0).backend.close()

    def _take(self, route: Route, index: int) -> "Connection":
        connection = self._idle[route].pop(index)
        self._idle_count -= 1
        if not self._idle[route]:
            del self._idle[route]
        return connection


class Pools:
    """An executor's pools in one process."""

    def __init__(self) -> None:
        self.of_threads = ConnectionPool(is_async=False)
        self._of_loops: dict[asyncio.AbstractEventLoop, tuple[ConnectionPool, _Watcher]] = {}

    async def of_this_loop(self) -> ConnectionPool:
        loop = asyncio.get_running_loop()
        if loop not in self._of_loops:
            for ended in [other for other in list(self._of_loops) if other.is_closed()]:
                self._close_loop(ended)
            watcher = self._until_loop_ends(loop)
            self._of_loops[loop] = ConnectionPool(is_async=True), watcher
            await anext(watcher)
        return self._of_loops[loop][0]

    async def _until_loop_ends(self, loop: asyncio.AbstractEventLoop) -> _Watcher:
        """Closes the pool when its loop ends. asyncio has no hook, but does close generators."""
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
