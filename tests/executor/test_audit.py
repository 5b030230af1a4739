"""`on_call` hears of each call once, and of no credential."""

import asyncio
import json
from contextlib import suppress

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.prebuilt import ToolNode
from langgraph.types import Command, interrupt

from http_tool_adapters import (
    ApiKey,
    DefinitionError,
    HttpExecutor,
    HttpToolError,
    HttpToolkit,
    OAuth2,
)
from tests.support.pauses import calling, invoke, node_graph
from tests.support.servers import Response, eventually, redirect, silence

SECRET = "s3cret/value+0123456789"


@pytest.fixture
def events():
    return []


@pytest.fixture
def audited(make, events):
    def audited(path="/", approve=None, **options):
        return make(path, executor=HttpExecutor(on_call=events.append, approve=approve), **options)

    return audited


def test_the_event(ask, audited, server, events):
    server.answer(b"gone", 404)
    ask(audited("/${id}", auth=ApiKey("key", SECRET, "query")), {"id": "7"})
    [event] = events
    assert 0 < event.pop("elapsed") < 30
    assert event == {
        "tool": "t",
        "arguments": {"id": "7"},
        "method": "GET",
        "url": f"{server.url}/7?key=***",
        "status": 404,
        "error": None,
        "requests": 1,
        "bytes": 4,
    }


def test_every_request_of_a_call_is_counted(call, audited, server, other, events):
    token = {"access_token": "t"}
    other.answer(token)
    server.answer_in_turn(
        Response(b"later", 429, {"Retry-After": "0"}),
        redirect("/moved"),
        Response([1], headers={"Link": '</2>; rel="next"'}),
        Response([2]),
    )
    tool = audited(retries=1, paginate={"max_pages": 3}, auth=OAuth2(other.url, "id", "secret"))
    assert call(tool).body == [1, 2]
    assert [(e["requests"], e["bytes"]) for e in events] == [(5, len(json.dumps(token)) + 11)]


@pytest.mark.parametrize(
    ("options", "arguments", "error"),
    [
        ({}, {"unknown": object()}, "ArgumentError: 'unknown' is an unknown argument"),
        ({}, ["no mapping"], "ArgumentError"),
        ({"path": "/${id}"}, {"id": ".."}, "ArgumentError: id"),
        ({"method": "POST", "approve": lambda _: False}, {}, "BlockedError"),
        ({"method": "POST", "approve": lambda _: {}[SECRET]}, {}, "KeyError"),
        ({"path": "/${context:missing}"}, {}, "SecretError"),
    ],
)
def test_a_call_that_sends_nothing(call, audited, events, options, arguments, error):
    with pytest.raises((HttpToolError, KeyError)):
        call(audited(**options), arguments)
    [event] = events
    assert (event["status"], event["requests"]) == (None, 0)
    assert event["error"].startswith(error)
    assert SECRET not in json.dumps(event)


async def test_a_cancelled_call(make, server, events):
    async def record(event):
        await asyncio.sleep(0)
        events.append(event)

    server.answer_in_turn(silence)
    task = asyncio.create_task(make(executor=HttpExecutor(on_call=record)).acall())
    assert await asyncio.to_thread(eventually, lambda: server.received)
    task.cancel()
    await asyncio.wait([task])
    assert task.cancelled()
    assert [(e["error"], e["requests"]) for e in events] == [("CancelledError", 1)]


async def test_cancelling_a_call_does_not_cancel_its_report(make):
    has_begun, may_end, has_ended = asyncio.Event(), asyncio.Event(), asyncio.Event()

    async def record(event):
        has_begun.set()
        await may_end.wait()
        has_ended.set()

    task = asyncio.create_task(make(executor=HttpExecutor(on_call=record)).acall())
    await has_begun.wait()
    task.cancel()
    await asyncio.wait([task])
    may_end.set()
    assert await asyncio.wait_for(has_ended.wait(), 5)


@pytest.mark.parametrize("is_async", [False, True])
def test_neither_a_pause_nor_a_replay_is_a_call(make, events, is_async):
    def record(event, context):
        events.append((event["arguments"]["id"], event["status"], context["user"]))

    def node(state):
        for name in "abc":
            with suppress(HttpToolError):
                tool.call({"id": name})

    tool = make("/${id}", method="POST", executor=HttpExecutor(approve=interrupt, on_call=record))
    graph = node_graph(node, InMemorySaver())
    for given in [calling([]), *(Command(resume=answer) for answer in (True, "no", True))]:
        invoke(graph, given, is_async, context={"user": "ann"})
    assert events == [("a", 200, "ann"), ("b", None, "ann"), ("c", 200, "ann")]


