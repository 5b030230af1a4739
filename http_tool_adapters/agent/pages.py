"""The `pages` argument: sets a call to read them, joins later ones, and says what remains."""

from dataclasses import replace

from http_tool_adapters.data.paths.json_path import JsonPath
from http_tool_adapters.definition.paging import AUTOMATIC, Paging, path_to
from http_tool_adapters.executor.endpoint import Endpoint
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.extent import Extent
from http_tool_adapters.response.formats import as_data
from http_tool_adapters.response.joining import find_rows, join_pages
from http_tool_adapters.response.main_list import find_main_list

MAX_PAGES = 50


def with_pages(endpoint: Endpoint, count: int | None, after: Extent | None = None) -> Endpoint:
    """Return the endpoint, set to read so many pages whatever its budget."""
    definition = endpoint.definition
    paging = definition.paging or replace(AUTOMATIC, max_pages=1)
    paging = replace(paging, max_pages=count or paging.max_pages, is_kept=True)
    if after and after.bookmark:
        paging = replace(paging, bookmark=after.bookmark)
        if after.bookmark.guess:
            paging = paging.following(after.bookmark.guess)
        if paging.finds_items and after.rows_at is not None:
            paging = replace(paging, items=path_to(after.rows_at))
    shaping = replace(definition.shaping, budget=None, decodes_base64=True)
    return endpoint._replace(definition=replace(definition, paging=paging, shaping=shaping))


def rows_path(answer: Answer) -> JsonPath | None:
    """Return where a kept answer's rows are, which shaping or a transform may have changed."""
    data = as_data(answer)
    for keys in (answer.extent.rows_at, find_main_list(data.body)):
        if keys is not None and find_rows(data, path_to(keys)) is not None:
            return path_to(keys)
    return None


def append_pages(kept: Answer, more: Answer, paging: Paging) -> Answer:
    """Return a kept answer with the pages that were read after it, and their extent."""
    earlier = kept.extent
    extent = more.extent._replace(
        has_earlier=earlier.has_earlier,
        has_errors=earlier.has_errors or more.extent.has_errors,
        size_argument=earlier.size_argument,
    )
    if not more.pages:
        return kept._replace(extent=extent)
    path = rows_path(kept) or rows_path(more)
    if path is None or find_rows(more, path) is None:
        reason = f"page {kept.pages + 1} failed (status {more.status}, no rows)"
        return kept._replace(extent=earlier._replace(reason=reason))
    paging = replace(paging, backward=bool(earlier.bookmark and earlier.bookmark.backward))
    return join_pages([as_data(kept), more], path, paging, more)._replace(extent=extent)


def can_read_on(answer: Answer) -> bool:
    """Whether a larger `pages` would give more."""
    return answer.extent.bookmark is not None and answer.pages < MAX_PAGES


def describe_rest(answer: Answer, safe: bool) -> str | None:
    """Tell a model that there is more, or may be, and how to get it."""
    extent = answer.extent
    if extent.rest == "none":
        return None
    if safe and can_read_on(answer):
        advice = f"add pages={min(max(10, 2 * answer.pages), MAX_PAGES)}"
    else:
        advice = "use the operation's paging arguments"
        advice += f", from {extent.next_argument}" if safe and extent.next_argument else ""
    size = f" (page size: {extent.size_argument})" if extent.size_argument else ""
    return f"More pages {'exist' if extent.rest == 'some' else 'may exist'}: {advice}{size}"


def describe_gaps(answer: Answer) -> list[str]:
    """Tell a model why reading stopped early, and that it did not begin at the beginning."""
    extent = answer.extent
    notes = [extent.reason] if extent.reason else []
    if extent.has_earlier and extent.rest == "none" and answer.pages == 1:
        notes.append("The last page only; others have more")
    elif extent.has_earlier:
        notes.append("Earlier pages are not included")
    return notes
