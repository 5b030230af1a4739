"""Whatever a service does, no row is lost or repeated in silence, and few requests are wasted."""

import itertools
import json
from dataclasses import dataclass

import httpx
from hypothesis import given, settings
from hypothesis import strategies as st

from http_tool_adapters import HttpExecutor, HttpTool, HttpToolkit
from tests.support.paging import Model

ARGUMENTS = {
    "link": "at", "address": "at", "cursor": "cursor", "row": "starting_after", "page": "page",
    "offset": "offset",
}  # fmt: skip
OPAQUE = ("link", "address", "cursor")


@dataclass
class Service:
    style: str
    first: int  # what pages and offsets count from
    count: int
    asked: int | None
    cap: int
    signs: frozenset
    empty_at: int | None = None  # a page that a filter has emptied, where a cursor allows it
    failing: tuple | None = None  # a request's number, and its response
    ignores: bool = False
    requests: int = 0

    @property
    def rows(self):
        return [{"id": f"r{n * 37 % 101}"} for n in range(self.count)]

    @property
    def pages(self):
        size = min(self.asked or self.cap, self.cap)
        pages = [self.rows[n : n + size] for n in range(0, self.count, size)] or [[]]
        if self.style in OPAQUE and self.empty_at is not None:
            pages.insert(min(self.empty_at, len(pages) - 1), [])
        return pages

    def __call__(self, request):
        self.requests += 1
        if self.failing and self.failing[0] == self.requests:
            return httpx.Response(self.failing[1], json={"message": "Try later"})
        given = None if self.ignores else request.url.params.get(ARGUMENTS[self.style])
        body, headers = {}, {}
        if self.style in OPAQUE:
            number = int(given.removeprefix("c")) if given else 0
            rows, more = self.pages[number], number + 1 < len(self.pages)
            mark = f"c{number + 1}" if more else None
            if self.style == "link":
                headers = {"Link": f"<?at={mark}>; rel=next"} if more else {}
            else:
                body["next"] = f"?at={mark}" if mark and self.style == "address" else mark
        else:
            start, size = self.start(given), min(self.asked or self.cap, self.cap)
            rows, more = self.rows[start : start + size], start + size < self.count
        known = {"has_more": more, "total": self.count, "count": len(rows)}
        body |= {"data": rows} | {name: known[name] for name in self.signs}
        return httpx.Response(200, json=body, headers=headers)

    def start(self, given):
        if given is None:
            return 0
        if self.style == "row":
            return self.rows.index({"id": given}) + 1
        unit = min(self.asked or self.cap, self.cap) if self.style == "page" else 1
        return max(int(given) - self.first, 0) * unit

    def tool(self, **options):
        names = [] if self.style in ("link", "address") else [ARGUMENTS[self.style]]
        query = {name: f"${{{name}}}" for name in names} | {"limit": self.asked}
        executor = HttpExecutor(transport=httpx.MockTransport(self))
        url = "http://127.0.0.1:9/list"
        return HttpTool(name="t", url=url, query=query, required=[], executor=executor, **options)


def services(**faults):
    return st.builds(
        Service,
        style=st.sampled_from(list(ARGUMENTS)),
        first=st.integers(0, 1),
        count=st.integers(0, 14),
        asked=st.none() | st.integers(1, 12),
        cap=st.integers(1, 10),
        signs=st.frozensets(st.sampled_from(["has_more", "total", "count"])),
        empty_at=st.none() | st.integers(0, 3),
        **faults,
    )


EVERY_PAGE = {"auto": True, "max_pages": 50}
FAULTY = services(
    failing=st.none() | st.tuples(st.integers(2, 5), st.sampled_from([200, 429, 500])),
    ignores=st.booleans(),
)


@settings(max_examples=150)
@given(services())
def test_a_sound_service_is_read_whole(service):
    result = service.tool(paginate=EVERY_PAGE).call()
    assert result.body["data"] == service.rows
    assert service.requests <= len(service.pages) + 2
    is_doubtful = service.style == "link" and service.asked and len(service.pages) == 1
    assert result.note is None or is_doubtful


@settings(max_examples=150)
@given(FAULTY)
def test_a_faulty_service_gives_a_start_of_its_rows_and_a_note(service):
    result = service.tool(paginate=EVERY_PAGE).call()
    got = result.body["data"]
    assert got == service.rows[: len(got)]
    assert got == service.rows or "remain" in result.note or "more" in result.note
    assert service.requests <= (1 if service.ignores else len(service.pages)) + 2


@settings(max_examples=50)
@given(services() | FAULTY, st.lists(st.integers(1, 3), max_size=3))
def test_reading_on_in_steps_loses_and_repeats_nothing(service, steps):
    model, pages = Model(service.tool()), 1
    reply = model.call()
    for step in [*steps, 30, 0]:  # the last tries again after a failure
        got = reply.body["data"]
        assert got == service.rows[: len(got)]
        assert got == service.rows or "More pages" in reply.note
        pages += step
        reply = model.read_on(reply, pages)
    assert reply.body["data"] == service.rows or service.ignores


NAMES = st.sampled_from([
    "data", "items", "id", "next", "next_page", "nextCursor", "cursor", "after", "before", "page",
    "offset", "limit", "total", "count", "has_more", "last_page", "total_pages", "meta", "links",
    "paging", "href", "marker", "starting_after", "#text", "errors", "sort", "from", "",
])  # fmt: skip
TEXTS = st.sampled_from(
    ["", "0", "2", "a1", "?page=2", "/x", "http://[", "\n", "2024-01-01", "9" * 30]
)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 3) | st.just(1.5) | TEXTS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner, max_size=3),
    max_leaves=5,
)
ROWS = st.lists(st.dictionaries(NAMES, VALUES, max_size=2) | VALUES, max_size=3)
BODIES = st.builds(lambda rows, rest: {"data": rows} | rest, ROWS, st.dictionaries(NAMES, VALUES))


@settings(max_examples=40)
@given(st.lists(BODIES | VALUES, min_size=1, max_size=3), st.sets(NAMES.filter(str.isidentifier)))
def test_no_answer_breaks_the_guessing(bodies, names):
    answers = itertools.cycle(bodies)
    transport = httpx.MockTransport(lambda _: httpx.Response(200, text=json.dumps(next(answers))))
    options = {"executor": HttpExecutor(transport=transport)}
    query = {name: f"${{{name}}}" for name in names}
    declared = HttpTool(name="t", url="http://127.0.0.1:9/", query=query, required=[], **options)
    assert declared.replace(paginate=True).call().ok
    model = Model(declared, *HttpToolkit.from_base_url("http://127.0.0.1:9", **options))
    for first in (model.call(), model.call({"path": "/"}, "get")):
        assert model.read_on(first, 4).handle  # an error has none
