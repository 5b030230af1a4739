"""A call that is not safe: approved first, and sent once however often its node is run."""

from collections.abc import Callable
from functools import partial

from http_tool_adapters.effects import Flow
from http_tool_adapters.errors import RECOVERABLE, HttpToolError
from http_tool_adapters.executor.approval.asking import Ask
from http_tool_adapters.executor.approval.journal import Journal
from http_tool_adapters.executor.engine import Call, Progress
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.records import from_record, status_of, to_record

_ERRORS = {kind.__name__: kind for kind in RECOVERABLE}


def write_once(
    journal: Journal,
    key: str,
    approve: Callable[[Ask], Flow[Call]],
    send: Callable[[Call], Flow[Answer]],
    progress: Progress | None,
) -> Flow[Answer]:
    if key in journal.outcomes:
        journal.skip(key)
        if progress:
            progress.is_replayed = True
        return replay(journal.outcomes[key])
    try:
        approved = yield from approve(partial(journal.ask, key))
    except RECOVERABLE as refusal:
        journal.record(key, partial(outcome_text, refusal))
        raise
    return (yield from journal.write(_recorded(journal, key, send(approved))))


def _recorded(journal: Journal, key: str, sending: Flow[Answer]) -> Flow[Answer]:
    try:
        answer = yield from sending
    except RECOVERABLE as error:
        journal.record(key, partial(outcome_text, error))
        raise
    journal.record(key, partial(outcome_text, answer))
    return answer


def outcome_text(outcome: Answer | HttpToolError) -> str:
    """Text, because a workflow's state must be JSON."""
    if isinstance(outcome, Answer):
        return to_record(outcome).decode("latin-1")
    return f"{type(outcome).__name__}:{outcome}"


def replay(outcome: str) -> Answer:
    if outcome.startswith("{"):
        return from_record(outcome.encode("latin-1"))
    kind, _, message = outcome.partition(":")
    raise _ERRORS[kind](message)


def is_failure(outcome: str) -> bool:
    """Whether it is an error, or an answer with an error's status."""
    if outcome.startswith("{"):
        return status_of(outcome.encode("latin-1")) >= 400
    return outcome.partition(":")[0] in _ERRORS
