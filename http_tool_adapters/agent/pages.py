"""Fetches a given number of pages, and joins further ones to an answer that is kept."""

import re
from dataclasses import replace
from typing import Any

from http_tool_adapters.adapters.endpoint import Endpoint
from http_tool_adapters.agent.reading import main_list
from http_tool_adapters.definition.names import words
from http_tool_adapters.definition.paths.json_path import JsonPath, NothingFoundError
from http_tool_adapters.definition.shaping import Bookmark, Paging
from http_tool_adapters.definition.templates.text import Template
from http_tool_adapters.definition.values import dump
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.links import next_link

MAX_PAGES = 50
TOTAL_HEADER = re.compile(r"(.*-)?total(-(count|results|items|records|entries|rows))?")
_SAYS_MORE = re.compile(
    r"(has|is) (more|next|truncated)( \w+)?|more|next( page)?( (cursor|token|marker|link|ur[il]))?"
    r"|(odata )?next link|continuation token|continue"
)
_SAYS_TOTAL = re.compile(r"total( (count|results|items|records|entries|rows|size|elements))?")
_MAX_MEMBERS = 40


def with_pages(endpoint: Endpoint, count: int | None, start: Bookmark | None) -> Endpoint:
    """The endpoint, set to read so many pages whatever its budget. Only a safe call has a start."""
    definition = endpoint.definition
    paging = definition.paging
    if start is not None:
        if paging is None:
            paging, start = Paging(_path(()), 1), start._replace(find_items=_rows_path)
        paging = replace(paging, max_pages=count or paging.max_pages, bookmark=start)
    shaping = replace(definition.shaping, budget=None)
    return endpoint._replace(definition=replace(definition, paging=paging, shaping=shaping))


def _path(keys: tuple[str, ...]) -> JsonPath:
    return JsonPath(".".join(keys) or "$", tuple(Template.of([key]) for key in keys))


def _rows_path(body: Any) -> JsonPath | None:
    keys = main_list(body)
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
        return kept._replace(next_page=None).noting(*note)
    return more._replace(
        body=path.replaced(more.body, old + new, {}),
        text=None,
        url=kept.url,
        size=kept.size + more.size,
        has_odd_numbers=kept.has_odd_numbers or more.has_odd_numbers,
    )


def seems_partial(answer: Answer) -> bool:
    """Whether the service says that there are more rows, in a way that we cannot follow."""
    path = _rows_path(answer.body) if answer.is_json and answer.ok else None
    if path is None:
        return answer.ok and next_link(answer.headers) is not None
    count = len(_rows(answer.body, path) or ())
    members = _small_members(answer.body)
    totals = [value for name, value in members if _SAYS_TOTAL.fullmatch(name)]
    totals += [
        int(value)
        for name, value in answer.headers.items()
        if TOTAL_HEADER.fullmatch(name)
        and value.isascii()
        and value.isdecimal()
        and len(value) < 19
    ]
    return any(type(total) is int and total > count for total in totals) or any(
        value and _SAYS_MORE.fullmatch(name) for name, value in members
    )


def _small_members(body: Any, depth: int = 2) -> list[tuple[str, Any]]:
    """The simple values beside the rows, by their names in words."""
    if not isinstance(body, dict) or len(body) > _MAX_MEMBERS or not depth:
        return []
    own = [(" ".join(words(k)), v) for k, v in body.items() if not isinstance(v, dict | list)]
    return own + [member for inner in body.values() for member in _small_members(inner, depth - 1)]