def test_a_paused_tool_node_reports_once(audited, events):
    tool = audited(method="POST", approve=interrupt).to_langchain()
    graph = node_graph(ToolNode([tool]), InMemorySaver())
    invoke(graph, calling([("t", {})]))
    assert events == []
    invoke(graph, Command(resume=True))
    assert [event["status"] for event in events] == [200]


def test_edited_arguments_are_the_ones_reported(audited, server, events):
    edit = {"type": "edit", "edited_action": {"name": "t", "args": {"id": "2"}}}
    audited("/${id}", method="POST", approve=lambda _: edit).call({"id": "1"})
    [event] = events
    assert (event["arguments"], event["url"], event["requests"]) == (
        {"id": "2"},
        server.url + "/2",
        1,
    )


@pytest.mark.parametrize("secret", [SECRET, "p1n", "long" * 200], ids=len)
@pytest.mark.parametrize(
    ("options", "arguments"),
    [
        ({"auth": ApiKey("k", "${x}", "query")}, lambda s: {"x": s}),
        ({"query": {"api_key": "${x}"}}, lambda s: {"x": s}),
        ({"query": {"p": "${password}"}}, lambda s: {"password": s}),
        ({"headers": {"Authorization": "Bearer ${x}"}}, lambda s: {"x": s}),
        (
            {"query": {"token": "${x}"}, "parameters": {"x": {"type": "integer"}}},
            lambda s: {"x": s},
        ),
        ({"body": "${x}", "parameters": {"x": {"type": "object"}}}, lambda s: {"x": {"secret": s}}),
        ({"overrides": ["headers"]}, lambda s: {"headers": {"Authorization": s}}),
        ({"overrides": ["body"]}, lambda s: {"body": json.dumps({"password": s})}),
        ({"overrides": ["url"]}, lambda s: {"url": f"ftp://localhost/?token={s}"}),
        ({}, lambda s: {"api_key": s}),
    ],
)
def test_arguments_that_are_credentials_are_masked(audited, events, options, arguments, secret):
    with suppress(HttpToolError):
        audited(**options).call(arguments(secret))
    assert "***" in json.dumps(events[0]["arguments"])
    assert secret[:6] not in json.dumps(events)


def test_a_configured_credential_in_an_argument_is_masked(audited, events):
    tool = audited("/${note}", auth=ApiKey("X-Key", "${context:key}"))
    tool.call({"note": f"is {SECRET}"}, {"key": SECRET})
    assert "s3cret" not in json.dumps(events)


def test_polls_and_streams_are_counted(call, audited, server, events):
    accepted = Response(b"", 202, {"Location": "/job", "Retry-After": "0"})
    stream = Response(b"data: 1\n\n", headers={"Content-Type": "text/event-stream"})
    server.answer_in_turn(accepted, accepted, Response(b"done"), stream)
    call(audited(method="POST", poll={"every": 0.1})), call(audited(stream=True))
    assert [(e["requests"], e["bytes"]) for e in events] == [(3, 4), (1, 9)]


def test_a_fixed_reference_stays_unresolved(audited, server, events):
    tool = audited("/${tenant}/${id}", fixed={"tenant": "${context:tenant}"})
    tool.call({"id": "7"}, {"tenant": "acme"})
    [event] = events
    assert (event["arguments"], event["url"]) == ({"id": "7"}, server.url + "/${context:tenant}/7")


def test_a_file_is_summarised(audited, events):
    tool = audited(body={"f": "${f}"}, parameters={"f": {"type": "string", "format": "byte"}})
    tool.call({"f": b"\xff" * 1000})
    assert events[0]["arguments"]["f"]["size"] == 1000


def test_a_call_through_call_operation_is_reported_as_its_operation(ask, audited, events):
    tools = HttpToolkit([audited("/${id}")]).searchable()
    ask(tools["call_operation"], {"name": "t", "arguments": {"id": "7"}})
    assert [(event["tool"], event["arguments"]) for event in events] == [("t", {"id": "7"})]


def test_a_failing_hook_is_logged_and_changes_nothing(call, make, caplog):
    assert call(make(executor=HttpExecutor(on_call=lambda _: 1 / 0))).ok
    assert "on_call failed for t" in caplog.text


def test_an_async_hook_in_a_sync_call_is_logged(make, caplog):
    assert make(executor=HttpExecutor(on_call=asyncio.sleep)).call().ok
    assert "only in async calls" in caplog.text


def test_it_must_be_a_function():
    with pytest.raises(DefinitionError, match="on_call: must be a function"):
        HttpExecutor(on_call="log")
