"""Work that goes on when the call that began it is cancelled, or its event loop ends."""

import asyncio
import inspect
import threading
from collections.abc import Callable, Coroutine
from concurrent import futures
from contextlib import suppress
from contextvars import copy_context
from typing import Any, NamedTuple

from http_tool_adapters.effects import Deadline, Invoke

Loop = asyncio.AbstractEventLoop
_LOOP_CHECK_INTERVAL = 0.05  # asyncio does not tell other threads that a loop has stopped


class CallersLoop:
    """The effect that gives an async call's event loop, and None in a sync call."""

    def run(self) -> None:
        return None

    async def arun(self) -> Loop:
        return asyncio.get_running_loop()


class LoopEndedError(Exception):
    """An event loop stopped before it had finished the work that it was given."""


class Background(NamedTuple):
    """Runs work in a thread, but async work on the caller's loop, to which clients may be bound."""

    loop: Loop | None

    def start(self, work: Callable[[], None]) -> None:
        # No daemon, so that a program's exit waits for it.
        threading.Thread(target=copy_context().run, args=(work,), daemon=False).start()

    def on_loop(self, work: Callable[[], Coroutine[Any, Any, Any]], deadline: Deadline) -> Any:
        if self.loop is None or not self.loop.is_running():
            raise LoopEndedError
        coroutine = work()
        try:
            future = asyncio.run_coroutine_threadsafe(coroutine, self.loop)
        except RuntimeError:
            coroutine.close()
            raise LoopEndedError from None
        while not future.done() and self.loop.is_running():
            futures.wait([future], min(_LOOP_CHECK_INTERVAL, deadline.left()))
        if future.cancel():
            raise LoopEndedError
        return future.result()

    def invoke(self, function: Callable[[], Any], deadline: Deadline) -> None:
        """Calls a function. If the caller's loop ends first, an async one reruns in a new loop."""

        def begin() -> Any:
            return [function()]  # in a list, or Invoke would refuse what an async function gives

        async def finish() -> None:
            await (begun.pop() if begun else function())

        begun = Invoke(begin, deadline).run()
        if inspect.isawaitable(begun[0]):
            with suppress(LoopEndedError):
                self.on_loop(finish, deadline)
                return
            asyncio.run(deadline.bound(finish))
