"""Runs a script in a worker process, and hands each of its requests to the caller.

A thread of its own talks to the worker, so no event loop waits. The caller answers a request, or
stops the script, which the script cannot catch.
"""

import threading
from concurrent.futures import Future
from datetime import UTC, datetime
from queue import SimpleQueue
from typing import Any, NamedTuple

from pydantic_monty import (
    CollectString,
    FunctionSnapshot,
    MontyComplete,
    MontySession,
    NameLookupSnapshot,
)

from http_tool_adapters.agent.scripts.limits import MAX_PRINTED, Limits
from http_tool_adapters.agent.scripts.workers import workers
from http_tool_adapters.effects import shared_future

# Values come as JSON text, which crosses faster than objects; one that holds bytes, in a list.
_PRELUDE = """
from json import loads as _loads
def _request(*request):
    value = _host(*request)
    return _loads(value) if isinstance(value, str) else value[0]
def call(name, arguments=None, pages=None):
    return _request("call", name, arguments, pages)
def call_each(name, list_of_arguments):
    return _request("call_each", name, list(list_of_arguments))
def read_answer(handle):
    return _request("read_answer", handle)
"""
_NO_ACCESS = "a script has no files, environment or network; use call()"
_SPARE_SUSPENSIONS = 10_000  # for imports, sleeps and kept answers


class Request(NamedTuple):
    """A script's call of one of our functions."""

    function: str
    arguments: tuple[Any, ...]


class Finished(NamedTuple):
    """The value of the script's last expression, or the error that ended it."""

    value: Any = None
    error: Exception | None = None


class Sandbox:
    """One run of a script. `next` is the future of its next `Request`, or of `Finished`."""

    def __init__(self, code: str, limits: Limits, now: float, seed: int) -> None:
        workers.check()
        self.next: Future[Request | Finished] = shared_future()
        self.printed = CollectString(MAX_PRINTED)
        self._code = code
        self._results: SimpleQueue[Any] = SimpleQueue()
        self._stopped = threading.Event()
        self._settings: dict[str, Any] = {
            "limits": {
                "max_feed_duration_secs": limits.cpu_seconds,
                "max_memory": limits.memory,
                "max_suspensions": limits.calls + _SPARE_SUSPENSIONS,
            },
            "os_policy": {
                "datetime": datetime.fromtimestamp(now, UTC),
                "random_start": {"seed": seed},
                "sleep": "call_host",
            },
        }
        threading.Thread(target=self._serve, daemon=True).start()

    def answer(self, value: Any) -> None:
        """An exception is raised in the script."""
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
            end = Finished(error=error)
        if not self._stopped.is_set():
            self.next.set_result(end)

    def _run(self, session: MontySession) -> Any:
        pid = session.worker_pid
        session.feed_run(_PRELUDE)
        state = self._turn(pid, session.feed_start, self._code, print_callback=self.printed)
        while state is not None and not isinstance(state, MontyComplete):
            if isinstance(state, NameLookupSnapshot):
                state = self._turn(pid, state.resume)
            elif (result := self._result_of(state)) is None:
                state = self._turn(pid, state.resume_auto)
            else:
                state = self._turn(pid, state.resume, result)
        return state and state.output

    def _turn(self, pid: int | None, resume: Any, *args: Any, **kwargs: Any) -> Any:
        """Lets the worker run, unless the script was stopped. Only then is it worth killing."""
        workers.set_busy(self, pid)
        try:
            return None if self._stopped.is_set() else resume(*args, **kwargs)
        finally:
            workers.set_busy(self, None)

    def _result_of(self, state: Any) -> Any:
        """None for what the sandbox can decide itself: an import, or a name that is unknown."""
        name = state.function_name if isinstance(state, FunctionSnapshot) else "import"
        if name == "_host" and state.args:
            self.next.set_result(Request(str(state.args[0]), state.args[1:]))
            return self._results.get()
        if name == "import" or not state.is_os_function:
            return None
        if name == "time.sleep":
            self._stopped.wait(min(state.args[0], threading.TIMEOUT_MAX))
            return {"return_value": None}
        return {"exception": PermissionError(_NO_ACCESS)}
