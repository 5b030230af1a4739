"""Follows an answer's pages, and joins their items into one answer."""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from http_tool_adapters.data.paths.json_path import NothingFoundError
from http_tool_adapters.data.values import as_text, dump
from http_tool_adapters.definition.shaping import Paging
from http_tool_adapters.effects import Flow, compute
from http_tool_adapters.errors import RECOVERABLE, NetworkError
from http_tool_adapters.executor.paging.next_page import (
    Page,
    can_turn_to,
    mark_text,
    next_mark,
    storable_mark,
    turned_to,
    with_advice,
)
from http_tool_adapters.executor.redirects import follow
from http_tool_adapters.executor.retries import Sender
from http_tool_adapters.request.hop import Hop
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.budget import measure
from http_tool_adapters.response.decoding import decode_response
from http_tool_adapters.response.masking import masked_answer
from http_tool_adapters.response.shaping import excerpt, reported_errors, shaped

# Kept free for the status and this note, when judging whether the budget is full.
_FRAME = 200


class _Stop(NamedTuple):
    """Why no more pages are read. With a mark, there are more."""

    reason: str = ""
    mark: Any = None
    is_fault: bool = False  # and not just a limit
    is_cut: bool = False  # whether the model sees only part of the last page


def join_pages(sender: Sender, paging: Paging, first: Page) -> Flow[Answer]:
    """The first page with the items of all, and a note on why it stopped."""
    if paging.bookmark and paging.bookmark.find_items:
        found = paging.bookmark.find_items(first.answer.body) if first.answer.is_json else None
        if found is None:
            return first.answer
        paging = replace(paging, items=found)
    if first.items(paging) is None:
        lack = f"no list at {paging.items.source}, so no further pages were read"
        return first.answer.noting(lack) if first.answer.ok else first.answer
    pages, stop = yield from _gather(sender, paging, first)
    answer = _joined(sender, paging, pages, pages[-2] if stop.is_cut else pages[-1])
    if stop.mark is None:
        return answer.noting(stop.reason) if stop.reason else answer
    answer = answer._replace(next_page=storable_mark(sender.redactor, first.hop, stop.mark))
    if paging.bookmark:
        if not can_turn_to(paging, pages[-1].hop, stop.mark):
            answer = answer._replace(next_page=None, is_part=True, received=None)
        return answer.noting(stop.reason) if stop.is_fault else answer
    return answer.noting(with_advice(stop.reason, sender.redactor, paging, first.hop, stop.mark))


def _joined(sender: Sender, paging: Paging, pages: list[Page], last_whole: Page) -> Answer:
    first = pages[0]
    answer, values = first.answer, first.hop.plan.values
    if len(pages) > 1:
        items = [item for page in pages for item in page.items(paging) or ()]
        body = answer.body
        # The first page's cursor would send a model to pages that it already has.
        if pointer := paging.cursor or paging.next_url:
            body = pointer.replaced(body, last_whole.find(pointer), values)
        # Only now, since the cursor may be a field of an item.
        body = paging.items.replaced(body, items, values)
        size = sum(page.answer.size for page in pages)
        is_odd = any(page.answer.has_odd_numbers for page in pages)
        answer = answer._replace(
            body=body, text=None, size=size, pages=len(pages), has_odd_numbers=is_odd
        )
    for number, page in enumerate(pages[1:], 2):
        if reported_errors(page.answer.body) and _may_quote(page):
            errors = reported_errors(masked_answer(page.answer, sender.redactor.secrets).body)
            answer = answer.noting(*(f"on page {number}, {text}" for _, text in errors))
    return answer


