"""The half of a call that does I/O. It gives a frozen answer, with credentials masked."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import unquote_plus

import httpx

from http_tool_adapters.data.media import is_page, media_type
from http_tool_adapters.data.placeholders import as_literal
from http_tool_adapters.data.values import as_text
from http_tool_adapters.definition.compiler import compile_definition
from http_tool_adapters.definition.paging import Paging
from http_tool_adapters.effects import Deadline, Flow, Invoke, compute, drive
from http_tool_adapters.errors import RECOVERABLE, DeadlineError, DefinitionError
from http_tool_adapters.executor.auth.references import resolve_references
from http_tool_adapters.executor.auth.signing import note_missing_credentials
from http_tool_adapters.executor.engine import Call, Engine
from http_tool_adapters.executor.paging import read_pages, turn_page
from http_tool_adapters.executor.paging.graphql import aim_paging
from http_tool_adapters.executor.polling import wait_for_job
from http_tool_adapters.executor.redirects import explain_failure, follow, shown_url
from http_tool_adapters.executor.retries import Sender
from http_tool_adapters.executor.transform import CheckRunnable, apply_transform
from http_tool_adapters.request.hop import Hop, first_hop
from http_tool_adapters.request.plan import Plan, build_plan
from http_tool_adapters.response.answer import Answer, Response
from http_tool_adapters.response.base64_fields import mask_decoded
from http_tool_adapters.response.decoding import decode_response
from http_tool_adapters.response.events import Stream
from http_tool_adapters.response.graphql import unwrap_answer
from http_tool_adapters.response.masking import Redactor, mask_answer
from http_tool_adapters.response.shaping import reported_errors


def fetch(call: Call, deadline: Deadline) -> Flow[Answer]:
    definition = call.definition
    if definition.transform is not None:
        yield CheckRunnable(definition.transform)
    sender, response, hop = yield from _send_first(call, deadline, call.engine.max_response_bytes)
    decode = partial(decode_response, response, hop.url.path, definition.shaping.format)
    answer = yield from compute(decode, response.is_large)
    has_pages = True
    if definition.polling:
        hop, answer, has_pages = yield from wait_for_job(sender, definition.polling, hop, answer)
    if paging := _choose_paging(hop.plan) if has_pages else None:
        answer = yield from read_pages(sender, paging, hop, answer)
    if definition.paging and definition.paging.is_kept:
        answer = _mark_flaws(answer, response)
    redactor = sender.redactor
    mask = partial(mask_answer, answer, redactor.secrets)
    answer = yield from compute(mask, answer.is_large and bool(redactor))
    if query := hop.plan.graphql:
        was_paged = bool(paging and paging.style)
        answer = unwrap_answer(answer, query, definition.transform is None, was_paged)
    if definition.transform is not None:
        shown = answer._replace(url=shown_url(sender, hop))
        answer = yield from apply_transform(definition.transform, shown, call, redactor, deadline)
    if definition.shaping.decodes_base64:
        mask = partial(mask_decoded, answer, redactor.secrets)
        answer = yield from compute(mask, answer.is_large and bool(redactor))
    if definition.shaping.html_to_markdown:
        answer = yield from _convert_page(answer, sender)
    notes = (*answer.notes, *hop.plan.notes, *note_missing_credentials(definition, answer.status))
    notes = tuple(map(redactor.mask, notes))
    return answer._replace(url=shown_url(sender, hop), notes=notes, method=hop.method)


def download(
    engine: Engine, options: Mapping[str, Any], limit: int, url: str
) -> tuple[Response, httpx.URL]:
    """Fetches a document as it is sent, with its final URL. `options` are those of a tool."""
    definition = compile_definition({"name": "spec", "url": as_literal(url), **options})
    if faults := engine.faults_of(definition):
        raise DefinitionError(*faults)
    call = Call.of(engine, definition, {}, None, from_model=False)
    sender, response, hop = drive(_send_first(call, Deadline(definition.timeout), limit))
    if query := hop.plan.graphql:  # its errors say why it failed, and may echo a credential
        answer = mask_answer(decode_response(response, hop.url.path, None), sender.redactor.secrets)
        response = response._replace(notes=unwrap_answer(answer, query, True, False).notes)
    return response, hop.url.copy_with(query=None) if hop.plan.protected_query else hop.url


def _send_first(call: Call, deadline: Deadline, limit: int) -> Flow[tuple[Sender, Response, Hop]]:
    engine, definition = call.engine, call.definition
    references = yield from resolve_references(definition, engine.vaults, call.context, deadline)
    plan = build_plan(definition, {**call.values, **references}, call.from_model)
    host = plan.origin.host if definition.trusts_own_origin else None
    sender = Sender(call, deadline, limit, host, _build_redactor(plan))
    if call.progress:
        call.progress.redactor = sender.redactor
    hop, paging = first_hop(plan), _choose_paging(plan)
    if paging and paging.bookmark:
        hop = turn_page(paging, hop, paging.bookmark.step.mark)
    try:
        return sender, *(yield from follow(sender, hop))
    except RECOVERABLE as error:
        raise explain_failure(error) from error.__cause__


def _choose_paging(plan: Plan) -> Paging | None:
    paging = plan.definition.paging
    return aim_paging(paging, plan.graphql, plan.safe) if paging and plan.graphql else paging


def _build_redactor(plan: Plan) -> Redactor:
    definition, values, redactor = plan.definition, plan.values, Redactor()
    secret_keys = (definition.credential_keys - definition.identity_keys) & values.keys()
    redactor.add_secrets([*plan.secrets, *(as_text(values[key]) for key in secret_keys)])
    if query := plan.protected_query:
        redactor.add_query((unquote_plus(name), unquote_plus(text)) for name, text in query if text)
    if definition.references:
        redactor.add_stand_ins(
            {as_text(values[key]).rstrip("/"): text for key, text in definition.stand_ins.items()},
            {unquote_plus(name): text or "" for name, text in plan.shown.protected},
        )
    return redactor


def _convert_page(answer: Answer, sender: Sender) -> Flow[Answer]:
    """Converts HTML to Markdown and masks it again, as dropping markup can join a credential."""
    if answer.is_json or not is_page(media_type(answer.headers.get("content-type", ""))):
        return answer

    def to_markdown() -> str | None:
        # Imported late: its libraries are an extra, and slow to load.
        from http_tool_adapters.response.markdown import convert

        return convert(answer.body, sender.deadline.left)

    # A large page takes seconds, which must neither stall an event loop nor pass the timeout.
    with suppress(DeadlineError):
        if (markdown := (yield Invoke(to_markdown, sender.deadline))) is not None:
            markdown = sender.redactor.mask(markdown)
            return answer._replace(body=markdown, text=markdown)
    return answer.noting("the page is too large or too tangled to convert, so it is given as HTML")


def _mark_flaws(answer: Answer, response: Response) -> Answer:
    """Puts into the extent what only notes would tell, once the body is unwrapped or shaped."""
    extent = answer.extent._replace(
        has_errors=answer.extent.has_errors or bool(reported_errors(answer.body)),
        is_cut=isinstance(response, Stream) and bool(response.notes),
    )
    return answer._replace(extent=extent)
