"""The life of a call, written once for sync and async: check, approve, fetch, shape."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from http_tool_adapters.data.placeholders import Values
from http_tool_adapters.definition.model import Definition
from http_tool_adapters.effects import Deadline, Flow, compute
from http_tool_adapters.errors import ArgumentError, DeadlineError
from http_tool_adapters.executor.approval.journal import Journal
from http_tool_adapters.executor.approval.langgraph import node_journal, run_context
from http_tool_adapters.executor.approval.workflows import step_journal
from http_tool_adapters.executor.approval.writes import write_once
from http_tool_adapters.executor.audit import audit_call
from http_tool_adapters.executor.engine import Call, Engine, Progress
from http_tool_adapters.executor.fetch import fetch
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.shaping import parse_select, shape_answer

# In seconds. What came just in time, such as the pages before one that hung, is still shaped.
_MIN_SHAPING_TIME = 0.25


def find_journal() -> Journal:
    return node_journal() or step_journal() or Journal(may_pause=False)


class Endpoint(NamedTuple):
    """A definition and its executor: all that a call needs, but for its arguments."""

    definition: Definition
    engine: Engine

    def run(
        self,
        arguments: Values | None,
        context: Any,
        from_model: bool = True,
        find: Callable[[], Journal] = find_journal,
    ) -> Flow[tuple[Call, Answer]]:
        """Makes a call. Its answer is masked and shaped, and can be shown any number of times."""
        if context is None and (self.definition.reads_context or self.engine.reads_context):
            context = run_context()
        if self.engine.auditor is None:
            return self._run(arguments, context, from_model, find, None)
        run = partial(self._run, arguments, context, from_model, find)
        return audit_call(self.engine.auditor, self.definition, arguments, context, run)

    def _run(
        self,
        arguments: Values | None,
        context: Any,
        from_model: bool,
        find: Callable[[], Journal],
        progress: Progress | None,
    ) -> Flow[tuple[Call, Answer]]:
        call = Call.of(self.engine, self.definition, arguments, context, from_model)
        if progress:
            call = progress.attach(call)
        parse_select(self.definition.shaping, call.values)  # a faulty one stops the request
        return call, (yield from _send(call) if call.safe else _write(call, find()))


def _write(call: Call, journal: Journal) -> Flow[Answer]:
    key = journal.key(call.definition.name, call.definition.redacted_options["url"], call.values)
    return write_once(journal, key, call, _send)


def _send(call: Call) -> Flow[Answer]:
    shaping, deadline = call.definition.shaping, Deadline(call.definition.timeout)
    answer = yield from fetch(call, deadline)
    if shaping.path or shaping.fields or shaping.select:
        shape = partial(_shape_in_time, answer, call, deadline)
        answer = yield from compute(shape, answer.is_large)
    return answer._replace(notes=(*answer.notes, *call.notes), elapsed=deadline.elapsed())


def _shape_in_time(answer: Answer, call: Call, deadline: Deadline) -> Answer:
    allowed = deadline if deadline.allows(_MIN_SHAPING_TIME) else Deadline(_MIN_SHAPING_TIME)
    try:
        return shape_answer(answer, call.definition.shaping, call.values, allowed.left)
    except DeadlineError:
        advice = "ask for less" if call.safe else "do not repeat the request"
        late = DeadlineError(
            f"the service answered {answer.status}, but picking from its answer passed the "
            f"timeout of {deadline.seconds:g} seconds; {advice}"
        )
        late._was_answered = True
        raise late from None
    except ArgumentError as error:
        if call.safe:
            raise
        return answer.noting(f"{error}; this is the whole body")  # an error would invite a repeat
