"""Fetches a given number of pages, and joins further ones to an answer that is kept."""

from dataclasses import replace
from typing import Any

from http_tool_adapters.data.paths.json_path import JsonPath, NothingFoundError
from http_tool_adapters.data.placeholders import Template
from http_tool_adapters.data.values import dump
from http_tool_adapters.definition.shaping import Bookmark, Paging
from http_tool_adapters.executor.endpoint import Endpoint
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.main_list import find_main_list

MAX_PAGES = 50


def with_pages(endpoint: Endpoint, count: int | None, start: Bookmark | None) -> Endpoint:
    """The endpoint, set to read so many pages whatever its budget. Only a safe call has a start."""
    definition = endpoint.definition
    paging = definition.paging
    if start is not None:
        if paging is None:
            paging, start = Paging(_path(()), 1), start._replace(find_items=_rows_path)
        paging = replace(paging, max_pages=count or paging.max_pages, bookmark=start)
    shaping = replace(definition.shaping, budget=None, decodes_base64=True)
    return endpoint._replace(definition=replace(definition, paging=paging, shaping=shaping))


def _path(keys: tuple[str, ...]) -> JsonPath:
    return JsonPath(".".join(keys) or "$", tuple(Template.of([key]) for key in keys))


def _rows_path(body: Any) -> JsonPath | None:
    keys = find_main_list(body)
    return None if keys is None or _rows(body, _path(keys)) is None else _path(keys)


def _rows(body: Any, path: JsonPath) -> list[Any] | None:
    try:
        found = path.find(body, {})
    except NothingFoundError:
        return None
    return found if isinstance(found, list) else None


def joining_path(answer: Answer, paging: Paging | None) -> JsonPath | None:
    """Where its rows are. None if shaping or a transform has left it none."""
    is_unshaped = paging and _rows(answer.body, paging.items) is not None
    return paging.items if paging and is_unshaped else _rows_path(answer.body)


def ended(answer: Answer) -> Answer:
    """Once its next page has turned out to hold nothing new."""
    return answer._replace(next_page=None, is_part=False, pages=answer.pages + 1)


def joined(kept: Answer, more: Answer, paging: Paging | None) -> Answer | None:
    """Both answers' rows, among the other members of the later. None if that has no rows."""
    path = joining_path(kept, paging)
    if path is None or not more.ok:
        return None
    old, new = _rows(kept.body, path), _rows(more.body, path)
    if old is None or new is None:
        return None
    # Rows shaped down to a state or a flag are alike without being the same.
    if new and old[-len(new) :] == new and len(set(map(dump, old))) == len(old):
        # Asked for a page past the end, some services repeat the last.
        note = () if paging and paging.counter else ("The next page repeated the last one",)
        return ended(kept).noting(*note)
    return more._replace(
        body=path.replaced(more.body, old + new, {}),
        text=None,
        url=kept.url,
        size=kept.size + more.size,
        pages=kept.pages + more.pages,
        has_odd_numbers=kept.has_odd_numbers or more.has_odd_numbers,
    )
