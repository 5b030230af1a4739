"""Reads further pages of an answer, and says what remains.

`guessing` works out how the pages turn, `steps` what follows each, and `reader` fetches them.
"""

from dataclasses import replace
from functools import partial
from typing import Any

import httpx

from http_tool_adapters.data.conventions import is_record, squash
from http_tool_adapters.data.values import clip, dump, value_at
from http_tool_adapters.definition.paging import Bookmark, Paging, Step, Tally, path_to
from http_tool_adapters.effects import Flow, compute
from http_tool_adapters.errors import RECOVERABLE
from http_tool_adapters.executor.paging.arguments import Arguments
from http_tool_adapters.executor.paging.guessing import guess_paging
from http_tool_adapters.executor.paging.page import Page, open_page, storable_mark, turn_page
from http_tool_adapters.executor.paging.reader import Reader, say_rest
from http_tool_adapters.executor.paging.steps import (
    find_mark,
    find_start,
    has_more,
    missing_rows,
    step_without_way,
)
from http_tool_adapters.executor.retries import Sender
from http_tool_adapters.request.hop import Hop
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.extent import Extent
from http_tool_adapters.response.formats import as_data
from http_tool_adapters.response.joining import find_rows, join_pages, keys_of
from http_tool_adapters.response.links import next_link
from http_tool_adapters.response.main_list import find_lists, find_main_list
from http_tool_adapters.response.signs import is_sign

__all__ = ["read_pages", "turn_page"]


def read_pages(sender: Sender, paging: Paging, hop: Hop, answer: Answer) -> Flow[Answer]:
    """Return the answer with the rows of its further pages, and its extent."""
    if paging.bookmark:
        return (yield from _read_on(sender, paging, paging.bookmark, hop, answer))
    if not answer.ok:
        return answer
    if not paging.auto and not hop.plan.safe:
        paging = replace(paging, is_kept=False)  # nobody may read on, so the note must say it all
    data = yield from compute(partial(as_data, answer), answer.is_large)
    # To a program, XML and CSV stay text unless it gives a response_format.
    is_readable = paging.is_kept or data.body is answer.body
    if not paging.auto and (not is_readable or find_rows(data, paging.items) is None):
        return _leave_alone(paging, hop, answer, data)
    paging, page, tally, extent = _begin(paging, hop, data)
    if paging.style is None or not is_readable:
        answer = answer._replace(
            extent=extent if paging.style is None else extent._replace(rest=_rest_of(page, tally))
        )
        cause = "" if is_readable else "; give response_format to read its pages"
        return answer if paging.is_kept else _note_extent(answer, hop, "", cause)
    reader = Reader(sender, paging, tally)
    yield from reader.read(page)
    if len(reader.pages) > 1:
        answer = yield from compute(partial(_join, reader), len(reader.pages) > 5)
    answer = answer._replace(extent=_find_extent(reader, hop, extent))
    if paging.is_kept:
        return answer
    return _note_extent(answer, hop, reader.limit_reached, _advise(reader, hop, answer.extent))


def _begin(paging: Paging, hop: Hop, data: Answer) -> tuple[Paging, Page, Tally, Extent]:
    """Look at the first page. The paging that is returned has no style if it cannot go on."""
    paging, page = open_page(paging, hop, data, Tally(), is_listing=False)
    if paging.turn or not (paging.auto or paging.is_kept):
        return paging, page, Tally(), Extent()
    if paging.items is None and not _may_be_empty_page(page):
        is_linked = next_link(data.headers) is not None
        return (
            replace(paging, style=None),
            page,
            Tally(),
            Extent("some" if is_linked or _is_cut_text(page) else "none"),
        )
    arguments = Arguments.of(hop)
    if arguments.having("page", "offset", "cursor", "row"):
        paging, page = open_page(paging, hop, data, Tally(), is_listing=True)
    has_earlier, skipped = find_start(page, arguments) if hop.is_safe else (False, 0)
    tally = Tally(skipped=skipped)
    so_far = tally._replace(pages=1, rows=_count_rows(paging, page))
    size = arguments.size
    extent = Extent(
        has_earlier=has_earlier,
        size_argument=_name_argument(hop, size.keys) if size and size.keys else "",
    )
    if paging.style and (not paging.auto or find_mark(paging, page) is not None):
        return paging, page, tally, extent
    is_joinable = page.rows is not None or paging.items is None
    if (
        hop.is_safe
        and is_joinable
        and (guess := guess_paging(page, arguments, bool(has_more(page, so_far))))
    ):
        return paging.following(guess), page, tally, extent
    rest = step_without_way(page, arguments, so_far).rest
    is_last = rest == "none" and missing_rows(page, so_far) > 0
    return (
        replace(paging, style=None),
        page,
        so_far,
        extent._replace(rest=rest, has_earlier=has_earlier or is_last),
    )


def _may_be_empty_page(page: Page) -> bool:
    """Whether an answer with no list holds only a pointer: some services omit empty lists."""
    body = page.answer.body
    if not isinstance(body, dict) or not page.signs.points_on():
        return False
    return all(value is None or is_sign(squash(key)) for key, value in body.items())


def _is_cut_text(page: Page) -> bool:
    body = page.answer.body
    return isinstance(body, dict) and not is_record(body) and bool(page.signs.flag())


