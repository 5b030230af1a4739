"""The life of a call, written once for sync and async: approve, fetch, present."""

from collections.abc import Callable
from functools import partial

from http_tool_adapters.effects import Deadline, Flow, compute
from http_tool_adapters.errors import ArgumentError, DeadlineError
from http_tool_adapters.executor.approval.asking import approve
from http_tool_adapters.executor.approval.journal import Journal
from http_tool_adapters.executor.approval.writes import write_once
from http_tool_adapters.executor.engine import Call
from http_tool_adapters.executor.fetch import fetch
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.shaping import parse_select, shape_answer

# In seconds. What came just in time, such as the pages before one that hung, is still shaped.
_MIN_SHAPING_TIME = 0.25


def run_call(call: Call, find_journal: Callable[[], Journal]) -> Flow[Answer]:
    """The masked and shaped answer, which can be presented any number of times."""
    parse_select(call.definition.shaping, call.values)  # a faulty one stops the request
    if call.safe:
        return _send(call)
    journal = find_journal()
    address = call.definition.redacted_options["url"]
    key = journal.key(call.definition.name, address, call.values)
    return write_once(journal, key, partial(approve, call), _send, call.progress)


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
