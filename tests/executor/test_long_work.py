"""Work on a large answer leaves the event loop free, and ends at the timeout."""

import asyncio
import threading

import pytest

from http_tool_adapters import DeadlineError
from tests.support.servers import Response, eventually, silence

# Each of these takes many seconds unless it is stopped.
SLOW_FILTER = "$[?(" + "||".join(f"@.a=={n}" for n in range(1, 33)) + ")]"
ROWS = b"[" + b",".join([b'{"a":0}'] * 400_000) + b"]"
SLOW_PAGES = {"to parse": b"<p>a</p>" * 1_000_000, "to convert": b"<ol>" + b"<li>a" * 10_000}


@pytest.fixture
def workers(monkeypatch):
    """The threads that the package starts."""
    started, start = [], threading.Thread.start

    def record(thread):
        if "process_request" not in thread.name and "serve_forever" not in thread.name:
            started.append(thread)
        start(thread)

    monkeypatch.setattr(threading.Thread, "start", record)
    return started


def have_ended(threads):
    return eventually(lambda: not any(thread.is_alive() for thread in threads))


def test_a_slow_select_ends_at_the_timeout(call, make, server, workers):
    server.answer(ROWS)
    with pytest.raises(DeadlineError, match=r"answered 200, but picking.*ask for less"):
        call(make(response_select=True, timeout=0.5), {"select": SLOW_FILTER})
    assert have_ended(workers)


async def test_the_loop_runs_during_a_slow_select(make, server, workers):
    server.answer(ROWS)
    tool = make(method="POST", response_select=True, timeout=0.6)
    task = asyncio.create_task(tool.acall({"select": SLOW_FILTER}))
    turns = 0
    while not task.done():
        await asyncio.sleep(0.001)
        turns += len(workers) > 1 and workers[-1].is_alive()  # the first one parses
    assert turns > 2
    with pytest.raises(DeadlineError, match="do not repeat"):
        task.result()


async def test_a_small_answer_needs_no_thread(make, server, workers):
    server.answer([{"a": 1}])
    tool = make(response_select=True)
    await tool.acall()
    workers.clear()
    assert (await tool.acall({"select": SLOW_FILTER})).body == [{"a": 1}]
    assert workers == []


def test_the_pages_before_one_that_hung_are_still_shaped(make, server):
    first = Response([{"a": 1}] * 3000, headers={"Link": "</2>; rel=next"})
    server.answer_in_turn(first, silence)
    tool = make(paginate={"max_pages": 2}, response_path="$[*].a", timeout=0.4)
    assert tool.call().body == [1] * 3000


@pytest.mark.parametrize("slow", SLOW_PAGES)
def test_a_conversion_ends_at_the_timeout(call, make, server, workers, slow):
    server.answer(SLOW_PAGES[slow], headers={"Content-Type": "text/html"})
    assert "given as HTML" in call(make(html_to_markdown=True, timeout=0.5)).note
    assert workers
    assert have_ended(workers)
