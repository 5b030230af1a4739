"""Tells whether a service says that it has more rows, by naming habits that many APIs share."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from http_tool_adapters.agent.reading.bulk import Keys, at, lists_in, main_rows
from http_tool_adapters.agent.reading.naming import is_record, words
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.links import next_link

_COUNTED = "(count|results|items|records|entries|rows|size|elements|hits)"
TOTAL_HEADER = re.compile(f"(.*-)?total(-{_COUNTED})?")
_TOTAL = re.compile(f"total {_COUNTED}|(num|number|nb) (found|matched|hits)|odata count")
_FLAG = re.compile(r"(has|is) (more|next|truncated)( \w+)?|more")
_LAST = re.compile("(is )?last( page)?")
_PAGE = re.compile("(current )?page( number)?")
_PAGE_COUNT = re.compile("(total|num|nb|last) pages?|pages? count|pages")
_POINTER = re.compile(
    "(next( page)?|continuation) (cursor|token|marker|link|ur[il]|offset|key)"
    "|next page|odata next link|last evaluated key"
)
_ABOUT_PAGES = frozenset({"meta", "metadata", "page", "paging", "pagination", "links", "info"})
_FLAG_VALUES = (True, False, "true", "false")
_LEAST_FULL_PAGE = 10
_MAX_DEPTH = 5
_MAX_MEMBERS = 40


class _Member(NamedTuple):
    """A value beside the rows, with its name in words."""

    name: str
    value: Any
    in_record: bool  # such as an order with its items, where "total" and "next" mean other things


def with_extent(answer: Answer) -> Answer:
    return answer._replace(is_part=True) if answer.ok and _is_part(answer) else answer


def _is_part(answer: Answer) -> bool:
    """The surest kind of sign that the answer has decides."""
    is_one_page = answer.pages == 1
    # Shaping may have dropped the signs.
    body = answer.received[1] if answer.received and is_one_page else answer.body
    lists, main = lists_in(body), main_rows(body)
    members = list(_members(body, lists if main is None else [main])) if lists else []
    rows = None if main is None else len(at(body, main))
    # Where pages were joined, only a total still holds: the rest is about the first alone.
    if is_one_page:
        if next_link(answer.headers) is not None:
            return True
        for signs in (_flags, _page_numbers, _pointers):
            if said := list(signs(members)):
                return any(said)
        if (rows or 0) >= _LEAST_FULL_PAGE and any(map(_may_be_cursor, members)):
            return True
    return rows is not None and any(total > rows for total in _totals(answer, members))


def _members(
    value: Any, ways: list[Keys], in_record: bool = False, depth: int = _MAX_DEPTH
) -> Iterator[_Member]:
    """Those of the objects on the ways to the rows, and of objects in them that are about pages."""
    if not isinstance(value, dict) or not depth or () in ways:
        return
    in_record = in_record or is_record(value) or "currency" in value
    for key, member in islice(value.items(), _MAX_MEMBERS):
        yield _Member(" ".join(words(key)), member, in_record)
        if onward := [way[1:] for way in ways if way[0] == key]:
            yield from _members(member, onward, False, depth - 1)
        elif not _ABOUT_PAGES.isdisjoint(words(key)):
            yield from _members(member, [], in_record, depth - 1)


def _flags(members: list[_Member]) -> Iterator[bool]:
    for name, value, in_record in members:
        if _FLAG.fullmatch(name) and value in _FLAG_VALUES:
            yield value in (True, "true")
        elif _LAST.fullmatch(name) and isinstance(value, bool) and not in_record:
            yield not value


def _page_numbers(members: list[_Member]) -> Iterator[bool]:
    numbers = [(m.name, n) for m in members if (n := _number(m.value)) is not None]
    pages = [max(number, 1) for name, number in numbers if _PAGE.fullmatch(name)]
    counts = [number for name, number in numbers if _PAGE_COUNT.fullmatch(name)]
    return (page < count for page, count in zip(pages, counts, strict=False))


def _pointers(members: list[_Member]) -> Iterator[bool]:
    for name, value, in_record in members:
        if _POINTER.fullmatch(name) or (name in ("next", "continue") and not in_record):
            yield bool(value) and value != -1
        elif name in ("link", "links") and isinstance(value, list):
            links = [link for link in value[:_MAX_MEMBERS] if isinstance(link, dict)]
            yield from (True for link in links if "next" in link.values())


def _may_be_cursor(member: _Member) -> bool:
    name, value, in_record = member
    is_named = name in ("after", "offset", "cursor") and not in_record
    return is_named and isinstance(value, str) and value not in ("", "0")


def _totals(answer: Answer, members: list[_Member]) -> Iterator[int]:
    totals = [value for name, value in answer.headers.items() if TOTAL_HEADER.fullmatch(name)]
    for name, value, in_record in members:
        if _TOTAL.fullmatch(name) or (name == "total" and not in_record):
            is_wrapped = isinstance(value, dict) and "currency" not in value
            totals.append(value.get("value") if is_wrapped else value)
    return (_number(total) or 0 for total in totals)


def _number(value: Any) -> int | None:
    is_digits = isinstance(value, str) and re.fullmatch("[0-9]{1,18}", value)
    return int(value) if is_digits or type(value) is int else None
