"""Runs a script in a worker process, and hands each of its requests to the caller.

A thread of its own talks to the worker, so no event loop waits. The caller answers a request, or
stops the script, which the script cannot catch.
"""

import re
import threading
from collections.abc import Callable
from concurrent.futures import Future
from datetime import UTC, datetime
from queue import SimpleQueue
from typing import Any, NamedTuple

from pydantic_monty import (
    CollectString,
    FunctionSnapshot,
    MontyComplete,
    MontyRuntimeError,
    MontySession,
    MontySyntaxError,
    NameLookupSnapshot,
)

from http_tool_adapters.agent.scripts.limits import MAX_PRINTED, Limits
from http_tool_adapters.agent.scripts.source import PRELUDE, split_last_statement, write_imports
from http_tool_adapters.agent.scripts.value_checks import TooLargeError, check_size
from http_tool_adapters.agent.scripts.workers import workers
from http_tool_adapters.effects import shared_future

_NO_ACCESS = "a script has no files, environment or network; use call()"
_MAX_SUSPENSIONS = 2**31  # each look at the clock is one, so only the time limits bound them


class Request(NamedTuple):
    """A script's call of one of our functions."""

    function: str
    arguments: tuple[Any, ...]
    size: int  # in bytes, roughly


class Finished(NamedTuple):
    """The value of the script's last expression, or the error that ended it."""

    value: Any = None
    error: Exception | None = None


class Sandbox:
    """One run of a script. `next` is the future of its next `Request`, or of `Finished`."""

    def __init__(self, code: str, limits: Limits, clock: Callable[[], float], seed: int) -> None:
        workers.check()
        self.next: Future[Request | Finished] = shared_future()
        self.printed = CollectString(MAX_PRINTED)
        self._code, self._memory, self._clock = code, limits.memory, clock
        self._results: SimpleQueue[Any] = SimpleQueue()
        self._stopped = threading.Event()
        self._settings: dict[str, Any] = {
            "limits": {
                "max_feed_duration_secs": limits.cpu_seconds,
                "max_memory": limits.memory,
                "max_suspensions": _MAX_SUSPENSIONS,
            },
            "os_policy": {
                "datetime": "call_host",
                "random_start": {"seed": seed},
                "sleep": "call_host",
            },
        }
        threading.Thread(target=self._serve, daemon=True).start()

    def answer(self, value: Any) -> None:
        """Resumes the script with a value. If that is an exception, the script raises it."""
        self.next = shared_future()
        self._results.put({"exception" if isinstance(value, Exception) else "return_value": value})

    def stop(self) -> None:
        self._stopped.set()
        self._results.put(None)
        workers.kill(self)

    def _serve(self) -> None:
        try:
            with workers.pool().checkout(**self._settings) as session:
                end = Finished(self._run(session))
        except Exception as error:
            # Its frames would hold the script's values until the next garbage collection.
            end = Finished(error=error.with_traceback(None))
        if not self._stopped.is_set():
            self.next.set_result(end)

    def _run(self, session: MontySession) -> Any:
        pid = session.worker_pid
        session.feed_run(PRELUDE + write_imports(self._code))
        code = self._wrap_last_expression(session)
        state = self._let_run(pid, session.feed_start, code, print_callback=self.printed)
        while state is not None and not isinstance(state, MontyComplete):
            if isinstance(state, NameLookupSnapshot):
                state = self._let_run(pid, state.resume)
            elif (result := self._handle(state)) is None:
                state = self._let_run(pid, state.resume_auto)
            else:
                state = self._let_run(pid, state.resume, result)
        value = state and state.output
        if value is None:
            check_size(
                self.printed.output, max(self._memory, MAX_PRINTED), "What the script printed"
            )
        check_size(value, self._memory, "The script's value")
        return value

    def _wrap_last_expression(self, session: MontySession) -> str:
        """The code, with its value made plain data. Every line keeps its number."""
        before, last = split_last_statement(self._code)
        last = re.sub(r"^return\b", "", last)  # the sandbox allows it outside a function
        try:
            # Compiled and not run, to learn whether it is an expression.
            self._let_run(
                session.worker_pid,
                session.feed_run,
                f"async def _check(): ({last}\n) or _[{last}\n]",
            )
        except (MontySyntaxError, MontyRuntimeError):
            return self._code
        return f"{before}_as_data(({last}\n))"

    def _let_run(self, pid: int | None, resume: Any, *args: Any, **kwargs: Any) -> Any:
        """Lets the worker run, unless the script was stopped. It can be killed meanwhile."""
        workers.set_busy(self, pid)
        try:
            return None if self._stopped.is_set() else resume(*args, **kwargs)
        finally:
            workers.set_busy(self, None)

    def _handle(self, state: Any) -> Any:
        """Answers a suspended script. None leaves it to the sandbox: an import, an unknown name."""
        name = state.function_name if isinstance(state, FunctionSnapshot) else "import"
        if name == "_host" and state.args:
            return self._ask_host(state.args)
        if name == "import" or not state.is_os_function:
            return None
        if name in ("time.sleep", "asyncio.sleep"):
            self._stopped.wait(min(state.args[0], threading.TIMEOUT_MAX))
            return {"return_value": None}
        if name == "time.time":
            return {"return_value": self._clock()}
        if name in ("datetime.now", "date.today"):
            zone = state.args[0] if state.args else None
            now = datetime.fromtimestamp(self._clock(), zone or UTC).replace(tzinfo=zone)
            return {"return_value": now.date() if name == "date.today" else now}
        return {"exception": PermissionError(_NO_ACCESS)}

    def _ask_host(self, request: tuple[Any, ...]) -> Any:
        try:
            size = check_size(request, self._memory, "an argument")
        except TooLargeError as error:
            return {"exception": ValueError(f"{error}; nothing was sent")}
        self.next.set_result(Request(str(request[0]), request[1:], size))
        return self._results.get()
