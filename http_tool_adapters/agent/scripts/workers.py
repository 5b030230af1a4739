"""The process's one pool of sandbox workers, started on first use and ended at exit."""

import atexit
import os
import signal
import threading
from contextlib import suppress
from functools import partial

from pydantic_monty import Monty

from http_tool_adapters.errors import DefinitionError

MAX_WORKERS = 16
# The CPU clock needs a timeout. Each script's own limits end it far sooner.
_LONGEST_TURN = 7 * 24 * 3600


class Workers:
    """Knows which workers are running a script, so that they can be killed."""

    def __init__(self) -> None:
        self._pool: Monty | None = None
        self._inherited: Monty | None = None  # held, since dropping it would end its workers
        self._busy: dict[object, int] = {}  # process IDs, by who has checked them out
        self._lock = threading.RLock()  # a signal's handler may take it again
        self._is_ending = False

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
                start = partial(Monty, max_processes=MAX_WORKERS, request_timeout=_LONGEST_TURN)
                try:
                    self._pool = start(execution_clock="cpu").__enter__()
                except Exception:  # only Linux has the CPU clock; any other fault comes again
                    self._pool = start(execution_clock="wall").__enter__()
            return self._pool

    def set_busy(self, holder: object, pid: int | None) -> None:
        with self._lock:
            self._busy.pop(holder, None)
            if pid is not None:
                self._busy[holder] = pid
            if self._is_ending:
                self.kill(holder)

    def kill(self, holder: object) -> None:
        # Under the lock, or the worker could by then be running another user's script.
        with self._lock, suppress(KeyError, OSError):
            os.kill(self._busy.pop(holder), getattr(signal, "SIGKILL", signal.SIGTERM))

    def kill_all(self) -> None:
        """For a process that is about to end. Idle workers end by themselves when it does."""
        self._is_ending = True
        for holder in list(self._busy):
            self.kill(holder)

    def close(self) -> None:
        self.kill_all()
        if self._pool is not None:
            self._pool.__exit__(None, None, None)

    def forget(self) -> None:
        """In a forked child, which must neither use nor end its parent's workers."""
        if self._pool is not None:
            self._inherited = self._pool
        self._pool, self._busy, self._lock = None, {}, threading.RLock()


workers = Workers()
atexit.register(workers.close)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=workers.forget)
