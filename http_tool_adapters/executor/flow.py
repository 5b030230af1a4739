"""The life of a call, written once for sync and async."""

from collections.abc import Callable
from functools import partial
from typing import Any

import httpx

from http_tool_adapters.definition.model import Definition
from http_tool_adapters.definition.path import Path
from http_tool_adapters.definition.template import UnfitValueError, Values
from http_tool_adapters.definition.values import clip, dump
from http_tool_adapters.errors import RECOVERABLE, DeadlineError
from http_tool_adapters.executor.approval import Approved, approve
from http_tool_adapters.executor.effects import Deadline, Flow, Invoke, T
from http_tool_adapters.executor.engine import Engine
from http_tool_adapters.executor.journal import Journal
from http_tool_adapters.executor.journey import Journey
from http_tool_adapters.executor.paging import Pager
from http_tool_adapters.executor.references import resolve_references
from http_tool_adapters.executor.wire import Wire
from http_tool_adapters.executor.writes import write_once
from http_tool_adapters.request.hop import first_hop
from http_tool_adapters.request.overrides import choose_method, is_safe
from http_tool_adapters.request.plan import build_plan, explain
from http_tool_adapters.request.step import Previous, step_arguments
from http_tool_adapters.response.answer import Answer, Reply, read_answer
from http_tool_adapters.response.html import is_html, to_markdown
from http_tool_adapters.response.numbers import dump_exactly, with_plain_floats
from http_tool_adapters.response.result import HttpResult, readable_body
from http_tool_adapters.response.shape import parse_select, shape
from http_tool_adapters.response.view import View

FindJournal = Callable[[], Journal | None]
# In bytes. A smaller answer is dealt with in about the time that starting a thread takes.
_LARGE_ANSWER = 64_000
# In seconds. What came just in time, such as the pages before one that hung, is still shaped.
_MIN_SHAPING_TIME = 0.25


def call(
    engine: Engine,
    definition: Definition,
    arguments: Values | None,
    context: Any,
    journal: FindJournal,
) -> Flow[HttpResult]:
    result, _ = yield from _call(engine, definition, arguments, context, journal, from_model=True)
    return result


def step(
    engine: Engine, definition: Definition, previous: Previous, context: Any, journal: FindJournal
) -> Flow[str]:
    arguments = step_arguments(definition.signature, previous)
    result, text = yield from _call(
        engine, definition, arguments, context, journal, from_model=False
    )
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
    engine: Engine,
    definition: Definition,
    arguments: Values | None,
    context: Any,
    find_journal: FindJournal,
    from_model: bool,
) -> Flow[tuple[HttpResult, str | None]]:
    """The result, and the body's text as received unless shaping has changed it."""
    shaping = definition.shaping
    values = bind(definition, arguments)
    parse_select(shaping, values)
    try:
        safe = is_safe(definition, values, choose_method(definition, values))
    except UnfitValueError as unfit:
        raise explain(unfit, definition) from None
    send = partial(_send, engine, definition, context, from_model)
    if safe:
        answer = yield from send(Approved(values))
    else:
        journal = find_journal()
        key = (
            journal.key(definition.name, definition.sealed_options["url"], values)
            if journal
            else ""
        )
        ask = partial(approve, engine.approver, definition, values, context, from_model)
        answer = yield from write_once(journal, key, ask, send)
    body, on_numbers = (
        with_plain_floats(answer.body) if answer.has_odd_numbers else (answer.body, [])
    )
    note = "; ".join([*answer.notes, *on_numbers]) or None
    view = View(shaping.budget, shaping.headers, shaping.select and safe)
    exact_body = None if body is answer.body else answer.body
    return HttpResult(
        answer.status, body, answer.headers, answer.url, note, answer.elapsed, view, exact_body
    ), answer.text


def _send(
    engine: Engine, definition: Definition, context: Any, from_model: bool, approved: Approved
) -> Flow[Answer]:
    shaping, values = definition.shaping, approved.values
    select = parse_select(shaping, values)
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
    has_work = bool(shaping.path or shaping.fields or select)
    yield from _compute(partial(_shape, answer, journey, select, values), is_large and has_work)
    answer.notes = [
        wire.redactor.mask(note) for note in (*answer.notes, *wire.notes, *notes, *approved.notes)
    ]
    answer.url, answer.elapsed = url, wire.deadline.elapsed()
    return answer


def _compute(work: Callable[[], T], is_long: bool) -> Flow[T]:
    """Keeps long work off the event loop. The work itself must mind the deadline."""
    outcome: T = (yield Invoke(work, deadline=None)) if is_long else work()
    return outcome


def _shape(answer: Answer, journey: Journey, select: Path | None, values: Values) -> None:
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


def _is_repeatable(journey: Journey) -> bool:
    definition, values = journey.definition, journey.values
    return is_safe(definition, values, choose_method(definition, values))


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
