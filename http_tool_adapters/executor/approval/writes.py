"""A call that is not safe: approved first, and sent once however often its node is run."""

from collections.abc import Callable
from functools import partial

from http_tool_adapters.effects import Flow
from http_tool_adapters.errors import RECOVERABLE, ArgumentError, BlockedError, HttpToolError
from http_tool_adapters.executor.approval.asking import approve
from http_tool_adapters.executor.approval.journal import Journal
from http_tool_adapters.executor.engine import Call
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.records import from_record, status_of, to_record

_ERRORS = {kind.__name__: kind for kind in RECOVERABLE}
_UNSENT, _UNKNOWN, _ANSWERED = "unsent", "unknown", "answered"  # what came of a failed request


def write_once(
    journal: Journal, key: str, call: Call, send: Callable[[Call], Flow[Answer]]
) -> Flow[Answer]:
    if key in journal.outcomes:
        journal.skip(key)
        if call.progress:
            call.progress.is_replayed = True
        return replay(journal.outcomes[key])
    try:
        approved = yield from approve(call, partial(journal.ask, key))
    except RECOVERABLE as refusal:
        journal.record(key, partial(outcome_text, refusal))
        raise
    return (yield from journal.write(_send_and_record(journal, key, send(approved))))


def _send_and_record(journal: Journal, key: str, sending: Flow[Answer]) -> Flow[Answer]:
    try:
        answer = yield from sending
    except RECOVERABLE as error:
        journal.record(key, partial(outcome_text, error))
        raise
    journal.record(key, partial(outcome_text, answer))
    return answer


def outcome_text(outcome: Answer | HttpToolError) -> str:
    """Writes an answer or an error as text, because a workflow's state must be JSON."""
    if isinstance(outcome, Answer):
        return to_record(outcome).decode("latin-1")
    fate = (
        _ANSWERED if outcome._was_answered else _UNKNOWN if outcome._may_have_written else _UNSENT
    )
    return f"{type(outcome).__name__} {fate}:{outcome}"


def replay(outcome: str) -> Answer:
    if outcome.startswith("{"):
        return from_record(outcome.encode("latin-1"))
    head, _, message = outcome.partition(":")
    kind, _, fate = head.partition(" ")
    error = _ERRORS[kind](message)
    # An older record has no fate, so only a refusal is known to be unsent.
    is_unsent = fate == _UNSENT if fate else isinstance(error, ArgumentError | BlockedError)
    error._may_have_written, error._was_answered = not is_unsent, fate == _ANSWERED
    raise error


def is_failure(outcome: str) -> bool:
    """Tells whether a recorded outcome is an error, or an answer with an error's status."""
    if outcome.startswith("{"):
        return status_of(outcome.encode("latin-1")) >= 400
    return outcome.partition(":")[0].partition(" ")[0] in _ERRORS
