"""Says where reading stopped: as an extent, and for an answer that is not kept, as a note."""

import httpx

from http_tool_adapters.data.values import clip, dump
from http_tool_adapters.definition.paging import Bookmark
from http_tool_adapters.errors import RECOVERABLE
from http_tool_adapters.executor.paging.arguments import name_argument
from http_tool_adapters.executor.paging.page import storable_mark, turn_page
from http_tool_adapters.executor.paging.reader import Reader, say_rest
from http_tool_adapters.executor.paging.steps import missing_rows
from http_tool_adapters.request.hop import Hop
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.extent import Extent
from http_tool_adapters.response.joining import keys_of

_MAX_MARK = 2000


def find_extent(reader: Reader, hop: Hop, start: Extent) -> Extent:
    """Return the extent of what was read. It may be stored, so it holds no credential."""
    paging, step, redactor = reader.paging, reader.step, reader.sender.redactor
    rows_at = keys_of(paging.items) if paging.items else None
    names = dump([rows_at, paging.guess])
    is_secret = redactor.mask(names) != names  # a service may key its answer by the credential
    extent = start._replace(
        rest=step.rest,
        reason=redactor.mask(step.reason),
        has_errors=reader.has_errors,
        rows_at=None if is_secret else rows_at,
    )
    if step.mark is None or is_secret:
        return _check_total(reader, extent) if step.rest == "none" else extent
    if paging.argument:
        argument = f"{name_argument(hop, paging.argument)}={redactor.mask(dump(step.mark))}"
        extent = extent._replace(next_argument=clip(argument, _MAX_MARK))
    try:
        turn_page(paging, hop, step.mark)
    except RECOVERABLE as error:
        reason = extent.reason or redactor.mask(f"the next page cannot be read: {error}")
        return extent._replace(reason=reason)
    step = step._replace(mark=storable_mark(redactor, hop, step.mark), reason="")
    tally = reader.memory.store(reader.tally)
    return extent._replace(bookmark=Bookmark(step, tally, paging.guess, paging.backward))


def _check_total(reader: Reader, extent: Extent) -> Extent:
    """The pages may end before the rows do, as where a search gives only its first thousand."""
    paging, tally = reader.paging, reader.tally
    if not reader.last or tally.skipped is None or not (paging.auto or paging.is_kept):
        return extent
    if not (missing := missing_rows(reader.last, tally)):
        return extent
    if tally.pages == 1:
        return extent._replace(has_earlier=True)
    return extent._replace(rest="some", reason=f"the service counts {missing} more than it gave")


def advise(reader: Reader, hop: Hop, extent: Extent) -> str:
    """Say how to get the next page, as the end of a sentence."""
    mark = reader.step.mark
    if mark is None or reader.paging.turn:
        return ""
    if extent.next_argument and not hop.plan.safe:
        return f" (from {extent.next_argument}), but another call repeats the write"
    if extent.next_argument:
        return f"; to go on, call again with {extent.next_argument}"
    if isinstance(mark, httpx.URL):
        return f"; to go on, get {clip(reader.sender.redactor.conceal_url(mark), _MAX_MARK)}"
    return "; to go on, ask the service for a valid next page"


def note_extent(answer: Answer, hop: Hop, limit_reached: str, advice: str) -> Answer:
    extent, notes = answer.extent, []
    if extent.rest != "none":
        reason = (
            limit_reached or extent.reason or f"{say_rest(extent.rest)} after page {answer.pages}"
        )
        size = f" (page size: {extent.size_argument})" if extent.size_argument else ""
        notes.append(reason + size + advice)
    elif extent.reason:
        notes.append(extent.reason)
    if extent.has_earlier and hop.plan.from_model:
        notes.append("earlier pages are not included")
    return answer.noting(*notes)
