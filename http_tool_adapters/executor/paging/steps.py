"""Decides what follows a page: the end, or the mark of the next one.

The surest sign decides: a flag, else the cursor, else a count of pages or rows, else an empty page.
A short page proves nothing, since services cap their sizes.
"""

from typing import Any

import httpx

from http_tool_adapters.data import paging_conventions as habits
from http_tool_adapters.definition.paging import Paging, Step, Tally, path_to
from http_tool_adapters.executor.paging.guessing import find_address
from http_tool_adapters.executor.paging.page import Page, sent_mark
from http_tool_adapters.response.joining import find_value
from http_tool_adapters.response.links import link_to, next_link
from http_tool_adapters.response.signs import as_flag, as_number

END = Step()
_LEAST_FULL_PAGE = 10


def find_step(paging: Paging, page: Page, tally: Tally) -> Step:
    """`tally` counts this page too."""
    mark, flag = find_mark(paging, page), _read_flag(paging, page, tally)
    is_zero = paging.guess is not None and paging.style == "cursor" and mark in (0, "0")
    if flag is False:
        return END
    if flag:
        step = Step("some", mark)
    elif is_zero:
        # Zero is the end to most services, and the oldest row to one that counts down.
        return Step("some" if missing_rows(page, tally) else "none", mark, is_check=True)
    elif paging.counts or paging.style == "row":
        step = _step_by_counts(paging, page, tally, mark)
    elif mark is not None and paging.guess and tally.pages == 1 and is_counted(page, tally):
        return Step("none", mark, is_check=True)  # some give a cursor on the last page too
    elif mark is not None and paging.auto and not page.rows and _has_reached_total(page, tally):
        return END
    elif mark is not None:
        is_sure = not paging.guess or paging.style != "cursor" or page.signs.points_on()
        step = Step("some" if is_sure or has_more(page, tally) else "unknown", mark)
    else:
        is_open = (paging.auto or paging.is_kept) and not paging.turn
        return Step("some") if is_open and _points_on(page, paging, tally) else END
    is_probe = (
        paging.guess is not None and paging.counts and not as_number(sent_mark(paging, page.hop))
    )
    return step._replace(is_probe=is_probe)


def find_mark(paging: Paging, page: Page) -> Any:
    """Return what names the next page, if anything does."""
    body, values, rows = page.answer.body, page.hop.plan.values, page.rows or []
    match paging.style, paging.guess:
        case "page" | "offset", guess:
            sent = sent_mark(paging, page.hop)
            if guess and sent in (None, ""):
                return guess.first_mark
            number = as_number(sent)
            return None if number is None else number + (1 if paging.style == "page" else len(rows))
        case "row", guess if guess and rows:
            return find_value(rows[0 if guess.backward else -1], path_to(guess.source))
        case "cursor", guess:
            cursor = page.answer.headers.get(paging.header, None) if paging.header else None
            cursor = cursor or find_value(body, paging.pointer, values)
            blanks: tuple[Any, ...] = ("", [], {}, -1, "-1", "null") if guess else ("",)
            return None if isinstance(cursor, bool) or cursor in blanks else cursor
        case "address", guess if guess:
            return find_address(page)
        case "address" | "link", _:
            is_own = paging.style == "address"
            link = (
                find_value(body, paging.pointer, values)
                if is_own
                else next_link(page.answer.headers)
            )
            try:
                return page.hop.url.join(link) if link and isinstance(link, str) else None
            except (httpx.InvalidURL, ValueError):
                return link
    return None


def _has_reached_total(page: Page, tally: Tally) -> bool:
    is_met = any(total.rows == tally.rows and total.is_exact for total in page.signs.totals())
    return is_met and tally.rows % 100 > 0  # a round total may be a cap


def _read_flag(paging: Paging, page: Page, tally: Tally) -> bool | None:
    if paging.more:
        return as_flag(find_value(page.answer.body, paging.more, page.hop.plan.values))
    if paging.auto:
        if (flag := page.signs.flag()) is not None:
            return flag
        flag = page.signs.flag(vague=True)
        # `done` may be about something else, so it overrules neither a cursor nor a total.
        is_counting = paging.counts or paging.style == "row"
        is_short = tally.skipped is not None and missing_rows(page, tally) > 0
        return flag if flag or (is_counting and not is_short) else None
    # A tool that says how it pages is only spared the request after its last page.
    is_heeded = paging.is_kept or not paging.counts
    return False if is_heeded and page.signs.flag() is False else None


