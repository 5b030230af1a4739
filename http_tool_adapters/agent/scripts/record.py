"""The results of a script's calls, kept so that a resumed script makes none of them again.

The node's journal holds only the record's ID. The record is saved before a person is asked, and
after each write, in parts: one for each save, and a head that counts them.
"""

import secrets
import time
from collections.abc import Callable
from typing import Any, TypeVar

from pydantic_core import from_json, to_json

from http_tool_adapters.agent.answers import Answers
from http_tool_adapters.agent.store import load, save
from http_tool_adapters.effects import Deadline, Flow
from http_tool_adapters.errors import HttpToolError
from http_tool_adapters.executor.journal import Journal

T = TypeVar("T")


class StoppedError(HttpToolError):
    """Ends a script, which cannot catch it."""


class Record:
    """One script's clock, random seed and results, by the position of each call."""

    def __init__(self, journal: Journal, answers: Answers, code: str) -> None:
        self.journal, self.key = journal, journal.key("run_code", code)
        self.now, self.seed = time.time(), secrets.randbits(32)
        self._answers, self._id = answers, secrets.token_hex()
        self._earlier: dict[str, list[str]] = {}  # the call's digest, and its outcome
        self._unsaved: dict[str, tuple[str, Callable[[], str]]] = {}
        self._parts: list[str] = []
        self._is_known = False  # to the journal

    def load(self) -> Flow[None]:
        yield from self.journal.load()
        if self.key not in self.journal.outcomes:
            return
        self._id, self._is_known = self.journal.outcomes[self.key], True
        [head] = yield from load(self._answers.store, [self._answers.key(self._id)])
        if head and f"{self.key}-lost" not in self.journal.outcomes:
            self.now, self.seed, self._parts = from_json(head)
            parts = yield from load(self._answers.store, self._parts)
            if all(parts):
                self._earlier = {k: v for part in parts for k, v in from_json(part or b"").items()}
                return
        raise StoppedError(
            "The script cannot resume, because the record of its earlier calls is gone (it needs "
            "the same user and store=). Nothing more was sent; check which writes were made"
        )

    def earlier(self, position: int, call: str) -> str | None:
        """The outcome of this call in an earlier run."""
        if str(position) not in self._earlier:
            return None
        recorded_call, outcome = self._earlier[str(position)]
        if recorded_call != call:
            raise StoppedError(
                "On resuming, the script made another call than before, so it was stopped"
            )
        return outcome

    def add(self, position: int, call: str, outcome: Callable[[], str]) -> None:
        if self.journal.may_pause:
            self._unsaved[str(position)] = call, outcome

    def save(self) -> Flow[None]:
        if not self.journal.may_pause:
            return
        if not self._is_known:
            self._is_known = True
            self.journal.record(self.key, lambda: self._id)
        # Calls that run side by side may add to it meanwhile.
        taken = [(position, self._unsaved.pop(position, None)) for position in list(self._unsaved)]
        entries = {position: [entry[0], entry[1]()] for position, entry in taken if entry}
        part = self._answers.key(secrets.token_hex())
        self._parts.append(part)
        head = to_json([self.now, self.seed, self._parts])
        pairs = [(part, to_json(entries)), (self._answers.key(self._id), head)]
        if not (yield from save(self._answers.store, pairs)):
            self.journal.record(f"{self.key}-lost", str)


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
