"""Overrides, and tools as steps of a chain."""

import json

import pytest
from langchain_core.messages import AIMessage

from http_tool_adapters import ApiKey, ArgumentError, BlockedError, HttpTool, NetworkError
from tests.support.servers import Response, redirect

ALL = ["url", "method", "body", "headers"]


def test_each_override_replaces_its_part(ask, make, server):
    tool = make(
        "/old?own=1",
        query={"v": 2},
        headers={"X-A": "old", "X-B": "kept"},
        body="old",
        overrides=ALL,
    )
    ask(
        tool,
        {
            "url": f"{server.url}/new",
            "method": "put",
            "body": "${env:HOME}",
            "headers": {"x-a": "${v}", "X-N": 1},
        },
    )
    assert (server.last.method, server.last.target, server.last.body) == (
        "PUT",
        "/new?v=2",
        b"${env:HOME}",
    )
    assert [server.last.headers[name] for name in ("x-a", "x-b", "x-n")] == ["${v}", "kept", "1"]


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize("body", [{"a": 1}, '{"a": 1}'])
def test_an_object_body_is_sent_as_json(make, server, body, strict):
    make(overrides=ALL, strict=strict).call(
        {"body": body, "headers": '{"X-A": "1"}', "url": None, "method": ""}
    )
    assert (server.last.json, server.last.headers["content-type"], server.last.headers["x-a"]) == (
        {"a": 1},
        "application/json",
        "1",
    )


@pytest.mark.parametrize(
    "name",
    [
        "Host",
        "content-length",
        "Transfer-Encoding",
        "X-HTTP-Method-Override",
        "Authorization",
        "Proxy-Authorization",
        "COOKIE",
        "X-Api-Key",
        "x_api_key",
        "X-Home",
        "X-Custom",
    ],
)
def test_headers_that_a_model_cannot_set(make, server, name):
    tool = make(
        headers={"X-Api-Key": "k", "X-Home": "${env:PATH}"},
        auth=ApiKey("X-Custom", "k"),
        overrides=ALL,
    )
    assert name in tool.call({"headers": {name: "chosen"}}).note
    assert "chosen" not in server.last.everything


def test_a_url_override_cannot_replace_a_key_in_the_query(make, server):
    make("/?key=secret", overrides=ALL).call({"url": f"{server.url}/x?key=***&a=1"})
    assert server.last.target == "/x?a=1&key=secret"


def test_a_step_may_send_credentials_but_only_where_it_aims(make, server, other):
    server.respond = lambda _: redirect(other.url)
    make(overrides=ALL).step({"headers": {"Authorization": "Bearer mine", "Cookie": "a=1"}})
    assert (server.last.headers["authorization"], server.last.headers["cookie"]) == (
        "Bearer mine",
        "a=1",
    )
    assert not other.last.headers.keys() & {"authorization", "cookie"}


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"url": "not a url"}, ArgumentError),
        ({"url": "ftp://localhost/"}, BlockedError),
        ({"method": "TRACE"}, ArgumentError),
        ({"method": "GET /x"}, ArgumentError),
        ({"headers": {"A": "b\r\nC: d"}}, ArgumentError),
        ({"headers": {"A: b": "c"}}, ArgumentError),
    ],
)
def test_bad_overrides(make, server, arguments, error):
    with pytest.raises(error):
        make(overrides=ALL).call(arguments)
    assert server.received == []


def test_an_override_that_is_off_is_unknown_to_a_call_and_ignored_by_a_step(make, server, other):
    with pytest.raises(ArgumentError, match="unknown"):
        make().call({"url": other.url})
    make().step({"url": other.url})
    assert (len(server.received), other.received) == (1, [])


@pytest.mark.parametrize(
    "previous", [None, "plain words", "[1]", {"unrelated": 1}, '{"unrelated": 1}']
)
def test_anything_else_runs_the_call_as_configured(make, server, previous):
    server.answer(b'{ "a" : 1 }', 404)
    assert make("/x", overrides=ALL).step(previous) == 'HTTP 404\n{ "a" : 1 }'
    assert server.last.target == "/x"


async def test_fields_fill_placeholders_and_overrides(make, server):
    await make("/${id}", overrides=ALL).astep(json.dumps({"id": 7, "method": "DELETE", "more": 1}))
    assert (server.last.method, server.last.path) == ("DELETE", "/7")


@pytest.mark.parametrize(
    ("path", "text"), [("s", "a b"), ("o", '{"é":1}'), ("n", "null"), ("long", "x" * 30_000)]
)
def test_the_picked_value(make, server, path, text):
    server.answer({"s": "a b", "o": {"é": 1}, "n": None, "long": "x" * 30_000})
    assert make(response_path=path).step() == f"HTTP 200\n{text}"


async def test_an_answer_fills_placeholders_and_hijacks_nothing(make, server, other):
    server.respond = lambda _: Response(
        {"token": "abc", "url": other.url, "method": "DELETE", "select": "token"}
    )
    login = make("/login")
    fetch = make(
        "/me", headers={"Authorization": "Bearer ${token}"}, overrides=ALL, response_select=True
    )
    chain = login.to_runnable() | fetch.to_runnable()
    outputs = [chain.invoke({}), await chain.ainvoke({}), fetch.step(login.call())]
    assert all(output.startswith('HTTP 200\n{"token"') for output in outputs)
    assert [(r.method, r.path, r.headers["authorization"]) for r in server.received[1::2]] == [
        ("GET", "/me", "Bearer abc")
    ] * 3
    assert other.received == []


def test_a_chat_message_stands_for_its_text(make, server):
    make("/${id}").to_runnable().invoke(AIMessage('{"id": 3}'))
    assert server.last.path == "/3"


def test_an_unreachable_service_fails_the_step(dead_url):
    with pytest.raises(NetworkError):
        HttpTool(name="t", url=dead_url).step()


@pytest.mark.parametrize(
    ("configured", "sent"),
    [("application/merge-patch+json",) * 2, ("text/plain", "application/json")],
)
def test_an_object_as_the_body_is_labelled_json(make, server, configured, sent):
    make(body="{}", headers={"Content-Type": configured}, overrides=ALL).call({"body": {"b": 2}})
    assert (server.last.headers["content-type"], server.last.json) == (sent, {"b": 2})


def test_blank_overrides_leave_a_get_alone(make, server):
    make(overrides=ALL).call({"url": "", "method": "", "body": "", "headers": {}})
    assert (server.last.method, server.last.headers.get("content-type")) == ("GET", None)