def _points_on(page: Page, paging: Paging, tally: Tally) -> bool:
    """Whether a page without the mark that we follow still says that there is more."""
    said = page.signs.flag(vague=True)
    said = _compare_pages(page, tally, paging) if said is None else said
    return bool(page.signs.points_on() if said is None else said)


def _step_by_counts(paging: Paging, page: Page, tally: Tally, mark: Any) -> Step:
    if not paging.auto:
        return Step("unknown", mark) if page.rows else END
    said = _compare_pages(page, tally, paging)
    is_short = missing_rows(page, tally) > 0
    if said is None and not (is_short and tally.skipped is not None):
        said = page.signs.points_on()
        # A service that links to its pages has no next link only on the last.
        if said is None and link_to(page.answer.headers, "prev", "previous", "first", "last"):
            said = False
    if said is not None:
        return Step("some", mark) if said else END
    if is_short and tally.skipped is not None:
        return Step("some", mark) if page.rows or paging.style == "page" else END
    return _step_at_total(page, tally, mark) if page.rows else END


def _step_at_total(page: Page, tally: Tally, mark: Any) -> Step:
    """Decide what follows a page whose total, if it has one, counts no further rows."""
    position = tally.rows + (tally.skipped or 0)
    for total in page.signs.totals():
        # One that changes may count only the rows from here on.
        if total.rows == position and total.is_exact and tally.total in (None, total.rows):
            # A round total may be a cap, and that of one page may count only the page.
            if total.rows > tally.largest:
                return END if total.rows % 100 else Step("unknown", mark, is_check=True)
            if not total.may_count_page:
                return Step("none" if is_counted(page, tally) else "unknown", mark, is_check=True)
    return Step("unknown", mark)


def _compare_pages(page: Page, tally: Tally, paging: Paging | None = None) -> bool | None:
    """Whether the page's number is below the count of pages, if it has both."""
    signs, number = page.signs, page.signs.page_number()
    if number is not None and (last := signs.number(habits.LAST_PAGE_NUMBERS)) is not None:
        return number < last
    is_numbered = paging is not None and paging.style == "page"
    if paging and is_numbered and number is None:
        number = as_number(sent_mark(paging, page.hop))
    count = signs.number(habits.PAGE_COUNTS)
    if count is None and (number is not None or is_numbered):
        count = signs.number(habits.VAGUE_PAGE_COUNTS)
    if count is None or (number is None and tally.skipped != 0):
        return None
    return max(number or 0, tally.pages) < count


def missing_rows(page: Page, tally: Tally) -> int:
    """Return how many more rows the page's total counts than were read or skipped."""
    position = tally.rows + (tally.skipped or 0)
    counts = (
        total.rows
        for total in page.signs.totals()
        if total.rows > position and not (total.may_count_page and total.rows == tally.size)
    )
    return max(counts, default=position) - position


def has_more(page: Page, tally: Tally) -> bool | None:
    """Whether the page says that more follow it. None if it does not say."""
    if next_link(page.answer.headers) is not None:
        return True
    signs = page.signs
    for said in (
        signs.flag(),
        signs.points_on() or None,
        signs.flag(vague=True),
        _compare_pages(page, tally),
        signs.points_on(),
    ):
        if said is not None:
            return said
    return True if missing_rows(page, tally) else None


def is_counted(page: Page, tally: Tally) -> bool:
    """Whether a total counts just the rows of an only page, and is unlikely to be its size."""
    size = tally.size or page.signs.page_size()
    totals = [t for t in page.signs.totals() if t.rows == tally.rows and not t.may_count_page]
    if not totals or size == tally.rows or is_full(page, tally):
        return False
    return size is not None or any(total.is_clear for total in totals)


def is_full(page: Page, tally: Tally) -> bool:
    """Whether the page has as many rows as were asked for, or as services usually give."""
    count = len(page.rows or ())
    return count == tally.size or (count >= _LEAST_FULL_PAGE and count % 5 == 0)
