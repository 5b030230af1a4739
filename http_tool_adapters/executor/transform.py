"""Runs the developer's `transform`. Nothing of an answer that it did not pass gets out."""

import inspect
import logging
from functools import partial
from traceback import format_tb
from typing import Any, NamedTuple

from http_tool_adapters.data.values import as_text, plain
from http_tool_adapters.definition.options import Transform
from http_tool_adapters.effects import Deadline, Flow, Invoke
from http_tool_adapters.errors import BlockedError, DeadlineError, DefinitionError, HttpToolError
from http_tool_adapters.executor.engine import Call
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.masking import Redactor, mask_answer
from http_tool_adapters.response.result import HttpResult

_log = logging.getLogger("http_tool_adapters")
# In seconds. A stream or a job may use up the timeout, and what it gave is still transformed.
_MIN_TIME = 0.25


class CheckRunnable(NamedTuple):
    """The effect that stops a sync call with an async transform, before anything is sent."""

    transform: Transform

    def run(self) -> None:
        if any(map(inspect.iscoroutinefunction, (self.transform, type(self.transform).__call__))):
            raise DefinitionError("transform: is async, so it works only in async calls")

    async def arun(self) -> None:
        """Any function will do."""


def apply_transform(
    transform: Transform, answer: Answer, call: Call, redactor: Redactor, deadline: Deadline
) -> Flow[Answer]:
    """Replaces the masked answer's body by what the transform gives, and masks that too."""
    allowed = deadline if deadline.allows(_MIN_TIME) else Deadline(_MIN_TIME)
    note = redactor.mask("; ".join(answer.notes)) or None
    result = HttpResult(
        answer.status,
        answer.body,
        answer.headers,
        answer.url,
        note,
        deadline.elapsed(),
        _failed=answer.failed,
    )
    kind: type[HttpToolError] = BlockedError
    fault = None
    try:
        body = yield Invoke(partial(_run, transform, result, call.context), allowed)
        fault = "gave neither JSON data, text nor bytes"
        changed: Answer = yield Invoke(partial(_replace_body, answer, body, redactor), allowed)
        return changed
    except Exception as error:
        # An error's text may quote the answer, so only its class and its place are told.
        if isinstance(error, DeadlineError) and not allowed.allows(0):
            kind, fault = DeadlineError, f"passed the timeout of {deadline.seconds:g} seconds"
        fault = fault or f"raised {type(error).__name__}"
        place = format_tb(error.__traceback__)[-1].rstrip()
        _log.warning("%s: transform %s\n%s", call.definition.name, fault, place)
    # Raised out here, so that it has no context.
    message = f"the service answered {answer.status}, but its answer is withheld: transform {fault}"
    withheld = kind(message if call.safe else f"{message}; do not repeat the request")
    withheld._was_answered = True
    raise withheld


def _run(transform: Transform, result: HttpResult, context: Any) -> Any:
    try:
        return transform(result, context)
    except StopIteration as stop:  # which an asyncio future cannot carry
        raise RuntimeError().with_traceback(stop.__traceback__) from None


def _replace_body(answer: Answer, body: Any, redactor: Redactor) -> Answer:
    if not isinstance(body, bytes):
        body = _copy_exactly(body) if answer.has_odd_numbers else plain(body)
    is_json = not isinstance(body, str | bytes)
    received = answer.received if body is answer.body else None
    changed = answer._replace(body=body, text=None, is_json=is_json, received=received)
    if body != answer.body:
        changed = changed._replace(format="")
    return mask_answer(changed, redactor.secrets)


def _copy_exactly(value: Any) -> Any:
    """Like `plain`, but a number that passes through keeps its digits."""
    if isinstance(value, dict):
        return {as_text(plain(key)): _copy_exactly(member) for key, member in value.items()}
    if isinstance(value, list | tuple):
        return [_copy_exactly(item) for item in value]
    return value if isinstance(value, float) else plain(value)
