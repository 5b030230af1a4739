"""Where answers and the records of scripts are kept, as bytes."""

import logging
import os
import threading
import time
from collections import OrderedDict
from collections.abc import Sequence
from functools import partial
from typing import Protocol, runtime_checkable

from http_tool_adapters.effects import Deadline, Flow, Invoke

LIFETIME = 3600  # seconds
# With the gaps that the allocator leaves between values, the process grows by less than 256 MiB.
_MAX_BYTES = 224 * 1024 * 1024
_ENTRY_OVERHEAD = 400  # bytes: the key, and the objects around the value
_TIMEOUT = 10  # seconds, for a store of the developer's
_log = logging.getLogger("http_tool_adapters")


@runtime_checkable
class ByteStore(Protocol):
    """The part of LangChain's `ByteStore` that is used."""

    def mget(self, keys: Sequence[str], /) -> Sequence[bytes | None]: ...

    def mset(self, pairs: Sequence[tuple[str, bytes]], /) -> object: ...


class MemoryStore:
    """Drops the least recently used values beyond its size, and all at the end of their life."""

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes, self._size = max_bytes, 0
        self._values: OrderedDict[str, bytes] = OrderedDict()  # by last use
        self._expiry: OrderedDict[str, float] = OrderedDict()  # by age
        self._lock = threading.Lock()

    def mget(self, keys: Sequence[str], /) -> list[bytes | None]:
        with self._lock:
            self._trim()
            for key in self._values.keys() & keys:
                self._values.move_to_end(key)
            return [self._values.get(key) for key in keys]

    def mset(self, pairs: Sequence[tuple[str, bytes]], /) -> None:
        if any(len(value) + _ENTRY_OVERHEAD > self._max_bytes for _, value in pairs):
            raise ValueError("a value is larger than the store")
        with self._lock:
            for key, value in pairs:
                self._drop(key)
                self._values[key], self._expiry[key] = value, time.time() + LIFETIME
                self._size += len(value) + _ENTRY_OVERHEAD
            self._trim()

    def _trim(self) -> None:
        while self._expiry and next(iter(self._expiry.values())) <= time.time():
            self._drop(next(iter(self._expiry)))
        while self._size > self._max_bytes:
            self._drop(next(iter(self._values)))

    def _drop(self, key: str) -> None:
        if key in self._values:
            self._size -= len(self._values.pop(key)) + _ENTRY_OVERHEAD
            del self._expiry[key]

    def unlock(self) -> None:
        """Replaces the lock after a fork, since a thread of the parent may have held it."""
        self._lock = threading.Lock()


_of_process = MemoryStore(_MAX_BYTES)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_of_process.unlock)


def load(store: ByteStore | None, keys: list[str]) -> Flow[Sequence[bytes | None]]:
    """Gives None for each value that is missing, or that the store fails to give."""
    if store is None or not keys:
        return _of_process.mget(keys)
    try:
        values = yield Invoke(partial(store.mget, keys), Deadline(_TIMEOUT))
        return [value for _, value in zip(keys, values, strict=True)]
    except Exception as error:
        _log.warning("the store could not be read (%s)", type(error).__name__)
        return [None] * len(keys)


def save(store: ByteStore | None, pairs: list[tuple[str, bytes]]) -> Flow[bool]:
    """Tells whether the store took the values."""
    try:
        if store is None:
            _of_process.mset(pairs)
        else:
            yield Invoke(partial(store.mset, pairs), Deadline(_TIMEOUT))
    except Exception as error:
        _log.warning("the store could not be written (%s)", type(error).__name__)
        return False
    return True
