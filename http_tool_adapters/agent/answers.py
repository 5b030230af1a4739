"""Keeps each answer under a handle, for the user whose call made it."""

import secrets
import threading
import time
from collections import Counter, OrderedDict
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from http_tool_adapters.agent.store import LIFETIME, ByteStore, load, save
from http_tool_adapters.agent.users import User
from http_tool_adapters.effects import Flow, compute
from http_tool_adapters.errors import ArgumentError
from http_tool_adapters.executor.approval.journal import digest
from http_tool_adapters.response.answer import LARGE, Answer
from http_tool_adapters.response.records import extra_of, from_record, to_record

_ALPHABET = "abcdefghjkmnpqrstuvwxyz123456789"  # none that a reader could take for another
_HANDLE_LENGTH = 12
_MAX_REMEMBERED = 10_000
_ADVICE = {
    True: "make the call again, which is safe",
    False: "its call changed something, so do not repeat it; look the result up instead",
    None: "if its call changed nothing, make it again",
}
# Whether each of the latest answers came from a safe call, which outlives the answer.
# It has no lock, which a fork could inherit while held: each step on it is atomic.
_was_safe: OrderedDict[str, bool] = OrderedDict()
_counting = threading.Lock()


class Source(NamedTuple):
    """The call that an answer came from."""

    operation: str
    safe: bool
    arguments: Any = None  # kept only to fetch further pages
    unused: dict[str, str] | None = None  # our reading arguments to its own, where not given


class Kept(NamedTuple):
    """An answer with its handle, which is None if it has no body or the store failed."""

    answer: Answer
    source: Source
    handle: str | None


def _make_handle(chance: bytes | None = None) -> str:
    chance = chance or secrets.token_bytes(_HANDLE_LENGTH)
    return "".join(_ALPHABET[byte % len(_ALPHABET)] for byte in chance[:_HANDLE_LENGTH])


class SeededHandles:
    """Handles that repeat from run to run. They go by the call, as parallel calls keep no order."""

    def __init__(self, seed: int | str) -> None:
        self._seed, self._made = seed, Counter[str]()
        # Toolkits of one seed make the same handles, and must not open each other's answers.
        self._scope = secrets.token_hex()

    def answers(self, user: User, call: object) -> "Answers":
        scoped = user._replace(name=digest(self._scope, user.name))
        return Answers(None, scoped, partial(self._next, user.name, ascii(call)))

    def _next(self, user: str, call: str) -> str:
        alike = digest(user, call)
        with _counting:
            self._made[alike] += 1
            count = self._made[alike]
        # Not of the user, whose token is often another one when a recording is replayed.
        return _make_handle(bytes.fromhex(digest(self._seed, call, count)))


class Answers(NamedTuple):
    """One user's view of a store."""

    store: ByteStore | None
    user: User
    new_handle: Callable[[], str] = _make_handle

    def key(self, name: str) -> str:
        """Gives the store's key for a name. It differs by user, so others find nothing."""
        return f"http_tool_adapters_{digest(self.user.name, name)}"

    def keep(self, answer: Answer, source: Source) -> Flow[Kept]:
        if answer.body in ("", b"") and not answer.is_json:
            return Kept(answer, source, None)
        handle = self.new_handle()
        settings = self.user.settings_of(source.operation)
        extra = {"expires": time.time() + LIFETIME, "source": source._asdict(), "of": settings}
        is_slow = answer.is_large and answer.content is None
        record = yield from compute(partial(to_record, answer, extra), is_slow)
        if not (yield from save(self.store, [(self.key(handle), record)])):
            return Kept(answer.noting("The answer could not be kept"), source, None)
        _was_safe[self.key(handle)] = source.safe
        if len(_was_safe) > _MAX_REMEMBERED:
            _was_safe.popitem(last=False)
        return Kept(answer, source, handle)

    def open(self, handle: object) -> Flow[Kept]:
        handle = str(handle).strip()
        key = self.key(handle)
        [record] = yield from load(self.store, [key])
        safe = _was_safe.get(key)
        try:
            if record and (extra := extra_of(record)):
                source = Source(**extra["source"])
                is_own = extra["of"] == self.user.settings_of(source.operation)
                safe = source.safe if is_own else None
                if is_own and time.time() < extra["expires"]:
                    answer = yield from compute(partial(from_record, record), len(record) > LARGE)
                    return Kept(answer, source, handle)
        except (ValueError, LookupError, TypeError):
            pass  # a damaged record is as good as none
        raise ArgumentError(f"answer: that handle is unknown or has expired; {_ADVICE[safe]}")
