"""Calls a toolkit's operations for one user, and keeps what they answer."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from http_tool_adapters.agent.answers import Answers, Kept, Source
from http_tool_adapters.agent.catalogue import look_up
from http_tool_adapters.agent.files import with_files
from http_tool_adapters.agent.pages import append_pages, rows_path, with_pages
from http_tool_adapters.agent.signatures import signature_of
from http_tool_adapters.agent.users import Users
from http_tool_adapters.data.placeholders import Values
from http_tool_adapters.data.values import plain
from http_tool_adapters.definition.paging import AUTOMATIC
from http_tool_adapters.effects import Flow, compute
from http_tool_adapters.errors import RECOVERABLE, ArgumentError
from http_tool_adapters.executor.approval.journal import Journal
from http_tool_adapters.executor.endpoint import Endpoint, find_journal
from http_tool_adapters.executor.engine import Call
from http_tool_adapters.response.answer import Answer

# What operations call the arguments that do, at the service, what ours do to the rows fetched.
_NAMESAKES = {
    "limit": ("limit",),
    "sort": ("sort", "order_by", "orderBy", "sort_by", "sortBy"),
    "fields": ("fields",),
    "search": ("search",),
}
_MAX_SIGNATURE = 1000


class Operations(NamedTuple):
    """A toolkit's endpoints, with one user's context and answers."""

    endpoints: Mapping[str, Endpoint]
    users: Users
    answers: Answers
    context: Any

    def endpoint(self, name: object) -> Endpoint:
        return look_up(name, self.endpoints, "look its name up first")

    def fetch(
        self,
        endpoint: Endpoint,
        arguments: Values,
        pages: int | None,
        find: Callable[[], Journal] = find_journal,
    ) -> Flow[tuple[Call, Answer]]:
        """An ordinary call, but with files by handle, and so many pages."""
        definition = endpoint.definition
        self.users.check(endpoint, self.context)
        arguments = yield from with_files(arguments, definition, self.answers)
        safe = is_safe(endpoint, arguments)
        if not safe and (pages or 1) > 1:
            raise ArgumentError(
                "pages: only a call that changes nothing reads on; nothing was sent"
            )
        paged = with_pages(endpoint, pages)
        try:
            return (yield from paged.run(arguments, self.context, find=find))
        except ArgumentError as error:
            signature = signature_of(definition, _MAX_SIGNATURE)
            raise ArgumentError(f"{error}. Signature: {signature}") from None

    def call(self, endpoint: Endpoint, arguments: Values, pages: int | None) -> Flow[Kept]:
        call, answer = yield from self.fetch(endpoint, arguments, pages)
        definition, spellings = call.definition, call.definition.signature.by_spelling
        unused = {
            ours: spellings[name].name
            for ours, names in _NAMESAKES.items()
            for name in names
            if name in spellings and spellings[name].key not in call.values
        }
        # A credential that came as an argument must not be stored.
        can_go_on = call.safe and not definition.credential_keys & call.values.keys()
        again = _storable(arguments) if can_go_on and answer.extent.bookmark else None
        source = Source(definition.name, call.safe, again, unused)
        return (yield from self.answers.keep(answer, source))

    def read_on(self, kept: Kept, pages: int) -> Flow[Kept]:
        """The answer with so many pages joined. Those that it has are not fetched again."""
        answer, source, _ = kept
        if not source.safe:
            raise ArgumentError("pages: that call changed something, so it cannot be read on")
        extent, bookmark = answer.extent, answer.extent.bookmark
        if pages <= answer.pages or bookmark is None:
            return kept
        endpoint = self.endpoint(source.operation)
        has_lost_rows = bookmark.tally.rows and rows_path(answer) is None
        if source.arguments is None or bookmark.step.mark is None or has_lost_rows:
            if extent.rest == "none":
                return kept
            raise ArgumentError(
                f"pages: this answer cannot be read on; call {source.operation} with pages={pages}"
            )
        self.users.check(endpoint, self.context)
        paged = with_pages(endpoint, pages - answer.pages, extent)
        try:
            call, more = yield from paged.run(source.arguments, self.context)
        except RECOVERABLE as error:
            extent = extent._replace(reason=f"page {answer.pages + 1} failed ({error})")
            return kept._replace(answer=answer._replace(extent=extent))
        append = partial(append_pages, answer, more, call.definition.paging or AUTOMATIC)
        return (yield from self.answers.keep((yield from compute(append, answer.is_large)), source))


def is_safe(endpoint: Endpoint, arguments: Values) -> bool:
    """Whether a call with these arguments changes nothing."""
    definition = endpoint.definition
    if definition.overrides or definition.method.placeholders:
        with suppress(ArgumentError):  # the call itself will say so
            return Call.of(endpoint.engine, definition, arguments, None, from_model=True).safe
    return definition.is_always_safe


def _storable(arguments: Values) -> Any:
    try:
        return plain(arguments)
    except ValueError:
        return None
