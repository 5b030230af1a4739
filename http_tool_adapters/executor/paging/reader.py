"""Reads pages until the end or a limit. No row is lost or repeated without a word."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import httpx

from http_tool_adapters.data.paging_conventions import OFFSET_ARGUMENTS, PAGE_ARGUMENTS, squash
from http_tool_adapters.definition.paging import Paging, Rest, Step, Tally
from http_tool_adapters.effects import Flow, compute
from http_tool_adapters.errors import RECOVERABLE
from http_tool_adapters.executor.paging.empty_pages import describe_envelope, is_empty
from http_tool_adapters.executor.paging.page import Page, mark_text, open_page, sent_mark, turn_page
from http_tool_adapters.executor.paging.repeats import Memory
from http_tool_adapters.executor.paging.steps import END, find_step
from http_tool_adapters.executor.redirects import follow
from http_tool_adapters.executor.retries import Sender
from http_tool_adapters.request.hop import Hop
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.budget import measure
from http_tool_adapters.response.decoding import decode_response
from http_tool_adapters.response.formats import as_data
from http_tool_adapters.response.graphql import unwrap_answer
from http_tool_adapters.response.joining import place_rows
from http_tool_adapters.response.masking import mask_answer
from http_tool_adapters.response.shaping import excerpt, reported_errors, shape_answer
from http_tool_adapters.response.signs import as_number

# Kept free for the status and a note, when judging whether the budget is full.
_FRAME = 200
_MAX_EMPTY_NUMBERED = 2
_BAD_VALUE = (400, 422)
_REFUSALS = (*_BAD_VALUE, 404)


class Reader:
    """The state of one call's reading. `step` is always what follows the last page taken."""

    def __init__(self, sender: Sender, paging: Paging, tally: Tally, step: Step = END) -> None:
        self.sender, self.paging, self.tally, self.step = sender, paging, tally, step
        self.pages: list[Answer] = []
        self.last: Page | None = None
        self.limit_reached = ""  # why it stopped, if nothing went wrong
        self.is_cut = False  # whether the model sees only part of the last page
        self.has_errors = False
        self.memory = Memory(tally)
        self._marks: set[str] = set()
        self.size = self._empty_pages = 0
        plan_budget = sender.call.definition.shaping.budget
        # A step's output is never cut, so the budget is no reason for it to stop.
        self._budget = plan_budget if sender.call.from_model else None
        self._room = self._budget - min(_FRAME, self._budget // 4) if self._budget else 0

    def read(self, page: Page) -> Flow[None]:
        """Take this page, and those that follow it."""
        while True:
            before, taken = self.step, len(self.pages)
            self.step = yield from compute(partial(self._take, page), page.answer.is_large)
            if len(self.pages) > taken:
                yield from self._spend_budget(page)
            if self._room < 0 and taken:
                # Going on from the next page would skip the rows of this one that are not shown.
                self.step, self.is_cut = before._replace(rest="some"), True
                self.limit_reached = f"page {self.tally.pages} does not fit, so more remains"
                return
            if self.step.mark is None or self.step.reason or self._is_at_limit():
                return
            try:
                page = yield from self._fetch(page)
            except RECOVERABLE as error:
                self.step = self._fail(str(error))
                return

    def _fetch(self, previous: Page) -> Flow[Page]:
        hop = turn_page(self.paging, previous.hop, self.step.mark)
        response, hop = yield from follow(self.sender, hop)

        def decode() -> Page:
            answer = decode_response(response, hop.url.path, hop.plan.definition.shaping.format)
            like = self.pages[0] if self.pages else None
            return self.open(hop, as_data(answer, like))

        return (yield from compute(decode, response.is_large))

    def open(self, hop: Hop, answer: Answer) -> Page:
        if self.tally.rows and self.paging.finds_items:  # until rows come, their place may change
            self.paging = replace(self.paging, finds_items=False)
        self.paging, page = open_page(self.paging, hop, answer, is_listing=True)
        return page

    def _take(self, page: Page) -> Step:
        """Add the page unless it failed or is known, and return what follows."""
        if not self.tally.pages:
            envelope = describe_envelope(page.answer.body)
            self.tally = self.tally._replace(envelope=envelope, total=_find_total(page))
            return self._add(page, page.answer, len(page.rows or ()))
        paging, step, rows = self.paging, self.step, page.rows or []
        if not rows and not is_empty(page, paging, self.tally.envelope or {}):
            return END if self._is_past_end(page) else self._fail(self._describe_failure(page))
        if step.is_probe and step.mark == 2 and page.signs.page_number() == 3:
            return step._replace(mark=1)  # its answers count from 1, but its argument from 0
        is_guessed = paging.guess is not None and paging.style != "link"
        seen = self.memory.compare(rows, may_overlap=is_guessed)
        if seen.is_known and (stop := self._after_repeat(page, seen.same_as)):
            return stop
        # An empty page is a success, however the service put it, and its own notes say nothing.
        answer = page.answer if rows else page.answer._replace(status=200, notes=(), is_json=True)
        if paging.items and seen.fresh is not page.rows:
            answer = answer._replace(
                body=place_rows(answer.body, paging.items, seen.fresh), text=None
            )
        return self._add(
            page, answer.noting(*self._find_doubts(page), *seen.notes), len(seen.fresh)
        )

    def _is_past_end(self, page: Page) -> bool:
        """Whether a page failed only because there is none."""
        step, status, guess = self.step, page.answer.status, self.paging.guess
        if step.is_check:
            return status in _REFUSALS or (step.rest == "none" and page.answer.ok)
        # Then the argument takes a cursor, which the only page did not give.
        is_only_page = self.tally.pages == 1 and step.rest == "unknown"
        return bool(guess and guess.may_be_opaque) and is_only_page and status in _BAD_VALUE

    def _add(self, page: Page, answer: Answer, fresh_rows: int) -> Step:
        self.pages.append(answer)
        self.last, self.size = page, self.size + answer.size
        self._empty_pages = 0 if page.rows else self._empty_pages + 1
        self.tally = self.tally.counting(fresh_rows)
        if page.rows and not fresh_rows and self.paging.style == "row" and not page.signs.flag():
            return END  # the service includes the row that it was given, and had no other
        step = self._check_mark(page, find_step(self.paging, page, self.tally))
        if step.mark is not None:
            is_last = len(self.pages) == self.paging.max_pages
            self.memory.add(page.rows or [], self.paging.auto, is_last)
        return step

    def _check_mark(self, page: Page, step: Step) -> Step:
        """Stop a step that would lead nowhere new."""
        paging, number = self.paging, self.tally.pages
        is_ours = paging.guess and (paging.counts or paging.style == "row")
        is_unproven = is_ours and number == 2 and not page.rows and step.mark is None
        if is_unproven and self.step.rest == "some":
            # The argument may mean something else, such as a filter that no identifier passes.
            return Step("unknown", reason="page 2 was empty, though page 1 said that there is more")
        sent = self.step.mark if number > 1 else sent_mark(paging, page.hop)
        self._marks.add(mark_text(sent))
        if step.mark is None:
            return step
        if self._empty_pages == _MAX_EMPTY_NUMBERED and paging.guess and _is_numbered(paging, step):
            return step._replace(
                rest="unknown", reason=f"pages {number - 1} and {number} were empty"
            )
        if mark_text(step.mark) not in self._marks:
            return step
        is_promised = paging.auto and page.signs.flag()
        if not page.rows and not is_promised:
            if self.tally.rows or number == 1 or paging.counts:
                return END
            return step._replace(rest="unknown", reason="no rows came yet, but more may remain")
        if page.rows and paging.guess and mark_text(step.mark) == mark_text(sent):
            # That marks the end, or else the cursor is a scroll, which stays the same.
            return step if is_promised else Step("unknown", step.mark, is_check=True)
        loop = f"page {number} leads back to a page already read"
        return Step("unknown", reason=f"{loop}, so more may remain")

    def _after_repeat(self, page: Page, same_as: int | None) -> Step | None:
        """Decide on a page of known rows. None means that it is taken all the same."""
        paging, step, number = self.paging, self.step, self.tally.pages + 1
        if paging.turn:
            return None  # a GraphQL selection may have only fields that rows share
        if step.is_probe and step.mark == 1:
            return step._replace(mark=2, is_probe=False)  # it counts from 1
        if step.is_check:
            return END
        if not paging.guess and paging.counts and same_as == number - 1:
            return END  # asked for a page past the end, some services repeat the last
        is_stated = not paging.guess or paging.style == "link"
        is_last = is_stated and same_as and find_step(paging, page, self.tally).mark is None
        if is_last and not (paging.auto and page.rows and isinstance(page.rows[0], dict)):
            return None  # a last page of plain values may well look like an earlier one
        repeat = f"repeated page {same_as}" if same_as else "had only rows already read"
        return Step(step.rest, reason=f"page {number} {repeat} and was left out; more may remain")

    def _describe_failure(self, page: Page) -> str:
        answer, items, text = page.answer, self.paging.items, f"status {page.answer.status}"
        if answer.ok and items and page.rows is None:
            text += f", but no list at {items.source}"
        return f"{text}: {excerpt(self._mask(answer))}" if _may_quote(page) else text

    def _mask(self, answer: Answer) -> Any:
        """Return a body for a note, masked first since the note may cut a credential in two."""
        return mask_answer(answer, self.sender.redactor.secrets).body

    def _fail(self, fault: str) -> Step:
        step = self.step._replace(rest="some" if self.step.rest == "some" else "unknown")
        return step._replace(
            reason=f"{say_rest(step.rest)}, but page {self.tally.pages + 1} failed ({fault})"
        )

    def _find_doubts(self, page: Page) -> Iterator[str]:
        """Yield notes on a later page. Only the first page's `errors` stay in the body."""
        if reported_errors(page.answer.body):
            self.has_errors = True
            errors = reported_errors(self._mask(page.answer)) if _may_quote(page) else []
            yield from (f"on page {self.tally.pages + 1}, {text}" for _, text in errors)
        total = _find_total(page) if self.paging.guess and self.paging.counts else None
        if total and total < (self.tally.total or 0):
            yield "the list shrank while it was read, so a row may be missing"

    def _is_at_limit(self) -> bool:
        rest = say_rest(self.step.rest)
        if self._room < 0:
            advice = ", so ask for less" if self.sender.call.safe else ""
            self.limit_reached = f"one page does not fit{advice}; {rest} after it"
        elif len(self.pages) == self.paging.max_pages or self.size >= self.sender.limit:
            self.limit_reached = f"{rest} after page {self.tally.pages}"
        return bool(self.limit_reached)

    def _spend_budget(self, page: Page) -> Flow[None]:
        """Count how much of the budget the page takes once it is shaped."""
        if self._budget is None or not (page.rows or len(self.pages) == 1):
            return
        plan, answer = page.hop.plan, self.pages[-1]
        if plan.graphql:
            answer = unwrap_answer(answer, plan.graphql, may_quote=False, was_paged=True)
        shape = partial(
            shape_answer, answer, plan.definition.shaping, plan.values, self.sender.deadline.left
        )
        try:
            body = (yield from compute(shape, answer.is_large)).body
        except RECOVERABLE:  # shaping the joined answer will say why
            self._room -= self._budget
            return
        adds_only_rows = body is answer.body and len(self.pages) > 1
        self._room -= measure(page.rows if adds_only_rows else body, self._budget)


def say_rest(rest: Rest) -> str:
    return "more remains" if rest == "some" else "more may remain"


def _find_total(page: Page) -> int | None:
    totals = (total for total in page.signs.totals() if total.is_sure(len(page.rows or ())))
    return next((total.rows for total in totals), None)


def _is_numbered(paging: Paging, step: Step) -> bool:
    """Whether the mark only counts up, as it may do for ever past the end."""
    if not isinstance(step.mark, httpx.URL):
        return paging.counts or as_number(step.mark) is not None
    fields = ((squash(name), as_number(value)) for name, value in step.mark.params.items())
    return any(
        n is not None and (name in PAGE_ARGUMENTS or name in OFFSET_ARGUMENTS) for name, n in fields
    )


def _may_quote(page: Page) -> bool:
    """A note must not show what a transform would have removed."""
    return page.hop.plan.definition.transform is None
