"""Looks at the first page of a call: where it stands in the listing, and how to go on from it."""

from dataclasses import replace
from typing import Any, NamedTuple

import httpx

from http_tool_adapters.data import paging_conventions as habits
from http_tool_adapters.data.conventions import is_record
from http_tool_adapters.data.paging_conventions import squash
from http_tool_adapters.data.values import value_at
from http_tool_adapters.definition.paging import Paging, Rest, Tally
from http_tool_adapters.executor.paging.arguments import TURNING, Arguments, name_argument
from http_tool_adapters.executor.paging.cursors import find_namesake, has_unknown_cursor
from http_tool_adapters.executor.paging.guessing import guess_paging
from http_tool_adapters.executor.paging.page import Page, open_page
from http_tool_adapters.executor.paging.steps import (
    find_mark,
    find_step,
    has_more,
    is_counted,
    is_full,
    missing_rows,
)
from http_tool_adapters.request.hop import Hop
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.extent import Extent
from http_tool_adapters.response.links import link_to, next_link
from http_tool_adapters.response.main_list import find_lists
from http_tool_adapters.response.signs import Member, as_flag, as_number, is_sign


class FirstPage(NamedTuple):
    """A page, with what was learnt from it."""

    paging: Paging  # without a style if there is no way on
    page: Page
    tally: Tally = Tally()  # as it is before the page
    extent: Extent = Extent()  # of this page alone


def examine(paging: Paging, hop: Hop, data: Answer) -> FirstPage:
    paging, page = open_page(paging, hop, data, is_listing=False)
    if paging.turn or not (paging.auto or paging.is_kept):
        return FirstPage(paging, page)
    if paging.items is None and not _is_empty_page(page):
        return FirstPage(replace(paging, style=None), page, extent=Extent(_rest_without_list(page)))
    arguments = Arguments.of(hop)
    is_listing = bool(arguments.having(*TURNING))
    is_listing |= any(_leads_to_a_page(member, hop) for member in page.signs.members)
    if is_listing and any(member.in_record for member in page.signs.members):
        paging, page = open_page(paging, hop, data, is_listing=True)
    arguments = _spot_size_named_offset(page, arguments)
    has_earlier, skipped = _find_start(page, arguments) if hop.is_safe else (False, 0)
    size = arguments.size
    before = Tally(skipped=skipped, size=arguments.asked_size)
    after = before.counting(_count_rows(page))
    if not paging.style or (paging.auto and find_mark(paging, page) is None):
        may_guess = hop.is_safe and (page.rows is not None or paging.items is None)
        guess = may_guess and guess_paging(page, arguments, bool(has_more(page, after)))
        paging = paging.following(guess) if guess else replace(paging, style=None)
    doubt = ""
    if paging.style:
        rest = find_step(paging, page, after).rest
    else:
        rest = _rest_without_way(page, arguments, after)
        has_earlier |= rest == "none" and missing_rows(page, after) > 0
        doubt = _doubt_end(page, arguments, after) if rest == "none" else ""
    name = name_argument(hop, size.keys) if size and size.keys else ""
    extent = Extent(rest, reason=doubt, has_earlier=has_earlier, size_argument=name)
    return FirstPage(paging, page, before, extent)


def _spot_size_named_offset(page: Page, arguments: Arguments) -> Arguments:
    """Beside a page number, an offset that counts just the rows of the page is its size."""
    if all(argument.value is None for argument in arguments.having("page")) or not page.rows:
        return arguments
    sizes = [a for a in arguments.having("offset") if as_number(a.value) == len(page.rows)]
    return arguments._replace(
        every=[a._replace(role="size") if a in sizes else a for a in arguments.every]
    )


def _leads_to_a_page(member: Member, hop: Hop) -> bool:
    """A record's `next` is another record, but a page's is its own path with another query."""
    if member.name == habits.USUAL_CURSOR:
        return isinstance(member.value, str)
    is_address = member.name == "next" and member.is_address
    return is_address and (member.value.startswith("?") or f"{hop.url.path}?" in member.value)


def _is_empty_page(page: Page) -> bool:
    """Whether an answer with no list holds only a pointer, as some services omit empty lists."""
    body = page.answer.body
    if not isinstance(body, dict) or not page.signs.points_on():
        return False
    return all(value is None or is_sign(squash(key)) for key, value in body.items())


