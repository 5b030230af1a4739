"""Reads further pages of an answer, and says what remains.

`first_page` looks at the answer and asks `guessing` how its pages turn. `reader` fetches them, with
`steps` to decide what follows each, and `outcome` gives the extent and the note.
"""

from dataclasses import replace
from functools import partial

from http_tool_adapters.data.conventions import is_record
from http_tool_adapters.definition.paging import Bookmark, Paging
from http_tool_adapters.effects import Flow, compute
from http_tool_adapters.executor.paging.first_page import examine
from http_tool_adapters.executor.paging.outcome import advise, find_extent, note_extent
from http_tool_adapters.executor.paging.page import turn_page
from http_tool_adapters.executor.paging.reader import Reader
from http_tool_adapters.executor.retries import Sender
from http_tool_adapters.request.hop import Hop
from http_tool_adapters.response.answer import LARGE, Answer
from http_tool_adapters.response.extent import Extent
from http_tool_adapters.response.formats import as_data
from http_tool_adapters.response.joining import find_rows, join_pages
from http_tool_adapters.response.main_list import find_main_list

__all__ = ["read_pages", "turn_page"]


def read_pages(sender: Sender, paging: Paging, hop: Hop, answer: Answer) -> Flow[Answer]:
    """Return the answer with the rows of its further pages, and with its extent."""
    data = yield from compute(partial(as_data, answer), answer.is_large)
    if paging.bookmark:
        return (yield from _read_on(sender, paging, paging.bookmark, hop, data))
    if not answer.ok:
        return answer
    if not paging.auto and not hop.plan.safe:
        paging = replace(paging, is_kept=False)  # nobody may read on, so the note must say it all
    # To a program, XML and CSV stay text unless it gives a response_format.
    if not paging.is_kept and hop.plan.definition.shaping.format:
        answer = data
    is_text = not paging.is_kept and data.body is not answer.body
    if not paging.auto and (is_text or find_rows(data, paging.items) is None):
        return _leave_alone(paging, hop, answer, data)
    first = examine(paging, hop, data)
    if first.paging.style is None or is_text:
        answer = answer._replace(extent=first.extent)
        advice = "; give response_format to read its pages" if first.paging.style else ""
        return answer if paging.is_kept else note_extent(answer, hop, "", advice)
    reader = Reader(sender, first.paging, first.tally)
    yield from reader.read(first.page)
    if len(reader.pages) > 1:
        answer = yield from compute(partial(_join, reader), reader.size > LARGE)
    answer = answer._replace(extent=find_extent(reader, hop, first.extent))
    if paging.is_kept:
        return answer
    return note_extent(answer, hop, reader.limit_reached, advise(reader, hop, answer.extent))


def _leave_alone(paging: Paging, hop: Hop, answer: Answer, data: Answer) -> Answer:
    """Return an answer that has no list where the tool says."""
    if paging.is_kept:
        answer = answer._replace(
            extent=examine(Paging(auto=True, finds_items=True), hop, data).extent
        )
    is_one_thing = isinstance(data.body, dict) and is_record(data.body)
    is_no_list = is_one_thing or find_main_list(data.body) is None
    if paging.items is None or (paging.optional and is_no_list):
        return answer
    if not paging.is_kept and data.body is not answer.body:
        return answer.noting("the answer is kept as text; give response_format to read its pages")
    return answer.noting(f"no list at {paging.items.source}, so no further pages were read")


def _read_on(
    sender: Sender, paging: Paging, start: Bookmark, hop: Hop, data: Answer
) -> Flow[Answer]:
    """Return only the pages after a bookmark: an answer of no pages if none could be taken."""
    reader = Reader(sender, paging, start.tally, start.step)
    yield from reader.read(reader.open(hop, data))
    answer = data._replace(pages=0)
    if reader.pages:
        answer = yield from compute(partial(_join, reader), reader.size > LARGE)
    return answer._replace(extent=find_extent(reader, hop, Extent()))


def _join(reader: Reader) -> Answer:
    paging, pages = reader.paging, reader.pages
    if paging.items is None:  # no page had a list
        return pages[-1]._replace(pages=len(pages))
    return join_pages(pages, paging.items, paging, pages[-2] if reader.is_cut else pages[-1])
