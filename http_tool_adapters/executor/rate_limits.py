"""`rate_limit` and `max_in_flight`: one queue for each origin, shared by threads and event loops.

A request holds its place only while it is out, so a call never waits for itself. Only the first
in a queue waits for the rate, so one that leaves has reserved nothing.
"""

import threading
import time
from collections import OrderedDict
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import TypeVar

from http_tool_adapters.effects import Deadline, Flow, Sleep, Wait, shared_future
from http_tool_adapters.errors import DeadlineError
from http_tool_adapters.request.url import Origin

T = TypeVar("T")
_Turn = Future[None]  # done once its request is first in the queue and has a place


@dataclass(slots=True)
class _Queue:
    """One origin's requests, oldest first."""

    waiting: OrderedDict[_Turn, Deadline] = field(default_factory=OrderedDict)
    in_flight: OrderedDict[_Turn, Deadline] = field(default_factory=OrderedDict)


class Limiter:
    """Lets each origin's requests go in order, evenly spaced and so many at once."""

    def __init__(self, rate_limit: float | None, max_in_flight: int | None) -> None:
        self._interval = 1 / rate_limit if rate_limit else 0.0
        self._places = max_in_flight or float("inf")
        self._queues: dict[Origin, _Queue] = {}
        self._not_before: OrderedDict[Origin, float] = OrderedDict()  # soonest first
        # The garbage collector may end an abandoned request in a thread that holds the lock.
        self._lock = threading.RLock()

    def in_turn(self, origin: Origin, deadline: Deadline, sending: Flow[T]) -> Flow[T]:
        turn = shared_future()
        with self._lock:
            queue = self._queues.setdefault(origin, _Queue())
            queue.waiting[turn] = deadline
            self._advance(queue)
        try:
            yield from self._wait(origin, turn, deadline)
            with self._lock:
                queue.in_flight[turn] = deadline
                queue.waiting.pop(turn, None)
                self._note_start(origin)
                self._advance(queue)
            return (yield from sending)
        finally:
            with self._lock:
                queue.waiting.pop(turn, None)
                queue.in_flight.pop(turn, None)
                self._advance(queue)
                if not (queue.waiting or queue.in_flight) and self._queues.get(origin) is queue:
                    del self._queues[origin]

    def _wait(self, origin: Origin, turn: _Turn, deadline: Deadline) -> Flow[None]:
        try:
            if not turn.done():
                yield Wait(turn, deadline)
            wait = self._not_before.get(origin, 0.0) - time.monotonic()
            if not deadline.allows(max(wait, 0)):
                raise deadline.error()
        except DeadlineError:
            raise DeadlineError(
                f"not sent: its turn would not come within the timeout of {deadline.seconds:g} "
                "seconds, as requests to this service are limited; make fewer calls at once"
            ) from None
        if wait > 0:
            yield Sleep(wait)

    def _advance(self, queue: _Queue) -> None:
        # A request in an event loop that was stopped never leaves by itself.
        for requests in (queue.waiting, queue.in_flight):
            while requests and not next(iter(requests.values())).allows(0):
                requests.popitem(last=False)
        first = next(iter(queue.waiting), None)
        if first and not first.done() and len(queue.in_flight) < self._places:
            first.set_result(None)

    def _note_start(self, origin: Origin) -> None:
        now = time.monotonic()
        self._not_before[origin] = now + self._interval
        self._not_before.move_to_end(origin)
        while self._not_before and next(iter(self._not_before.values())) <= now:
            self._not_before.popitem(last=False)
