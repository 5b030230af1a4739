"""A call is written once, as a generator that yields effects. Two small loops run it."""

import asyncio
import inspect
import threading
import time
from collections.abc import Awaitable, Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from typing import Any, NamedTuple, Protocol, TypeVar, cast

from http_tool_adapters.errors import DeadlineError, DefinitionError

T = TypeVar("T")
_LONGEST_WAIT = 24 * 86400  # seconds; Windows counts a wait's milliseconds in 31 bits


class Effect(Protocol):
    """One piece of I/O, in its sync and its async form."""

    def run(self) -> Any: ...

    async def arun(self) -> Any: ...


Flow = Generator[Effect, Any, T]


# Both resume the flow outside the `except` block, or what it raises would keep the effect's own
# error, with any credential in its text, as its context.
def drive(flow: Flow[T]) -> T:
    try:
        effect = next(flow)
        while True:
            resume: Callable[[Any], Effect]
            try:
                resume, outcome = flow.send, effect.run()
            except BaseException as error:
                resume, outcome = flow.throw, error
            effect = resume(outcome)
    except StopIteration as finished:
        return cast(T, finished.value)


async def adrive(flow: Flow[T]) -> T:
    try:
        effect = next(flow)
        while True:
            resume: Callable[[Any], Effect]
            try:
                resume, outcome = flow.send, await effect.arun()
            except BaseException as error:
                resume, outcome = flow.throw, error
            effect = resume(outcome)
    except StopIteration as finished:
        return cast(T, finished.value)


# Called every so often during long work, which it ends by raising.
CheckTime = Callable[[], object] | None


class Deadline:
    """A timeout that is running."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.started = time.monotonic()

    def elapsed(self) -> float:
        return time.monotonic() - self.started

    def allows(self, wait: float) -> bool:
        return self.elapsed() + wait < self.seconds

    def left(self) -> float:
        """Gives the seconds that remain, and raises once there are none."""
        left = self.seconds - self.elapsed()
        if left <= 0:
            raise self.error()
        return left if left < _LONGEST_WAIT else _LONGEST_WAIT

    def error(self) -> DeadlineError:
        return DeadlineError(f"no complete answer within the timeout of {self.seconds:g} seconds")

    async def bound(self, work: Callable[[], Awaitable[T]]) -> T:
        try:
            async with asyncio.timeout(self.left()) as timeout:
                return await work()
        except TimeoutError:
            if timeout.expired():
                raise self.error() from None
            raise


class Sleep(NamedTuple):
    """Waits."""

    seconds: float

    def run(self) -> None:
        time.sleep(self.seconds)

    async def arun(self) -> None:
        await asyncio.sleep(self.seconds)


def compute(work: Callable[[], T], is_long: bool) -> Flow[T]:
    """Keeps long work off the event loop. The work itself must mind the deadline."""
    outcome: T = (yield Invoke(work, deadline=None)) if is_long else work()
    return outcome


class Gather(NamedTuple):
    """Runs flows side by side, to their ends, and gives their results or the first one's error."""

    flows: Sequence[Flow[Any]]
    at_once: int

    def run(self) -> list[Any]:
        threads = ThreadPoolExecutor(self.at_once)
        try:
            runs = [threads.submit(copy_context().run, drive, flow) for flow in self.flows]
            wait(runs)
        finally:
            threads.shutdown(cancel_futures=True)  # after Ctrl-C, no further flow starts
        return [run.result() for run in runs]

    async def arun(self) -> list[Any]:
        places = asyncio.Semaphore(self.at_once)

        async def in_turn(flow: Flow[Any]) -> Any:
            async with places:
                return await adrive(flow)

        runs = [asyncio.ensure_future(in_turn(flow)) for flow in self.flows]
        await asyncio.gather(*runs, return_exceptions=True)
        return [run.result() for run in runs]


def shared_future() -> Future[Any]:
    """Makes a future that no waiter can cancel for the others."""
    future: Future[Any] = Future()
    future.set_running_or_notify_cancel()
    return future


class Wait(NamedTuple):
    """Waits for a future, which any thread or event loop may finish."""

    future: Future[Any]
    deadline: Deadline | None

    def run(self) -> Any:
        try:
            return self.future.result(self.deadline.left() if self.deadline else None)
        except TimeoutError:
            if self.deadline and not self.future.done():
                raise self.deadline.error() from None
        return self.future.result()

    async def arun(self) -> Any:
        if self.deadline is None:
            return await asyncio.wrap_future(self.future)
        return await self.deadline.bound(lambda: asyncio.wrap_future(self.future))


class Invoke(NamedTuple):
    """Calls a function that may block or be async, within the deadline and off the event loop."""

    function: Callable[[], Any]
    deadline: Deadline | None

    def run(self) -> Any:
        outcome = (
            Wait(self._start_thread(), self.deadline).run() if self.deadline else self.function()
        )
        if inspect.isawaitable(outcome):
            if inspect.iscoroutine(outcome):
                outcome.close()
            name = getattr(outcome, "__name__", type(outcome).__name__)
            raise DefinitionError(f"{name}: an async function works only in async calls")
        return outcome

    async def arun(self) -> Any:
        if inspect.iscoroutinefunction(self.function):
            outcome = self.function()
        else:
            outcome = await Wait(self._start_thread(), self.deadline).arun()
        if not inspect.isawaitable(outcome):
            return outcome
        return await (self.deadline.bound(lambda: outcome) if self.deadline else outcome)

    def _start_thread(self) -> Future[Any]:
        future = shared_future()

        def work() -> None:
            try:
                future.set_result(self.function())
            except BaseException as error:
                future.set_exception(error)

        # A daemon of its own: a pool's thread that is stuck would hold up the program's exit.
        threading.Thread(target=copy_context().run, args=(work,), daemon=True).start()
        return future
