"""What a model is told of headers and files, and the forms in which it may give a file."""

import json

import pytest

from http_tool_adapters import HttpToolkit
from tests.support.agents import Agent
from tests.support.ways import tool_call

FILE = {"file": {"type": "string", "format": "binary"}}
PNG = b"\x89PNG\r\n\x1a\n\0\xff"


@pytest.mark.parametrize(
    ("content", "label", "sent"),
    [
        (PNG, "image/jpeg", ["image/png"]),
        (PNG, "application/octet-stream", ["image/png"]),
        (b"\0\0\0\x1cftypavif", "image/jpeg", []),
        (b"<!DOCTYPE html>Sign in", "image/png", []),
    ],
)
def test_an_image_has_the_type_that_it_is(make, server, content, label, sent):
    server.answer(content, headers={"Content-Type": label})
    tool = HttpToolkit([make()]).for_agent(media=True)["t"]
    _, *blocks = tool.to_langchain().invoke(tool_call(tool, {})).content_blocks
    assert [block["mime_type"] for block in blocks] == sent


@pytest.mark.parametrize("method", ["HEAD", "OPTIONS", "GET"])
def test_head_and_options_show_the_headers_that_answer_them(make, server, method):
    headers = {"Content-Type": "text/csv", "ETag": '"7"', "Last-Modified": "today", "Allow": "GET"}
    server.answer(b"a,b", headers=headers | {"Server": "x"})
    shown = {name.lower() for name in Agent(make(method=method)).call().get("headers", ())}
    every = {"content-length", *map(str.lower, headers)}
    assert shown == (set() if method == "GET" else every)


def test_a_wrong_method_shows_the_allowed_ones(make, server):
    server.answer({}, 405, {"Allow": "POST"})
    assert Agent(make()).call()["headers"] == {"Allow": "POST"}


@pytest.mark.parametrize(
    "disposition",
    [
        "attachment; filename=\"rates.csv\"; filename*=UTF-8''%E2%82%AC%20rates.csv",
        "attachment; FILENAME*=utf-8'en'%E2%82%AC%20rates.csv; filename=rates.csv",
    ],
)
def test_the_extended_file_name_wins(make, server, disposition):
    server.answer(b"a,b", headers={"Content-Disposition": disposition})
    agent = Agent(make(), upload(make))
    agent.call("up", json.dumps({"file": {"answer": agent.call()["answer"]}}))
    assert server.last.parts == [("file", "€ rates.csv", b"a,b")]


def upload(make):
    headers = {"Content-Type": "multipart/form-data"}
    return make(
        name="up", method="POST", headers=headers, body={"file": "${file}"}, parameters=FILE
    )


@pytest.mark.parametrize("text", ["hello", '{"a": 1.50}', "[1]"])
def test_a_plain_string_is_a_file(make, server, text):
    agent = Agent(upload(make), make(method="PUT", body="${file}", parameters=FILE))
    agent.call("up", json.dumps({"file": text}))
    assert server.last.parts[0][2] == text.encode()
    agent.call("t", json.dumps({"file": text}))
    assert server.last.body == text.encode()


def test_a_listed_tool_that_is_given_fields_points_to_read_answer(make, server):
    agent = Agent(make("/?limit=${limit}"), searchable=False)
    assert "give fields to read_answer" in agent.t(limit=1, fields=["id"])["error"]
    assert not server.received