def _rest_without_list(page: Page) -> Rest:
    """A text or an object may come in pages too, though they cannot be joined."""
    body, signs = page.answer.body, page.signs
    is_wrapper = isinstance(body, dict) and not is_record(body)
    is_cut = is_wrapper and (signs.flag() or (signs.flag() is None and signs.points_on()))
    return "some" if is_cut or next_link(page.answer.headers) is not None else "none"


def _count_rows(page: Page) -> int:
    """A total counts a map of records too, though its pages cannot be joined."""
    if page.rows is not None:
        return len(page.rows)
    body = page.answer.body
    return sum(len(value_at(body, keys)) for keys in find_lists(body))


def _rest_without_way(page: Page, arguments: Arguments, tally: Tally) -> Rest:
    if (said := has_more(page, tally)) is not None:
        return "some" if said else "none"
    if not page.hop.is_safe:
        return "none"
    roles, looks_full = arguments.roles, is_full(page, tally)
    is_expected = "cursor" in roles or (looks_full and arguments.free is not None)
    if (
        has_unknown_cursor(page, arguments, is_expected)
        or page.signs.hints_at_more()
        or page.answer.status == httpx.codes.PARTIAL_CONTENT
    ):
        return "unknown"
    if not tally.rows or is_counted(page, tally):
        return "none"
    if not roles:
        is_as_stated = page.signs.page_size() == tally.rows and not page.signs.totals()
        return "unknown" if is_as_stated else "none"
    if "cursor" in roles or _has_blank_cursor(page):
        # An absent cursor is the end, but a bare list has no place where it would be missed.
        return "unknown" if looks_full and page.rows is page.answer.body else "none"
    is_below_limit = roles == {"size"} and tally.size is not None and not looks_full
    return "none" if is_below_limit else "unknown"


def _doubt_end(page: Page, arguments: Arguments, tally: Tally) -> str:
    """Give a note on what suggests that a list is a page, but is too little to call it one."""
    has_ended = has_more(page, tally) is False or _has_blank_cursor(page)
    if has_ended or not page.hop.is_safe or any(total.is_clear for total in page.signs.totals()):
        return ""
    if not is_counted(page, tally) and (pair := find_namesake(page, arguments)):
        name = name_argument(page.hop, pair[1].keys)
        return f"if {name} is a cursor there are more rows: call again with the answer's {name}"
    # A token always comes from the answer, but a `cursor` may take a field of the last row.
    is_open = arguments.free is not None or any(
        habits.USUAL_CURSOR in argument.names for argument in arguments.having("cursor")
    )
    is_round = tally.rows in (*habits.USUAL_PAGE_SIZES, tally.size or None)
    if is_round and is_open and not page.answer.format:
        return f"{tally.rows} rows may be one full page, so there may be more"
    return ""


def _has_blank_cursor(page: Page) -> bool:
    return any(m.is_blank and m.is_in(habits.VAGUE_CURSORS) for m in page.signs.members)


def _find_start(page: Page, arguments: Arguments) -> tuple[bool, int | None]:
    """Return whether rows come before the page, and how many if that is known."""
    for argument in arguments.having("offset"):
        # Where it may count from 1, the lower figure is the safe one: it ends no reading early.
        may_be_one = argument.lowest is None and argument.is_in(habits.MAY_COUNT_FROM_ONE)
        skipped = (as_number(argument.value) or 0) - (argument.lowest == 1 or may_be_one)
        if skipped > 0:
            return True, skipped
    signs = page.signs
    is_later = (
        any((as_number(a.value) or 0) > (a.lowest != 0) for a in arguments.having("page"))
        or any(_is_set(a.value, a.schema.get("default")) for a in arguments.having("cursor", "row"))
        or link_to(page.answer.headers, "prev", "previous") is not None
        or (signs.page_number() or 0) > 1
        or any(as_flag(m.value) for m in signs.members if m.is_in(habits.EARLIER_FLAGS))
    )
    return is_later, None if is_later else 0


def _is_set(cursor: Any, default: Any) -> bool:
    """Whether a cursor is other than those that ask for the beginning."""
    return cursor not in (None, "", "*", 0, "0", -1, "-1", default)
