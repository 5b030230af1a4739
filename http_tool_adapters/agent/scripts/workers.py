"""The process's one pool of sandbox workers, started on first use and ended at exit."""

import atexit
import os
import signal
import threading
from contextlib import suppress

from pydantic_monty import Monty

from http_tool_adapters.errors import DefinitionError

MAX_WORKERS = 16
# The CPU clock needs one. Each script's own limits end it far sooner.
_LONGEST_TURN = 7 * 24 * 3600


class Workers:
    """Knows which workers are running a script, so that they can be killed."""

    def __init__(self) -> None:
        self._pool: Monty | None = None
        self._inherited: Monty | None = None  # held, since dropping it would end its workers
        self._busy: dict[object, int] = {}  # process IDs, by who has checked them out
        self._lock = threading.Lock()

    def check(self) -> None:
        """The sandbox's own threads do not survive a fork, and it would wait for them for ever."""
        if self._inherited is not None:
            raise DefinitionError(
                "run_code: this process was forked from one that had run a script; "
                'fork before the first script, or use the "spawn" start method'
            )

    def pool(self) -> Monty:
        with self._lock:
            if self._pool is None:
                self._pool = Monty(
                    max_processes=MAX_WORKERS, execution_clock="cpu", request_timeout=_LONGEST_TURN
                ).__enter__()
            return self._pool

    def set_busy(self, holder: object, pid: int | None) -> None:
        with self._lock:
            self._busy.pop(holder, None)
            if pid is not None:
                self._busy[holder] = pid

    def kill(self, holder: object) -> None:
        # Under the lock, or the worker could by then be running another user's script.
        with self._lock, suppress(KeyError, OSError):
            os.kill(self._busy.pop(holder), getattr(signal, "SIGKILL", signal.SIGTERM))

    def close(self) -> None:
        for holder in list(self._busy):
            self.kill(holder)
        if self._pool is not None:
            self._pool.__exit__(None, None, None)

    def forget(self) -> None:
        """In a forked child, which must neither use nor end its parent's workers."""
        if self._pool is not None:
            self._inherited = self._pool
        self._pool, self._busy, self._lock = None, {}, threading.Lock()


workers = Workers()
atexit.register(workers.close)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=workers.forget)
