"""The results of a script's calls, kept so that a resumed script makes none of them again.

The results go to the store in parts: before a person is asked, and after each write. The node's
journal holds the parts' keys, so a part that is missing is noticed.
"""

import secrets
import time
from bisect import bisect_left
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from pydantic_core import from_json, to_json

from http_tool_adapters.agent.answers import Answers
from http_tool_adapters.agent.store import load, save
from http_tool_adapters.data.values import dump
from http_tool_adapters.effects import Deadline, Flow
from http_tool_adapters.errors import HttpToolError
from http_tool_adapters.executor.approval.journal import Journal

T = TypeVar("T")


class StoppedError(HttpToolError):
    """Ends a script, which cannot catch it."""


class _Clock:
    """The times that a script reads: those of its earlier runs again, and then the real ones.

    A loop may read it millions of times, so it ticks in milliseconds, and each tick is kept once,
    as the number of its last reading and its time.
    """

    def __init__(self) -> None:
        self._count = 0
        self._earlier: list[list[Any]] = []
        self._unsaved: list[list[Any]] = []

    def load(self, ticks: list[list[Any]]) -> None:
        self._earlier = sorted(self._earlier + ticks)

    def read(self) -> float:
        self._count += 1
        if (at := bisect_left(self._earlier, [self._count])) < len(self._earlier):
            return float(self._earlier[at][1])
        now = round(time.time(), 3)
        if self._unsaved and self._unsaved[-1][1] == now:
            self._unsaved.pop()
        self._unsaved.append([self._count, now])
        return now

    def take_unsaved(self) -> list[list[Any]]:
        ticks, self._unsaved = self._unsaved, []
        return ticks


class Record:
    """One script's clock, random seed and results, by the position of each call."""

    def __init__(self, journal: Journal, answers: Answers, code: str) -> None:
        self.journal, self.key = journal, journal.key("run_code", code)
        self.seed, self._clock, self._answers = secrets.randbits(32), _Clock(), answers
        self._earlier: dict[str, list[str]] = {}  # the call's digest, and its outcome
        self._unsaved: dict[str, tuple[str, Callable[[], str]]] = {}
        self._is_begun = False

    def load(self) -> Flow[None]:
        outcomes = self.journal.outcomes
        if self.key not in outcomes:
            return
        self.seed, self._is_begun = from_json(outcomes[self.key])[-1], True
        keys = [self._store_key(key) for key in outcomes if key.startswith(f"{self.key}/")]
        for part in (yield from load(self._answers.store, keys)):
            if part is None:
                raise StoppedError(
                    "The script cannot resume: the record of its earlier calls is gone. "
                    "Nothing more was sent; check which writes were made"
                )
            entries = from_json(part)
            self._clock.load(entries.pop("clock", []))
            self._earlier |= entries

    def _store_key(self, part: str) -> str:
        return self._answers.key(self._answers.user.settings_of("run_code") + part)

    def now(self) -> float:
        return self._clock.read() if self.journal.may_pause else time.time()

    def earlier(self, position: int, call: str) -> str | None:
        """The outcome of this call in an earlier run."""
        if str(position) not in self._earlier:
            return None
        recorded_call, outcome = self._earlier[str(position)]
        if recorded_call != call:
            raise StoppedError(
                "On resuming, the script made another call than before, so it was stopped. "
                "It may have made more writes before the pause than are listed"
            )
        return outcome

    def add(self, position: int, call: str, outcome: Callable[[], str]) -> None:
        if self.journal.may_pause:
            self._unsaved[str(position)] = call, outcome

    def save(self) -> Flow[None]:
        if not self._is_begun:
            self._is_begun = True
            self.journal.record(self.key, partial(dump, [self.seed]))
        # Calls that run side by side may add to it meanwhile.
        taken = [(position, self._unsaved.pop(position, None)) for position in list(self._unsaved)]
        entries: dict[str, Any] = {at: [entry[0], entry[1]()] for at, entry in taken if entry}
        if readings := self._clock.take_unsaved():
            entries["clock"] = readings
        if entries:
            part = f"{self.key}/{secrets.token_hex(16)}"
            self.journal.record(part, str)
            yield from save(self._answers.store, [(self._store_key(part), to_json(entries))])


class CallJournal(Journal):
    """What one write of a script sees of the node's journal: its outcome goes to the record."""

    def __init__(self, record: Record, position: int, call: str, deadline: Deadline) -> None:
        super().__init__()
        self._record, self._position, self._call, self._deadline = record, position, call, deadline

    def key(self, *_: object) -> str:
        return f"{self._record.key}-{self._position}-{self._call}"

    def record(self, key: str, outcome: Callable[[], str]) -> None:
        self._record.add(self._position, self._call, outcome)

    def ask(self, key: str, approver: Callable[[], Any]) -> Flow[Any]:
        yield from self._record.save()
        asked_at = time.monotonic()
        try:
            return (yield from self._record.journal.ask(key, approver))
        finally:
            self._deadline.started += time.monotonic() - asked_at  # a person may take their time

    def write(self, work: Flow[T]) -> Flow[T]:
        return self._record.journal.write(self._then_save(work))

    def _then_save(self, work: Flow[T]) -> Flow[T]:
        try:
            result = yield from work
        except HttpToolError:
            yield from self._record.save()
            raise
        yield from self._record.save()
        return result