def _count_rows(paging: Paging, page: Page) -> int:
    """Where there is no one list, a total may count them all, or a map of records."""
    if page.rows is not None and (
        not paging.finds_items or find_main_list(page.answer.body) is not None
    ):
        return len(page.rows)
    return sum(len(value_at(page.answer.body, keys)) for keys in find_lists(page.answer.body))


def _rest_of(page: Page, tally: Tally) -> Any:
    said = has_more(page, tally._replace(pages=1, rows=len(page.rows or ())))
    return "unknown" if said is None else "some" if said else "none"


def _leave_alone(paging: Paging, hop: Hop, answer: Answer, data: Answer) -> Answer:
    """Return an answer that has no list where the tool says."""
    if paging.is_kept:
        unstated = replace(paging, auto=True, finds_items=True, items=None, style=None, turn=None)
        found, page, tally, extent = _begin(unstated, hop, data)
        answer = answer._replace(
            extent=extent._replace(rest=_rest_of(page, tally)) if found.style else extent
        )
    is_record_only = isinstance(data.body, dict) and is_record(data.body)
    if not paging.items or (
        paging.optional and (is_record_only or find_main_list(data.body) is None)
    ):
        return answer
    return answer.noting(f"no list at {paging.items.source}, so no further pages were read")


def _read_on(
    sender: Sender, paging: Paging, start: Bookmark, hop: Hop, answer: Answer
) -> Flow[Answer]:
    """Return only the pages after a bookmark: an answer of no pages if none could be taken."""
    reader = Reader(sender, paging, start.tally, start.step)
    data = yield from compute(partial(as_data, answer), answer.is_large)
    yield from reader.read(reader.open(hop, data))
    answer = _join(reader) if reader.pages else answer._replace(pages=0)
    return answer._replace(extent=_find_extent(reader, hop, Extent()))


def _join(reader: Reader) -> Answer:
    paging, pages = reader.paging, reader.pages
    if paging.items is None:  # no page had a list
        return pages[-1]._replace(pages=len(pages))
    answer = join_pages(pages, paging.items, paging, pages[-2] if reader.is_cut else pages[-1])
    if paging.auto and not paging.is_kept and len(find_lists(answer.body)) > 1:
        others = [keys for keys in find_lists(answer.body) if keys != keys_of(paging.items)]
        if any(
            find_rows(page, path_to(keys)) != find_rows(pages[0], path_to(keys))
            for keys in others
            for page in pages[1:]
            if find_rows(page, path_to(keys))
        ):
            return answer.noting("only the main list is joined; what is beside it is of one page")
    return answer


def _find_extent(reader: Reader, hop: Hop, start: Extent) -> Extent:
    paging, step, tally, redactor = reader.paging, reader.step, reader.tally, reader.sender.redactor
    extent = start._replace(
        rest=step.rest,
        reason=redactor.mask(step.reason),
        has_errors=reader.has_errors,
        rows_at=keys_of(paging.items) if paging.items else None,
    )
    if step.mark is None:
        is_judged = (
            step.rest == "none" and (paging.auto or paging.is_kept) and tally.skipped is not None
        )
        missing = missing_rows(reader.last, tally) if reader.last and is_judged else 0
        if missing and tally.pages == 1:
            return extent._replace(has_earlier=True)
        reason = f"the service counts {missing} more than it gave"
        return extent._replace(rest="some", reason=reason) if missing else extent
    if paging.argument:
        name = _name_argument(hop, paging.argument)
        extent = extent._replace(
            next_argument=redactor.mask(f"{name}={clip(dump(step.mark), 2000)}")
        )
    try:
        turn_page(paging, hop, step.mark)
    except RECOVERABLE as error:
        return extent._replace(
            reason=extent.reason or redactor.mask(f"the next page cannot be read: {error}")
        )
    step = step._replace(mark=storable_mark(redactor, hop, step.mark), reason="")
    return extent._replace(
        bookmark=Bookmark(step, reader.memory.store(tally), paging.guess, paging.backward)
    )


def _name_argument(hop: Hop, keys: tuple[str, ...]) -> str:
    return ".".join([hop.plan.definition.signature.parameters[keys[0]].name, *keys[1:]])


def _advise(reader: Reader, hop: Hop, extent: Extent) -> str:
    """Say how to get the next page, as the end of a sentence."""
    mark = reader.step.mark
    if mark is None or reader.paging.turn:
        return ""
    if extent.next_argument and not hop.plan.safe:
        return f" (from {extent.next_argument}), but another call repeats the write"
    if extent.next_argument:
        advice = f"call again with {extent.next_argument}"
    elif isinstance(mark, httpx.URL):
        advice = f"get {clip(reader.sender.redactor.conceal_url(mark), 2000)}"
    else:
        advice = "ask the service for a valid next page"
    return f"; to go on, {advice}"


def _note_extent(answer: Answer, hop: Hop, limit_reached: str, advice: str) -> Answer:
    """Put the extent into the note of an answer that is not kept."""
    extent, notes = answer.extent, []
    if extent.rest != "none":
        size = f" (page size: {extent.size_argument})" if extent.size_argument else ""
        reason = (
            limit_reached
            or extent.reason
            or f"{say_rest(Step(extent.rest))} after page {answer.pages}"
        )
        notes.append(reason + size + advice)
    if extent.has_earlier and hop.plan.from_model:
        notes.append("earlier pages are not included")
    return answer.noting(*notes)
