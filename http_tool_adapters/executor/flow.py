"""The life of a call, written once for sync and async."""

from functools import partial
from typing import Any

import httpx

from http_tool_adapters.definition.model import Definition
from http_tool_adapters.definition.template import UnfitValueError, Values
from http_tool_adapters.definition.values import as_text, clip, plain
from http_tool_adapters.errors import RECOVERABLE, BlockedError, DeadlineError
from http_tool_adapters.executor.effects import Deadline, Flow, Invoke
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
from http_tool_adapters.response.result import HttpResult, readable_body
from http_tool_adapters.response.shape import parse_select, shape
from http_tool_adapters.response.storage import storable
from http_tool_adapters.response.view import View


def call(
    engine: Engine, definition: Definition, arguments: Values | None, context: Any
) -> Flow[HttpResult]:
    result, _ = yield from _call(engine, definition, arguments, context, from_model=True)
    return result


def step(engine: Engine, definition: Definition, previous: Previous, context: Any) -> Flow[str]:
    arguments = step_arguments(definition.signature, previous)
    result, text = yield from _call(engine, definition, arguments, context, from_model=False)
    if text is None:
        text = "null" if result.body is None else as_text(readable_body(result))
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
    answer, url = read_answer(reply), journey.shown_url()
    if definition.paging:
        yield from Pager(journey, definition.paging, select, from_model, len(reply.content)).join(
            answer
        )
    wire.redactor.mask_answer(answer)
    if shaping.html_to_markdown and is_html(answer):
        yield from _convert_html(answer, wire)
    shape(answer, shaping, select, values)
    note = wire.redactor.mask("; ".join([*answer.notes, *wire.notes, *notes])) or None
    view = View(shaping.budget, shaping.headers, shaping.select)
    return HttpResult(
        answer.status, answer.body, answer.headers, url, note, wire.deadline.elapsed(), view
    ), answer.text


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
        markdown = yield Invoke(partial(to_markdown, answer.body), wire.deadline)
    except DeadlineError:
        markdown = None
    if markdown is None:
        answer.notes.append(
            "the page is too large or too tangled to convert, so it is given as HTML"
        )
    else:
        answer.body = answer.text = wire.redactor.mask(markdown)
