import gzip
import itertools
import json
import random

import httpx
import pytest

from http_tool_adapters import Bearer, HttpExecutor, HttpTool
from tests.support.servers import drip, raw, until_in_time

KEY = "key-0123456789abcdef"
SSE = "text/event-stream"
HEAD = f"HTTP/1.1 200 OK\r\nContent-Type: {SSE}\r\n".encode()


def read(chunks, media=SSE, status=200, encoding="", stream=True):
    headers = {"Content-Type": media, "Content-Encoding": encoding}
    mock = httpx.MockTransport(
        lambda _: httpx.Response(status, headers=headers, content=iter(chunks))
    )
    executor = HttpExecutor(transport=mock, max_response_bytes=100_000)
    url = "http://127.0.0.1/"
    return HttpTool(name="t", url=url, auth=Bearer(KEY), stream=stream, executor=executor).call()


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("is_sse", [True, False])
@pytest.mark.parametrize("is_packed", [True, False])
@pytest.mark.parametrize("size", [1, 2, 7, 1000])
def test_chunks_may_end_anywhere(line_end, size, is_sse, is_packed):
    seeded = random.Random(size)
    values = [size, *("".join(seeded.choices("a :\né\u2028", k=n)) for n in range(6))]
    form = "data: {}\nid: 1\n\n: ping\n\n" if is_sse else "{}\n\n"
    text = "".join(form.format(json.dumps(v, ensure_ascii=False)) for v in [*values, KEY])
    data = text.replace("\n", line_end).encode("utf-8-sig")
    data = gzip.compress(data[:9]) + gzip.compress(data[9:]) if is_packed else data
    chunks = [data[at : at + size] for at in range(0, len(data), size)]
    result = read(
        chunks, SSE if is_sse else "application/x-ndjson", 200, "gzip" if is_packed else ""
    )
    *events, echo = result.body
    assert events == [{"id": "1", "data": value} if is_sse else value for value in values]
    assert KEY not in str(echo)
    assert result.note is None


def test_a_broken_stream_is_not_retried(make, server, ask):
    start = HEAD + b"Content-Length: 99\r\n\r\nevent: a\ndata: x\ndata: y\n\ndata: {"
    server.respond = lambda _: raw(start)
    view = ask(make(stream=True, retries=2))
    assert (view["body"], len(server.received)) == ([{"event": "a", "data": "x\ny"}], 1)
    assert "broke off" in view["note"]


def test_a_drip_gives_the_events_so_far(make, server, call):
    server.respond = lambda _: drip(HEAD + b"\r\ndata: 1\n\ndata: ")

    def check(timeout):
        result = call(make(method="POST", stream=True, timeout=timeout))
        assert result.body == [{"data": 1}]
        assert "still open at the timeout" in result.note
        assert "do not repeat" in result.note

    until_in_time(check)


@pytest.mark.parametrize(("pack", "encoding"), [(bytes, ""), (gzip.compress, "gzip")])
def test_an_endless_line_is_bounded(pack, encoding):
    chunks = itertools.chain([pack(b"data: 1\n\ndata: ")], itertools.repeat(pack(b"x" * 9000)))
    result = read(chunks, encoding=encoding)
    assert result.body == [{"data": 1}]
    assert "max_response_bytes" in result.note


def test_json_lines_are_known_under_another_type():
    result = read(itertools.repeat(b'{"a":1}\n'), "application/json", stream={"max_events": 3})
    assert result.body == [{"a": 1}] * 3
    assert "stopped at event 3" in result.note
    assert read([b'{"a":1}\n{"a":2}'], "text/plain").body == [{"a": 1}, {"a": 2}]


@pytest.mark.parametrize("body", [b'{"a":1}', b'{"a":1}\n', b'{\n"a":1\n}\n'])
@pytest.mark.parametrize(("media", "status"), [("application/json", 200), (SSE, 400)])
def test_any_other_answer_is_read_as_usual(body, media, status):
    result = read([body], media, status, stream={"max_events": 1})
    assert (result.body, result.note) == ({"a": 1}, None)


@pytest.mark.parametrize(
    ("media", "content", "events"),
    [
        (SSE, b"data: 1000\n\ndata: 12", [{"data": 1000}, {"data": 12}]),
        ("application/x-ndjson", b"1000\n1.2", [1000, 1.2]),
    ],
)
def test_a_last_number_without_its_line_end_may_be_cut(make, server, media, content, events):
    server.answer(content, 200, {"Content-Type": media})
    result = make(stream=True).call()
    assert (result.body, "may be cut" in result.note) == (events, True)


@pytest.mark.parametrize("size", [1, 3, 1000])
@pytest.mark.parametrize(
    ("content", "events"),
    [
        (b'{"a":1}\n\n: ping\n\n{"a":2}\n\n', [{"a": 1}, {"a": 2}]),
        (b'{"a":1}\n{"a":2}\n', [{"a": 1}, {"a": 2}]),
        (b'[1]\n{"a":2}\n[3]\n', [[1], {"a": 2}, [3]]),
        (b'{\n "a": 1\n}\n\n[2]', [{"a": 1}, [2]]),
        (b'event: e\n{"a":1}\n\n', [{"event": "e", "data": {"a": 1}}]),
        (b'data: {\n "a": 1\n}\nother: x\n\n', [{"data": {"a": 1}}]),
        (b"retry: 5\n\nevent: ping\n\nError: no room\n\n", ["Error: no room"]),
    ],
)
def test_content_outside_data_fields_is_kept(content, events, size):
    result = read([content[at : at + size] for at in range(0, len(content), size)])
    assert (result.body, result.note) == (events, None)


def test_an_open_stream_that_was_not_expected_gives_what_came(convert, server, call):
    server.respond = lambda _: drip(HEAD + b"\r\ndata: 1\n\ndata: ")

    def check(timeout):
        result = call(convert({}, timeout=timeout))
        assert result.body == [{"data": 1}]
        assert "still open at the timeout" in result.note

    until_in_time(check)
