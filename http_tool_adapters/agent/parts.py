"""Tells whether a service says that it has more rows, by naming habits that many APIs share."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from http_tool_adapters.data.conventions import is_record, words
from http_tool_adapters.data.values import Keys, value_at
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.links import link_to, next_link
from http_tool_adapters.response.main_list import find_lists, find_main_rows

_COUNTED = "(count|results|items|records|entries|rows|size|elements|hits)"
TOTAL_HEADER = re.compile(f"(.*-)?total(-{_COUNTED})?")
_TOTAL = re.compile(f"total {_COUNTED}|(num|number|nb) (found|matched|hits)|odata count")
_FLAG = re.compile(r"(has|is) (more|next|truncated)( \w+)?|more|truncated")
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


class _Signs(NamedTuple):
    """What an answer says beside its rows."""

    answer: Answer
    members: list[_Member]
    rows: int | None

    @classmethod
    def of(cls, answer: Answer) -> "_Signs":
        # Shaping may have dropped the signs.
        body = answer.received[1] if answer.received and answer.pages == 1 else answer.body
        if not (lists := find_lists(body)):
            return cls(answer, [], None)
        main = find_main_rows(body)
        members = [*_members(body, lists if main is None else [main]), *_headers(answer)]
        return cls(answer, members, None if main is None else len(value_at(body, main)))

    def has_more(self) -> bool:
        """The surest kind of sign that the answer has decides."""
        # Where pages were joined, only a total still holds: the rest is about one page alone.
        if self.answer.pages == 1:
            if next_link(self.answer.headers) is not None:
                return True
            for signs in (_flags, _page_numbers, _pointers):
                if said := list(signs(self.members)):
                    return any(said)
            if (self.rows or 0) >= _LEAST_FULL_PAGE and any(map(_may_be_cursor, self.members)):
                return True
        return self._is_short_of_total()

    def has_earlier(self) -> bool:
        if self.rows is None or self.answer.pages > 1:
            return False
        is_linked = link_to(self.answer.headers, "prev", "previous") is not None
        return is_linked or self._is_short_of_total()

    def _is_short_of_total(self) -> bool:
        rows = self.rows
        return rows is not None and any(n > rows for n in _totals(self.answer, self.members))


def with_extent(answer: Answer) -> Answer:
    if not answer.ok:
        return answer
    signs = _Signs.of(answer)
    if signs.has_more():
        return answer._replace(is_part=True)
    return answer.noting("The last page only; others have more") if signs.has_earlier() else answer


def has_flag_for_more(answer: Answer) -> bool:
    return any(_flags(_Signs.of(answer).members))


def _headers(answer: Answer) -> Iterator[_Member]:
    """As in a record, only a name with one meaning counts."""
    for name, value in answer.headers.items():
        yield _Member(name.removeprefix("x-").replace("-", " "), value, in_record=True)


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