def _gather(sender: Sender, paging: Paging, first: Page) -> Flow[tuple[list[Page], _Stop]]:
    pages, plan = [first], first.hop.plan
    seen = {as_text(plan.values.get(paging.argument)) if paging.argument else str(first.hop.url)}
    before = paging.bookmark.pages_read if paging.bookmark else 0
    numbers = {} if paging.max_pages == 1 else {dump(first.items(paging)): before + 1}
    remains = "more may remain" if paging.counter else "more remains"
    # A step's output is never cut, so the budget is no reason for it to stop.
    budget = plan.definition.shaping.budget if plan.from_model else None
    room = float("inf") if budget is None else budget - min(_FRAME, budget // 4)
    room -= yield from _shown_size(sender, paging, first, budget, is_first=True)
    while (mark := next_mark(paging, pages[-1])) is not None:
        count, latest = before + len(pages), pages[-1].items(paging)
        if not latest and (paging.counter or mark_text(mark) in seen):
            break
        if mark_text(mark) in seen:
            loop = f"page {count} leads back to a page already read"
            return pages, _Stop(f"{loop}, so more may remain")
        seen.add(mark_text(mark))
        if room < 0:
            advice = ", so ask for less" if plan.safe else ""
            return pages, _Stop(f"one page does not fit{advice}; {remains} after it", mark)
        has_enough = sum(page.answer.size for page in pages) >= sender.limit
        if not latest or len(pages) == paging.max_pages or has_enough:
            return pages, _Stop(f"{remains} after page {count}", mark)
        try:
            page = yield from _read(sender, paging, turned_to(paging, pages[-1].hop, mark))
        except RECOVERABLE as error:
            failure = f"{remains}, but page {count + 1} failed ({error})"
            return pages, _Stop(failure, mark, is_fault=True)
        more = page.items(paging)
        earlier = numbers.setdefault(dump(more), count + 1)
        if paging.counter and earlier == count:
            break  # asked for a page past the end, some services repeat the last
        if more and earlier <= count and next_mark(paging, page) is not None:
            repeat = f"page {count + 1} repeated page {earlier} and was left out"
            return pages, _Stop(f"{repeat}; more may remain")
        pages.append(page)
        room -= (yield from _shown_size(sender, paging, page, budget)) if more else 0
        if room < 0:
            # The model sees only part of this page, so going on from the next would skip items.
            reason = f"page {count + 1} does not fit, so more remains"
            return pages, _Stop(reason, mark, is_cut=True)
    return pages, _Stop()


def _read(sender: Sender, paging: Paging, hop: Hop) -> Flow[Page]:
    response, hop = yield from follow(sender, hop)
    decode = partial(decode_response, response, hop.url.path, hop.plan.definition.shaping.format)
    page = Page(hop, (yield from compute(decode, response.is_large)))
    if page.items(paging) is None and not _is_past_the_end(paging, page.answer):
        lack = f", but no list at {paging.items.source}" if page.answer.ok else ""
        body = masked_answer(page.answer, sender.redactor.secrets).body
        quoted = f": {excerpt(body)}" if _may_quote(page) else ""
        raise NetworkError(f"status {response.status}{lack}{quoted}")
    return page


def _may_quote(page: Page) -> bool:
    """A note must not show what a transform would have removed."""
    return page.hop.plan.definition.transform is None


def _is_past_the_end(paging: Paging, answer: Answer) -> bool:
    """Whether a numbered page says that it has no items: by a 204, or by null for its list."""
    if not (answer.ok and paging.counter) or reported_errors(answer.body):
        return False
    try:
        return answer.status == 204 or paging.items.find(answer.body, {}) is None
    except NothingFoundError:
        return False


def _shown_size(
    sender: Sender, paging: Paging, page: Page, budget: int | None, is_first: bool = False
) -> Flow[int]:
    """How much of the budget the page takes once it is shaped."""
    if budget is None:
        return 0
    plan = page.hop.plan
    shape = partial(shaped, page.answer, plan.definition.shaping, plan.values, sender.deadline.left)
    try:
        body = (yield from compute(shape, page.answer.is_large)).body
    except RECOVERABLE:  # shaping the joined answer will say why
        return budget
    adds_only_items = body is page.answer.body and not is_first
    return measure(page.items(paging) if adds_only_items else body, budget)
