"""Where the next page is. Its mark is a URL, or a value for the paging argument."""

from contextlib import suppress
from typing import Any, NamedTuple

import httpx

from http_tool_adapters.data.paths.json_path import JsonPath, NothingFoundError
from http_tool_adapters.data.values import as_text, clip, dump
from http_tool_adapters.definition.shaping import Paging
from http_tool_adapters.errors import RECOVERABLE, BlockedError
from http_tool_adapters.request.hop import Hop, first_hop, follow_link
from http_tool_adapters.request.plan import build_plan
from http_tool_adapters.request.url import decode_field, query_fields, replace_query
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.links import next_link
from http_tool_adapters.response.masking import Redactor


class Page(NamedTuple):
    """One page, and the request that got it. It is not masked: its next link may need a key."""

    hop: Hop
    answer: Answer

    def find(self, path: JsonPath) -> Any:
        with suppress(NothingFoundError):
            if self.answer.is_json:
                return path.find(self.answer.body, self.hop.plan.values)
        return None

    def items(self, paging: Paging) -> list[Any] | None:
        found = self.find(paging.items) if self.answer.ok else None
        return found if isinstance(found, list) else None


def next_mark(paging: Paging, page: Page) -> Any:
    """None if there is no next page."""
    if paging.counter:
        current = as_text(page.hop.plan.values[paging.counter])
        step = len(page.items(paging) or ()) if paging.counts_items else 1
        return int(current) + step if current.isdecimal() and len(current) < 19 else None
    if paging.cursor:
        cursor = page.find(paging.cursor)
        return None if cursor == "" or isinstance(cursor, bool) else cursor
    link = page.find(paging.next_url) if paging.next_url else next_link(page.answer.headers)
    try:
        return page.hop.url.join(link) if link and isinstance(link, str) else None
    except (httpx.InvalidURL, ValueError):
        return link


def with_advice(reason: str, redactor: Redactor, paging: Paging, hop: Hop, mark: Any) -> str:
    """The reason why paging stopped, and how to get the next page."""
    if paging.argument:
        name = hop.plan.definition.signature.parameters[paging.argument].name
        argument = f"{name}={clip(dump(mark), 2000)}"
        if not hop.plan.safe:
            return f"{reason} (from {argument}), but another call repeats the write"
        advice = f"call again with {argument}"
    elif isinstance(mark, httpx.URL):
        advice = f"get {clip(redactor.conceal_url(mark), 2000)}"
    else:
        advice = "ask the service for a valid next page"
    return (
        f"{reason} ({advice})" if reason.endswith("after it") else f"{reason}; to go on, {advice}"
    )


def turned_to(paging: Paging, hop: Hop, mark: Any) -> Hop:
    plan, key = hop.plan, paging.argument
    if key:
        values = {**plan.values, key: plan.definition.signature.coerce_value(key, mark)}
        return first_hop(build_plan(plan.definition, values, plan.from_model))
    turned = follow_link(hop, str(mark))
    if turned.origin != hop.origin:
        raise BlockedError("it is at another origin")
    return turned


def can_turn_to(paging: Paging, hop: Hop, mark: Any) -> bool:
    try:
        turned_to(paging, hop, mark)
    except RECOVERABLE:
        return False
    return True


def mark_text(mark: Any) -> str:
    return str(mark) if isinstance(mark, httpx.URL) else as_text(mark)


def storable_mark(redactor: Redactor, hop: Hop, mark: Any) -> Any:
    """The mark without the tool's credentials and references; True if it cannot do without."""
    if isinstance(mark, httpx.URL):
        # Following a link puts these back.
        own = set(map(decode_field, hop.plan.protected_query))
        mark = str(
            replace_query(mark, [f for f in query_fields(mark) if decode_field(f) not in own])
        )
    return mark if redactor.mask_address(as_text(mark)) == as_text(mark) else True
