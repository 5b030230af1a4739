"""Follows an answer's pages, and joins their items into one answer."""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import httpx

from http_tool_adapters.definition.paths.json_path import JsonPath, NothingFoundError
from http_tool_adapters.definition.shaping import Paging
from http_tool_adapters.definition.values import as_text, clip, dump
from http_tool_adapters.effects import Flow, compute
from http_tool_adapters.errors import RECOVERABLE, BlockedError, NetworkError
from http_tool_adapters.executor.redirects import follow
from http_tool_adapters.executor.retries import Sender
from http_tool_adapters.request.hop import Hop, first_hop, moved
from http_tool_adapters.request.plan import build_plan
from http_tool_adapters.response.answer import Answer, read_answer
from http_tool_adapters.response.budget import measure
from http_tool_adapters.response.links import next_link
from http_tool_adapters.response.masking import masked_answer
from http_tool_adapters.response.shaping import excerpt, reported_errors, shaped

# Kept free for the status and this note, when judging whether the budget is full.
_FRAME = 200


class Page(NamedTuple):
    """One page, and the request that got it. It is not masked: its next link may need a key."""

    hop: Hop
    answer: Answer

    def find(self, path: JsonPath) -> Any:
        try:
            return (
                path.find(self.answer.body, self.hop.plan.values) if self.answer.is_json else None
            )
        except NothingFoundError:
            return None

    def items(self, paging: Paging) -> list[Any] | None:
        found = self.find(paging.items) if self.answer.ok else None
        return found if isinstance(found, list) else None


def join_pages(sender: Sender, paging: Paging, first: Page) -> Flow[Answer]:
    """The first page with the items of all, and a note on why it stopped."""
    if first.items(paging) is None:
        lack = f"no list at {paging.items.source}, so no further pages were read"
        return first.answer.noting(lack) if first.answer.ok else first.answer
    pages, whole, note = yield from _gather(sender, paging, first)
    answer, values = first.answer, first.hop.plan.values
    if len(pages) > 1:
        items = [item for page in pages for item in page.items(paging) or ()]
        body = paging.items.replaced(answer.body, items, values)
        # The first page's cursor would send a model to pages that it already has.
        if pointer := paging.cursor or paging.next_url:
            body = pointer.replaced(body, pages[whole - 1].find(pointer), values)
        size = sum(page.answer.size for page in pages)
        is_odd = any(page.answer.has_odd_numbers for page in pages)
        answer = replace(answer, body=body, text=None, size=size, has_odd_numbers=is_odd)
    for number, page in enumerate(pages[1:], 2):
        if reported_errors(page.answer.body):
            errors = reported_errors(masked_answer(page.answer, sender.redactor.secrets).body)
            answer = answer.noting(*(f"on page {number}, {text}" for _, text in errors))
    return answer.noting(note) if note else answer


def _gather(sender: Sender, paging: Paging, first: Page) -> Flow[tuple[list[Page], int, str]]:
    """The pages, how many of them a model sees whole, and why there are no more."""
    pages, plan = [first], first.hop.plan
    seen = {as_text(plan.values.get(paging.argument)) if paging.argument else str(first.hop.url)}
    numbers = {dump(first.items(paging)): 1}  # of the pages, by their items
    remains = "more may remain" if paging.counter else "more remains"
    # A step's output is never cut, so the budget is no reason for it to stop.
    budget = plan.definition.shaping.budget if plan.from_model else None
    room = float("inf") if budget is None else budget - min(_FRAME, budget // 4)
    room -= yield from _shown_size(sender, paging, first, budget, is_first=True)
    while (mark := _next_mark(paging, pages[-1])) is not None:
        count, latest = len(pages), pages[-1].items(paging)
        resume = _how_to_get(sender, paging, first.hop, mark)
        if not latest and (paging.counter or _text(mark) in seen):
            break
        if _text(mark) in seen:
            return (
                pages,
                count,
                f"page {count} leads back to a page already read, so more may remain",
            )
        seen.add(_text(mark))
        if room < 0:
            return (
                pages,
                1,
                f"one page does not fit, so ask for less; {remains} after it ({resume})",
            )
        has_enough = sum(page.answer.size for page in pages) >= sender.limit
        if not latest or count == paging.max_pages or has_enough:
            return pages, count, f"{remains} after page {count}; to go on, {resume}"
        try:
            page = yield from _read(sender, paging, _turned_to(paging, pages[-1].hop, mark))
        except RECOVERABLE as error:
            return (
                pages,
                count,
                f"{remains}, but page {count + 1} failed ({error}); to go on, {resume}",
            )
        more = page.items(paging)
        earlier = numbers.setdefault(dump(more), count + 1)
        if paging.counter and earlier == count:
            break  # asked for a page past the end, some services repeat the last
        if more and earlier <= count and _next_mark(paging, page) is not None:
            repeat = f"page {count + 1} repeated page {earlier} and was left out"
            return pages, count, f"{repeat}; more may remain"
        pages.append(page)
        room -= (yield from _shown_size(sender, paging, page, budget)) if more else 0
        if room < 0:
            # The model sees only part of this page, so going on from the next would skip items.
            return (
                pages,
                count,
                f"page {count + 1} does not fit, so more remains; to go on, {resume}",
            )
    return pages, len(pages), ""


def _read(sender: Sender, paging: Paging, hop: Hop) -> Flow[Page]:
    response, hop = yield from follow(sender, hop)
    page = Page(hop, (yield from compute(partial(read_answer, response), response.is_large)))
    if page.items(paging) is None and not _is_past_the_end(paging, page.answer):
        lack = f", but no list at {paging.items.source}" if page.answer.ok else ""
        body = masked_answer(page.answer, sender.redactor.secrets).body
        raise NetworkError(f"status {response.status}{lack}: {excerpt(body)}")
    return page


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
    return measure(
        page.items(paging) if body is page.answer.body and not is_first else body, budget
    )


def _next_mark(paging: Paging, page: Page) -> Any:
    """Where the next page is: a URL, or a value for the paging argument. None if there is none."""
    if paging.counter:
        current = as_text(page.hop.plan.values[paging.counter])
        return int(current) + 1 if current.isdecimal() and len(current) < 19 else None
    if paging.cursor:
        cursor = page.find(paging.cursor)
        return None if cursor == "" or isinstance(cursor, bool) else cursor
    link = page.find(paging.next_url) if paging.next_url else next_link(page.answer.headers)
    try:
        return page.hop.url.join(link) if link and isinstance(link, str) else None
    except (httpx.InvalidURL, ValueError):
        return link


def _how_to_get(sender: Sender, paging: Paging, hop: Hop, mark: Any) -> str:
    if paging.argument:
        name = hop.plan.definition.signature.parameters[paging.argument].name
        return f"call again with {name}={clip(dump(mark), 2000)}"
    if isinstance(mark, httpx.URL):
        return f"get {clip(sender.redactor.conceal_url(mark), 2000)}"
    return "ask the service for a valid next page"


def _turned_to(paging: Paging, hop: Hop, mark: Any) -> Hop:
    plan, key = hop.plan, paging.argument
    if key:
        values = {**plan.values, key: plan.definition.signature.coerced(key, mark)}
        return first_hop(build_plan(plan.definition, values, plan.from_model))
    turned = moved(hop, str(mark))
    if turned.origin != hop.origin:
        raise BlockedError("it is at another origin")
    return turned


def _text(mark: Any) -> str:
    return str(mark) if isinstance(mark, httpx.URL) else as_text(mark)
