"""What one node of an agent has asked and written. Resuming a pause runs the node again.

Invariants, for any number of calls at once:
- A write that is on record is not sent again; its recorded outcome is given instead.
- The first pause is the node's pause. After it no write starts, and it is raised only once the
  writes under way are on record.
"""

import hashlib
import threading
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from operator import attrgetter
from typing import Any, NoReturn, TypeVar, cast

from http_tool_adapters.data.values import dump
from http_tool_adapters.effects import Flow, Invoke, Wait, shared_future
from http_tool_adapters.errors import DefinitionError

T = TypeVar("T")
# What the use of a private name raises once that has changed.
NAME_ERRORS = (AttributeError, ImportError, LookupError, TypeError, ValueError)
# How LangGraph and LlamaIndex pause a run. They are known by name, as neither is imported here.
_PAUSES = frozenset({"GraphBubbleUp", "WaitingForEvent"})


def is_pause(error: BaseException) -> bool:
    return any(kind.__name__ in _PAUSES for kind in type(error).__mro__)


def digest(*parts: object) -> str:
    return hashlib.sha256(dump(parts).encode()).hexdigest()[:32]


class Journal:
    """One run of a node. Only a subclass saves its records, where its framework keeps the pause."""

    def __init__(self, may_pause: bool = True) -> None:
        self.may_pause = may_pause
        self.outcomes: dict[str, str] = {}  # of earlier runs, by key
        self._unsaved: dict[str, Callable[[], str]] = {}
        self._lock = threading.Lock()
        self._seen = Counter[str]()
        self._pause: Exception | None = None
        self._under_way: set[Future[None]] = set()

    def record(self, key: str, outcome: Callable[[], str]) -> None:
        """Records a write. `outcome` is called only if the record is saved."""
        self._unsaved[key] = outcome

    def _invoke(self, key: str, approver: Callable[[], Any]) -> Flow[Any]:
        """Runs the approver, which must get no answer but one to this key's question."""
        return (yield Invoke(approver, deadline=None))

    def _save_pause(self, key: str, pause: Exception) -> Flow[None]:
        yield from ()

    def key(self, *call: object) -> str:
        """Names a call alike in every run of the node. Equal calls are numbered."""
        alike = digest(*call)
        with self._lock:
            self._seen[alike] += 1
            return f"{alike}-{self._seen[alike]}"

    def skip(self, key: str) -> None:
        """Notes that the call is on record, so its question is not asked again."""

    def ask(self, key: str, approver: Callable[[], Any]) -> Flow[Any]:
        if self._pause is None:
            try:
                return (yield from self._invoke(key, approver))
            except Exception as error:
                if not is_pause(error):
                    raise
                yield from self._run_unless_paused(self._save_pause(key, error), error)
        return (yield from self._raise_pause())

    def write(self, work: Flow[T]) -> Flow[T]:
        """Runs a flow that sends a write and records it, unless the node has paused."""
        return self._run_unless_paused(work, None)

    def _run_unless_paused(self, work: Flow[T], pause: Exception | None) -> Flow[T]:
        done = shared_future()
        with self._lock:
            earlier, is_running = list(self._under_way), self._pause is None
            if is_running:
                self._pause = pause
                self._under_way.add(done)
        if not is_running:
            return (yield from self._raise_pause())
        try:
            if pause:
                yield from (Wait(future, None) for future in earlier)
            return (yield from work)
        finally:
            with self._lock:
                self._under_way.remove(done)
            done.set_result(None)

    def _raise_pause(self) -> Flow[NoReturn]:
        with self._lock:
            pause, under_way = self._pause, list(self._under_way)
        yield from (Wait(future, None) for future in under_way)
        raise cast(Exception, pause)


class UnavailableJournal(Journal):
    """Stands in where a framework's private names have changed. Reads go on, and writes fail."""

    def __init__(self, package: str, cause: Exception) -> None:
        super().__init__(may_pause=False)
        self._fault = (
            f"nothing was sent: writes cannot be recorded with this version of {package} "
            f"({type(cause).__name__}: {cause}), so resuming could repeat them; upgrade both it "
            "and http-tool-adapters, or install an earlier version of it"
        )

    def ask(self, key: str, approver: Callable[[], Any]) -> Flow[Any]:
        raise DefinitionError(self._fault)

    def write(self, work: Flow[T]) -> Flow[T]:
        raise DefinitionError(self._fault)


def require_names(owner: object, *paths: str) -> None:
    """Raises `AttributeError` now, and not when a write has already been sent."""
    attrgetter(*paths)(owner)
