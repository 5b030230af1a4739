"""Follows an answer's pages and joins their items into the first."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import httpx

from http_tool_adapters.definition.path import NothingFoundError, Path
from http_tool_adapters.definition.shaping import Paging
from http_tool_adapters.definition.values import as_text, clip, dump
from http_tool_adapters.errors import RECOVERABLE, BlockedError, NetworkError
from http_tool_adapters.executor.effects import Flow
from http_tool_adapters.executor.journey import Journey
from http_tool_adapters.request.hop import first_hop, moved
from http_tool_adapters.request.plan import build_plan
from http_tool_adapters.response.answer import Answer, read_answer
from http_tool_adapters.response.budget import measure
from http_tool_adapters.response.links import next_link
from http_tool_adapters.response.shape import excerpt, reported_errors, shape

# Kept free for the status and this note, when judging whether the budget is full.
_FRAME = 200


class _Page(NamedTuple):
    """Where a page is: a URL, or a value for the paging argument."""

    mark: Any
    resume: str  # how a model can ask for it


@dataclass(repr=False)
class Pager:
    journey: Journey
    paging: Paging
    select: Path | None
    from_model: bool
    received: int  # bytes, over all pages

    def join(self, first: Answer) -> Flow[None]:
        """Extends the first answer's list in place, and notes why it stopped."""
        items = self._items(first)
        if items is None:
            if first.ok:
                first.notes.append(
                    f"no list at {self.paging.items.source}, so no further pages were read"
                )
            return
        if note := (yield from self._gather(first, items)):
            first.notes.append(note)

    def _gather(self, first: Answer, items: list[Any]) -> Flow[str | None]:
        # A step's output is never cut, so the budget is no reason for it to stop.
        budget = self.journey.definition.shaping.budget if self.from_model else None
        room = float("inf") if budget is None else budget - min(_FRAME, budget // 4)
        room -= self._shown_size(first, is_first=True)
        seen, answer, latest, count = {self._mark_of_this_page()}, first, items, 1
        remains = "more may remain" if self.paging.counter else "more remains"
        numbers = {dump(items): 1}  # of the pages, by their items
        while page := self._next_page(answer):
            if as_text(page.mark) in seen:
                circle = f"page {count} leads back to a page already read, so more may remain"
                return circle if latest else None
            seen.add(as_text(page.mark))
            if not latest and self.paging.counter:
                break
            if room < 0:
                return f"one page does not fit, so ask for less; {remains} after it ({page.resume})"
            if not latest or count == self.paging.max_pages or self._has_read_enough():
                return f"{remains} after page {count}; to go on, {page.resume}"
            count += 1
            try:
                answer, more = yield from self._read(page, count, first.notes)
            except RECOVERABLE as error:
                return f"{remains}, but page {count} failed ({error}); to go on, {page.resume}"
            if self.paging.counter and more == latest:
                break  # asked for a page past the end, some services repeat the last
            earlier = numbers.setdefault(dump(more), count)
            if more and earlier != count and self._next_page(answer):
                return f"page {count} repeated page {earlier} and was left out; more may remain"
            items += more
            latest, first.text = more, None
            room -= self._shown_size(answer, is_first=False) if more else 0
            if room < 0:
                # The model sees only part of this page, so going on from the next would skip items.
                return f"page {count} does not fit, so more remains; to go on, {page.resume}"
            self._update_pointer(first, answer)
        return None

    def _has_read_enough(self) -> bool:
        return self.received >= self.journey.wire.limit

    def _update_pointer(self, first: Answer, latest: Answer) -> None:
        """The first page's cursor would send a model to pages that it already has."""
        if pointer := self.paging.cursor or self.paging.next_url:
            pointer.put(first.body, self._find(pointer, latest), self.journey.values)

    def _read(self, page: _Page, number: int, notes: list[str]) -> Flow[tuple[Answer, list[Any]]]:
        self._turn_to(page)
        reply = yield from self.journey.fetch()
        self.received += len(reply.content)
        answer = read_answer(reply)
        items = self._items(answer)
        if items is None and not self._is_past_the_end(answer):
            lack = f", but no list at {self.paging.items.source}" if answer.ok else ""
            raise NetworkError(f"status {answer.status}{lack}: {excerpt(self._masked(answer))}")
        notes += [f"on page {number}, {note}" for _, note in reported_errors(self._masked(answer))]
        return answer, items or []

    def _is_past_the_end(self, answer: Answer) -> bool:
        """Whether a numbered page says that it has no items: by a 204, or by null for its list."""
        if not (answer.ok and self.paging.counter) or reported_errors(answer.body):
            return False
        try:
            return answer.status == 204 or self.paging.items.find(answer.body, {}) is None
        except NothingFoundError:
            return False

    def _masked(self, answer: Answer) -> Any:
        """The body without echoes. The answer keeps them, since its next link may need one."""
        copy = replace(answer)
        self.journey.wire.redactor.mask_answer(copy)
        return copy.body

    def _items(self, answer: Answer) -> list[Any] | None:
        found = self._find(self.paging.items, answer) if answer.ok else None
        return found if isinstance(found, list) else None

    def _find(self, path: Path, answer: Answer) -> Any:
        try:
            return path.find(answer.body, self.journey.values) if answer.is_json else None
        except NothingFoundError:
            return None

    def _shown_size(self, answer: Answer, is_first: bool) -> int:
        """How much of the budget the page takes once it is shaped."""
        shaping = self.journey.definition.shaping
        shaped = replace(answer, notes=[])
        shape(shaped, shaping, self.select, self.journey.values)
        only_items = not is_first and shaped.body is answer.body
        return measure(self._items(answer) if only_items else shaped.body, shaping.budget or 0)

    def _mark_of_this_page(self) -> str:
        if self.paging.argument:
            return as_text(self.journey.values.get(self.paging.argument))
        return str(self.journey.hop.url)

    def _next_page(self, answer: Answer) -> _Page | None:
        paging, journey = self.paging, self.journey
        if paging.argument is None:
            return self._next_link(answer)
        if paging.cursor:
            mark = self._find(paging.cursor, answer)
        else:
            current = as_text(journey.values[paging.argument])
            mark = int(current) + 1 if current.isdecimal() and len(current) < 19 else None
        if mark in (None, "") or isinstance(mark, bool):
            return None
        name = journey.definition.signature.parameters[paging.argument].name
        return _Page(mark, f"call again with {name}={clip(dump(mark), 2000)}")

    def _next_link(self, answer: Answer) -> _Page | None:
        if self.paging.next_url:
            link = self._find(self.paging.next_url, answer)
        else:
            link = next_link(answer.headers)
        if not link or not isinstance(link, str):
            return None
        try:
            url = self.journey.hop.url.join(link)
        except (httpx.InvalidURL, ValueError):
            return _Page(link, "ask the service for a valid next page")
        return _Page(str(url), f"get {clip(self.journey.wire.redactor.conceal_url(url), 2000)}")

    def _turn_to(self, page: _Page) -> None:
        journey, key = self.journey, self.paging.argument
        if key is None:
            hop = moved(journey.plan, journey.hop, page.mark)
            if hop.origin != journey.hop.origin:
                raise BlockedError("it is at another origin")
            journey.hop = hop
            return
        mark = journey.definition.signature.mended(key, page.mark)
        journey.values = {**journey.values, key: mark}
        journey.plan = build_plan(journey.definition, journey.values, self.from_model)
        journey.hop = first_hop(journey.plan)
