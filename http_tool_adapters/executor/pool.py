"""Open connections.

Each request in flight leases a lane: an httpx transport with one connection. One shared transport
would scan all its connections for every request, and triple the cost of a call at 64 in flight.
"""

import asyncio
import threading
import time
from collections import OrderedDict
from collections.abc import AsyncGenerator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from http_tool_adapters.executor.lane import KEEP_ALIVE, Lane
from http_tool_adapters.executor.route import Route

MAX_IN_FLIGHT = 100  # for one route in one event loop; further calls wait their turn
MAX_IDLE = 200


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
        self._most_idle = MAX_IDLE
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
                return self._take(route, -1)
        return Lane(route, self._is_async)

    def give_back(self, route: Route, lane: Lane) -> None:
        if lane.has_stray_bytes():
            lane.backend.close()
            return
        lane.idle_since = time.monotonic()
        with self._lock:
            self._idle.setdefault(route, []).append(lane)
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
        """Closes the oldest lanes of the least used route, while they are stale or too many."""
        while self._idle:
            route, lanes = next(iter(self._idle.items()))
            is_fresh = time.monotonic() - lanes[0].idle_since < KEEP_ALIVE
            if is_fresh and self._idle_count <= self._most_idle:
                return
            self._take(route, 0).backend.close()

    def _take(self, route: Route, index: int) -> Lane:
        lane = self._idle[route].pop(index)
        self._idle_count -= 1
        if not self._idle[route]:
            del self._idle[route]
        return lane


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
