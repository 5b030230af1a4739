"""`rate_limit` and `max_in_flight`."""

import asyncio
import os
import pickle
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from http_tool_adapters import DeadlineError, DefinitionError, HttpExecutor, HttpTool, OAuth2
from http_tool_adapters.effects import Sleep
from tests.support.servers import Response, eventually, redirect, silence
from tests.support.ways import async_call, sync_call


@pytest.fixture
def sleeps(monkeypatch):
    """Each sleep moves the clock on, and takes no time."""
    slept, now = [], time.monotonic

    def skip(sleep):
        slept.append(sleep.seconds)

    async def askip(sleep):
        skip(sleep)

    monkeypatch.setattr(time, "monotonic", lambda: now() + sum(slept))
    monkeypatch.setattr(Sleep, "run", skip)
    monkeypatch.setattr(Sleep, "arun", askip)
    return slept


def in_threads_and_loops(tool):
    with ThreadPoolExecutor(8) as pool:
        return list(pool.map(lambda call: call(tool).ok, [sync_call, async_call] * 8))


def test_requests_are_spaced_across_threads_and_loops(make, sleeps):
    tool = make(executor=HttpExecutor(rate_limit=0.01), timeout=10_000)
    assert all(in_threads_and_loops(tool))
    assert sleeps == pytest.approx([100] * 15, abs=5)


def test_each_origin_has_its_own_rate_and_each_request_counts(ask, make, server, other, sleeps):
    server.answer_in_turn(redirect("/again"), redirect(other.url))
    assert ask(make(executor=HttpExecutor(rate_limit=0.01), timeout=1000))["status"] == 200
    assert sleeps == pytest.approx([100], abs=5)


def test_a_wait_past_the_timeout_fails_at_once_and_reserves_nothing(call, make, server, sleeps):
    tool = make(method="POST", executor=HttpExecutor(rate_limit=0.01))
    call(tool)
    with pytest.raises(DeadlineError, match=r"not sent: .*fewer calls at once$"):
        call(tool)
    assert (sleeps, len(server.received)) == ([], 1)
    call(tool.replace(timeout=1000))
    assert sleeps == pytest.approx([100], abs=5)


def test_so_many_are_in_flight_across_threads_and_loops(make, server):
    inside, counts, pair = [], [], threading.Barrier(2, timeout=5)

    def respond(request):
        inside.append(1)
        counts.append(len(inside))
        pair.wait()
        time.sleep(0.005)
        inside.pop()
        return Response()

    server.respond = respond
    assert all(in_threads_and_loops(make(executor=HttpExecutor(max_in_flight=2))))
    assert max(counts) == 2


async def test_cancelled_and_late_calls_free_their_places(make, server):
    server.answer_in_turn(silence, Response())
    tool = make("/${n}", executor=HttpExecutor(max_in_flight=1))
    holder, waiter, *rest = (asyncio.create_task(tool.acall({"n": n})) for n in "abcd")
    assert await asyncio.to_thread(eventually, lambda: server.received)
    with pytest.raises(DeadlineError, match="not sent"):
        await tool.replace(timeout=0.01).acall({"n": "late"})
    waiter.cancel(), holder.cancel()
    await asyncio.gather(*rest)
    assert [request.path for request in server.received] == ["/a", "/c", "/d"]


def test_a_place_in_a_stopped_loop_is_held_only_until_its_timeout(make, server, sleeps):
    server.answer_in_turn(silence, Response())
    tool, loop = make(executor=HttpExecutor(max_in_flight=1)), asyncio.new_event_loop()
    stuck = loop.create_task(tool.acall())
    assert loop.run_until_complete(asyncio.to_thread(eventually, lambda: server.received))
    sleeps.append(31)
    assert tool.replace(timeout=2).call().ok
    with pytest.raises(DeadlineError):
        loop.run_until_complete(stuck)
    loop.close()


@pytest.mark.parametrize("refresh_token", [None, "r"])
def test_a_call_never_waits_for_itself(call, make, server, refresh_token):
    server.answer_in_turn(
        Response({"access_token": "t"}),
        redirect("/moved"),
        Response([1], headers={"Link": '</2>; rel="next"'}),
        Response([2]),
    )
    tool = make(
        auth=OAuth2(server.url, "id", "secret", refresh_token=refresh_token),
        paginate={"max_pages": 2},
        executor=HttpExecutor(max_in_flight=1),
        timeout=5,
    )
    assert call(tool).body == [1, 2]


def test_origins_are_forgotten(sleeps):
    transport = httpx.MockTransport(lambda _: httpx.Response(200))
    executor = HttpExecutor(
        rate_limit=1, max_in_flight=1, transport=transport, allow_hosts=["*.a.test"]
    )
    tool = HttpTool(name="t", url="http://${n}.a.test", executor=executor)
    for n in range(50):
        tool.call({"n": f"h{n}"})
        sleeps.append(0.5)
    limiter = executor._engine.limiter
    assert len(limiter._queues) + len(limiter._not_before) <= 2


def test_a_pickled_executor_keeps_its_limits(make):
    tool = pickle.loads(pickle.dumps(make(executor=HttpExecutor(rate_limit=0.01))))
    tool.call()
    with pytest.raises(DeadlineError, match="not sent"):
        tool.call()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_does_not_wait_for_its_parents_requests(make, server):
    may_answer = threading.Event()
    server.respond = lambda request: (request.path == "/child" or may_answer.wait(5)) and Response()
    tool = make("/${who}", executor=HttpExecutor(max_in_flight=1))
    with ThreadPoolExecutor(1) as pool:
        pool.submit(tool.call, {"who": "parent"})
        assert eventually(lambda: server.received)
        with warnings.catch_warnings(action="ignore"):  # that there are threads
            child = os.fork()
        if not child:
            try:
                tool.replace(timeout=2).call({"who": "child"})
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        may_answer.set()
    assert server.last.path == "/child"


@pytest.mark.parametrize("option", ["rate_limit", "max_in_flight"])
@pytest.mark.parametrize("value", [0, -1, "5", True, float("nan"), float("inf")])
def test_a_wrong_limit_is_named(option, value):
    with pytest.raises(DefinitionError, match=f"{option}: must be a positive"):
        HttpExecutor(**{option: value})
