"""The life of a call, written once for sync and async."""

from collections.abc import Callable
from functools import partial
from typing import Any

import httpx

from http_tool_adapters.definition.model import Definition
from http_tool_adapters.definition.path import Path
from http_tool_adapters.definition.template import UnfitValueError, Values
from http_tool_adapters.definition.values import clip, dump, plain
from http_tool_adapters.errors import RECOVERABLE, BlockedError, DeadlineError
from http_tool_adapters.executor.effects import Deadline, Flow, Invoke, T
from http_tool_adapters.executor.engine import Engine
from http_tool_adapters.executor.journey import Journey
from http_tool_adapters.executor.paging import Pager
from http_tool_adapters.executor.references import resolve_references
from http_tool_adapters.executor.wire import Wire
from http_tool_adapters.request.hop import first_hop
from http_tool_adapters.request.overrides import choose_method, is_safe
from http_tool_adapters.request.plan import build_plan, explain
from http_tool_adapters.request.preview import preview
from http_tool_adapters.request.step import Previous, step_arguments
from http_tool_adapters.response.answer import Answer, Reply, read_answer
from http_tool_adapters.response.html import is_html, to_markdown
from http_tool_adapters.response.numbers import dump_exactly, with_plain_floats
from http_tool_adapters.response.result import HttpResult, readable_body
from http_tool_adapters.response.shape import parse_select, shape
from http_tool_adapters.response.storage import storable
from http_tool_adapters.response.view import View

# In bytes. A smaller answer is dealt with in about the time that starting a thread takes.
_LARGE_ANSWER = 64_000
# In seconds. What came just in time, such as the pages before one that hung, is still shaped.
_MIN_SHAPING_TIME = 0.25


def call(
    engine: Engine, definition: Definition, arguments: Values | None, context: Any
) -> Flow[HttpResult]:
    result, _ = yield from _call(engine, definition, arguments, context, from_model=True)
    return result


def step(engine: Engine, definition: Definition, previous: Previous, context: Any) -> Flow[str]:
    arguments = step_arguments(definition.signature, previous)
    result, text = yield from _call(engine, definition, arguments, context, from_model=False)
    if text is None:
        body = readable_body(result)
        write = dump if body is result.body else dump_exactly
        text = body if isinstance(body, str) else write(body)
    return f"HTTP {result.status}\n{text}"


def download(engine: Engine, definition: Definition, limit: int) -> Flow[tuple[Reply, httpx.URL]]:
    """The raw reply of a tool that takes no arguments, and where it came from."""
    journey = yield from _set_out(engine, definition, {}, None, limit, from_model=False)
    return (yield from _fetch(journey)), journey.hop.url


def bind(definition: Definition, arguments: Values | None) -> Values:
    values = definition.signature.bind(arguments)
    if counter := definition.paging and definition.paging.counter:
        values.setdefault(counter, definition.signature.mended(counter, 1))
    return values


def _call(
    engine: Engine, definition: Definition, arguments: Values | None, context: Any, from_model: bool
) -> Flow[tuple[HttpResult, str | None]]:
    """The result, and the body's text as received unless shaping has changed it."""
    shaping = definition.shaping
    values = bind(definition, arguments)
    select = parse_select(shaping, values)
    yield from _approval(engine, definition, values, from_model)
    journey = yield from _set_out(
        engine, definition, values, context, engine.max_response_bytes, from_model
    )
    wire, notes = journey.wire, journey.plan.notes
    reply = yield from _fetch(journey)
    url, is_large = journey.shown_url(), len(reply.content) > _LARGE_ANSWER
    answer = yield from _compute(partial(read_answer, reply), is_large)
    if definition.paging:
        yield from Pager(journey, definition.paging, select, from_model, len(reply.content)).join(
            answer
        )
        # Later pages may have brought both size and odd numbers.
        is_large = answer.has_odd_numbers = True
    yield from _compute(
        partial(wire.redactor.mask_answer, answer), is_large and bool(wire.redactor)
    )
    if shaping.html_to_markdown and is_html(answer):
        yield from _convert_html(answer, wire)
    has_work = bool(shaping.path or shaping.fields or select or answer.has_odd_numbers)
    body, on_numbers = yield from _compute(
        partial(_shaped_body, answer, journey, select, values), is_large and has_work
    )
    note = wire.redactor.mask("; ".join([*answer.notes, *on_numbers, *wire.notes, *notes])) or None
    view = View(shaping.budget, shaping.headers, shaping.select and _is_repeatable(journey))
    exact_body = None if body is answer.body else answer.body
    return HttpResult(
        answer.status, body, answer.headers, url, note, wire.deadline.elapsed(), view, exact_body
    ), answer.text


