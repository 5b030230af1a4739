"""One page, and the request that leads from it to the next."""

from dataclasses import replace
from typing import Any, NamedTuple

import httpx

from http_tool_adapters.data.paging_conventions import squash
from http_tool_adapters.data.values import Keys, as_text, replace_at
from http_tool_adapters.definition.paging import Paging, path_to
from http_tool_adapters.errors import BlockedError
from http_tool_adapters.request.hop import Hop, first_hop, follow_link
from http_tool_adapters.request.plan import build_plan
from http_tool_adapters.request.url import decode_field, query_fields, replace_query
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.joining import find_rows, find_value, keys_of
from http_tool_adapters.response.main_list import find_lists, find_main_rows
from http_tool_adapters.response.masking import Redactor
from http_tool_adapters.response.signs import AFTER_HEAD, Signs, has_head


class Page(NamedTuple):
    """A page as data. It is not masked, since its next link may need a key."""

    hop: Hop
    answer: Answer
    rows: list[Any] | None
    signs: Signs


def open_page(paging: Paging, hop: Hop, answer: Answer, is_listing: bool) -> tuple[Paging, Page]:
    """Find a page's rows and signs. With `finds_items`, the paging learns where the rows are."""
    body = answer.body if answer.is_json and answer.ok else None
    lists = [keys_of(paging.items)] if paging.items else []
    if paging.finds_items:
        main = AFTER_HEAD if has_head(body) else find_main_rows(body)
        lists = (find_lists(body) if main is None else [main]) or lists
        # Of several lists, the rows are in the one that the address names, else in the longest.
        named = set(map(squash, hop.url.path.split("/")[-2:]))
        ranks = {keys: (squash(keys[-1]) in named, _length(body, keys)) for keys in lists if keys}
        if lists:
            paging = replace(paging, items=path_to(max(ranks, key=ranks.__getitem__, default=())))
    signs = Signs.of(body, lists, answer.headers, is_listing)
    return paging, Page(hop, answer, find_rows(answer, paging.items), signs)


def _length(body: Any, keys: Keys) -> int:
    found = find_value(body, path_to(keys))
    return len(found) if isinstance(found, list) else 0


def turn_page(paging: Paging, hop: Hop, mark: Any) -> Hop:
    """Return the request for the page that a mark names."""
    plan = hop.plan
    if paging.turn:
        values = paging.turn(plan.values, mark)
    elif paging.argument:
        key, *inside = paging.argument
        value = replace_at(plan.values.get(key), tuple(inside), mark)
        values = {**plan.values, key: plan.definition.signature.coerce_value(key, value)}
    elif (turned := follow_link(hop, str(mark))).origin == hop.origin:
        return turned
    else:
        raise BlockedError("it is at another origin")
    return first_hop(build_plan(plan.definition, values, plan.from_model))


def sent_mark(paging: Paging, hop: Hop) -> Any:
    """Return the mark that a request carried, if any."""
    if not paging.argument:
        return None if paging.turn else hop.url
    value: Any = hop.plan.values
    for key in paging.argument:
        value = value.get(key) if isinstance(value, dict) else None
    # A member of a free query may have been written into the path instead.
    is_member = value is None and len(paging.argument) > 1
    return hop.url.params.get(paging.argument[-1]) if is_member else value


def mark_text(mark: Any) -> str:
    return str(mark) if isinstance(mark, httpx.URL) else as_text(mark)


def storable_mark(redactor: Redactor, hop: Hop, mark: Any) -> Any:
    """Return the mark without the tool's credentials, or None if it cannot do without them."""
    if isinstance(mark, httpx.URL):
        # Following a link puts these back.
        own = set(map(decode_field, hop.plan.protected_query))
        fields = [field for field in query_fields(mark) if decode_field(field) not in own]
        mark = str(replace_query(mark, fields))
    return mark if redactor.mask_address(as_text(mark)) == as_text(mark) else None
