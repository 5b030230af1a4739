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
_PAGE_COUNT = re.compile("(total|num|nb|last) pages?|pages? count|pages")
_MORE = re.compile(
    r"(has|is) (more|next|truncated)( \w+)?|(odata )?next link|last evaluated key"
    r"|(next( page)?|continuation) (cursor|token|marker|link|ur[il]|offset|key)|next page"
)
_LAST = re.compile("(is )?last( page)?")
# In a record, such as an order with its items, these words and "total" have other meanings.
_PLAIN_MORE = re.compile("more|next|continue")
_PLAIN_CURSOR = re.compile("after|offset|cursor")
_ABOUT_PAGES = frozenset(
    {"meta", "metadata", "page", "paging", "pagination", "links", "cursors", "info"}
)
_MAX_DEPTH = 5
_MAX_MEMBERS = 40


class _Member(NamedTuple):
    """A value beside the rows, with its name in words."""

    name: str
    value: Any
    in_record: bool


def with_extent(answer: Answer) -> Answer:
    return answer._replace(is_part=True) if _is_part(answer) else answer


def _is_part(answer: Answer) -> bool:
    """Of pages that were joined, only a total still holds: the rest is about the first alone."""
    if not answer.ok:
        return False
    is_one_page = answer.pages == 1
    # Shaping may have dropped what says so.
    body = answer.received[1] if answer.received and is_one_page else answer.body
    lists, main = lists_in(body), main_rows(body)
    members = list(_members(body, lists if main is None else [main])) if lists else []
    if is_one_page and (next_link(answer.headers) is not None or _says_more(members)):
        return True
    return main is not None and any(n > len(at(body, main)) for n in _totals(answer, members))


def _members(value: Any, ways: list[Keys], depth: int = _MAX_DEPTH) -> Iterator[_Member]:
    """Those of the objects on the ways to the rows, and of objects in them that are about pages."""
    if not isinstance(value, dict) or not depth or () in ways:
        return
    in_record = is_record(value)
    for key, member in islice(value.items(), _MAX_MEMBERS):
        yield _Member(" ".join(words(key)), member, in_record)
        onward = [way[1:] for way in ways if way[0] == key]
        if onward or not _ABOUT_PAGES.isdisjoint(words(key)):
            yield from _members(member, onward, depth - 1)


def _says_more(members: list[_Member]) -> bool:
    # Some services give a cursor with their last page too.
    has_flag = any(isinstance(value, bool) and _MORE.fullmatch(name) for name, value, _ in members)
    return any(_points_on(member, has_flag) for member in members)


def _points_on(member: _Member, has_flag: bool) -> bool:
    name, value, in_record = member
    if isinstance(value, list):
        links = value[:_MAX_MEMBERS] if name in ("link", "links") else ()
        return any(isinstance(link, dict) and "next" in link.values() for link in links)
    if _PAGE_COUNT.fullmatch(name):
        return not in_record and _count(value) > 1
    if _LAST.fullmatch(name):
        return not in_record and value is False
    if _PLAIN_CURSOR.fullmatch(name):
        return not (in_record or has_flag) and isinstance(value, str) and value not in ("", "0")
    is_named = _MORE.fullmatch(name) or (not in_record and _PLAIN_MORE.fullmatch(name))
    return bool(is_named and value and value != "false")


def _totals(answer: Answer, members: list[_Member]) -> Iterator[int]:
    for name, value, in_record in members:
        if _TOTAL.fullmatch(name) or (not in_record and name == "total"):
            yield _count(value.get("value") if isinstance(value, dict) else value)
    for name, value in answer.headers.items():
        if TOTAL_HEADER.fullmatch(name):
            yield _count(value)


def _count(value: Any) -> int:
    is_digits = isinstance(value, str) and re.fullmatch("[0-9]{1,18}", value)
    return int(value) if is_digits or type(value) is int else 0