def _compute(work: Callable[[], T], is_long: bool) -> Flow[T]:
    """Keeps long work off the event loop. The work itself must mind the deadline."""
    outcome: T = (yield Invoke(work, deadline=None)) if is_long else work()
    return outcome


def _shaped_body(
    answer: Answer, journey: Journey, select: Path | None, values: Values
) -> tuple[Any, list[str]]:
    """Shapes the answer, and gives the program's version of its body, with notes on it."""
    deadline = journey.wire.deadline
    allowed = deadline if deadline.allows(_MIN_SHAPING_TIME) else Deadline(_MIN_SHAPING_TIME)
    try:
        shape(answer, journey.definition.shaping, select, values, allowed.left)
    except DeadlineError:
        advice = "ask for less" if _is_repeatable(journey) else "do not repeat the request"
        raise DeadlineError(
            f"the service answered {answer.status}, but picking from its answer passed the "
            f"timeout of {deadline.seconds:g} seconds; {advice}"
        ) from None
    return with_plain_floats(answer.body) if answer.has_odd_numbers else (answer.body, [])


def _is_repeatable(journey: Journey) -> bool:
    definition, values = journey.definition, journey.values
    return is_safe(definition, values, choose_method(definition, values))


def _approval(
    engine: Engine, definition: Definition, values: Values, from_model: bool
) -> Flow[None]:
    if engine.approve is None:
        return
    try:
        if is_safe(definition, values, choose_method(definition, values)):
            return
    except UnfitValueError as unfit:
        raise explain(unfit, definition) from None
    request = preview(definition, values, from_model)
    parameters = definition.signature.parameters
    question = {
        "tool": definition.name,
        "arguments": storable(
            plain({parameters[key].name: value for key, value in values.items()})
        ),
        "method": request.method,
        "url": str(request.url),
        "body": request.content.decode(errors="replace"),
    }
    if not (yield Invoke(partial(engine.approve, question), deadline=None)):
        raise BlockedError("the call was not approved, and nothing was sent")


def _set_out(
    engine: Engine,
    definition: Definition,
    arguments: Values,
    context: Any,
    limit: int,
    from_model: bool,
) -> Flow[Journey]:
    deadline = Deadline(definition.timeout)
    references = yield from resolve_references(definition, engine.vaults, context, deadline)
    values = {**arguments, **references}
    plan = build_plan(definition, values, from_model)
    return Journey(
        Wire(engine, deadline, limit, definition.retries), definition, values, plan, first_hop(plan)
    )


def _fetch(journey: Journey) -> Flow[Reply]:
    try:
        return (yield from journey.fetch())
    except RECOVERABLE as error:
        message = f"{journey.hop.method} {clip(journey.shown_url(), 300)}: {error}"
        if journey.wire.may_have_written:
            message += ". The request may have arrived and taken effect; check before repeating it"
        error.args = (message,)
        raise


def _convert_html(answer: Answer, wire: Wire) -> Flow[None]:
    try:
        # A large page takes seconds, which must neither stall an event loop nor pass the timeout.
        markdown = yield Invoke(
            partial(to_markdown, answer.body, wire.deadline.left), wire.deadline
        )
    except DeadlineError:
        markdown = None
    if markdown is None:
        answer.notes.append(
            "the page is too large or too tangled to convert, so it is given as HTML"
        )
    else:
        answer.body = answer.text = wire.redactor.mask(markdown)
