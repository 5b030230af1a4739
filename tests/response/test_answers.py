"""How an answer is read, and what shaping makes of it."""

import gzip
import json
import zlib

import pytest

from http_tool_adapters import ArgumentError

PNG = b"\x89PNG\r\n\x1a\n" + bytes(range(256))


@pytest.mark.parametrize(
    ("status", "content_type", "content", "body"),
    [
        (422, "application/json", b'{"reason": "too long"}', {"reason": "too long"}),
        (500, "text/html", b"<h1>Oops</h1>", "<h1>Oops</h1>"),
        (204, "application/json", b"", ""),
        (200, "application/json", b"[]", []),
        (200, "application/json", b"null", None),
        (400, "application/problem+json", b'{"title": "x"}', {"title": "x"}),
        (200, "text/plain", b' {"a": 1}', {"a": 1}),
        (200, "text/plain", b"1.10", "1.10"),
        (200, "application/json", b'\xef\xbb\xbf{"a": 1}', {"a": 1}),
        (200, "application/json", b'{"a": ', '{"a": '),
        (200, "application/json", b'["\\ud83d", "\\ud83d\\ude00"]', ["\ufffd", "😀"]),
        (200, "text/plain", "東京".encode(), "東京"),
        (200, "text/plain; charset=ISO-8859-1", "café".encode("latin-1"), "café"),
        (200, "text/plain; charset=hex", b"abc", "abc"),
        (200, "image/png", PNG, "[binary answer: image/png, 264 bytes]"),
        (
            200,
            "application/octet-stream",
            PNG,
            "[binary answer: application/octet-stream, 264 bytes]",
        ),
    ],
)
def test_what_the_model_reads(ask, make, server, status, content_type, content, body):
    server.answer(content, status, {"Content-Type": content_type})
    assert ask(make()) == {"status": status, "body": body}


def test_the_result(call, make, server):
    server.answer({"city": "東京"}, 404, {"X-Id": "7"})
    result = call(make("/a?b=1"))
    assert (result.status, result.ok, result.body, result.note) == (
        404,
        False,
        {"city": "東京"},
        None,
    )
    assert (result.headers["x-id"], result.url) == ("7", f"{server.url}/a?b=1")
    assert result.for_model() == '{"status":404,"body":{"city":"東京"}}'
    assert repr(result) == "HttpResult(status=404, body={'city': '東京'})"


def test_the_program_gets_the_bytes(make, server):
    server.answer(PNG, headers={"Content-Type": "image/png"})
    assert make().call().body == PNG


@pytest.mark.parametrize(
    ("encoding", "content"),
    [
        ("gzip", gzip.compress(b"[1]")),
        ("gzip", gzip.compress(b"[1") + gzip.compress(b"]")),
        ("deflate", zlib.compress(b"[1]")),
        ("deflate", zlib.compress(b"[1]", wbits=-15)),
        ("identity", b"[1]"),
        ("gzip, utf-8", gzip.compress(b"[1]")),
        ("None, GZIP", gzip.compress(b"[1]")),
    ],
)
def test_compressed_answers(call, make, server, encoding, content):
    server.answer(content, headers={"Content-Encoding": encoding})
    assert call(make()).body == [1]


DOCUMENT = {
    "items": [{"id": 4, "tag": "it's"}, {"id": 5, "size": {"größe": 2}}],
    "one": [{"id": 4}],
    "data": {"größe": 1, "where": 2, "a.b": 3, "0": 4, "null": None, "zero": 0, "none": [], "*": 5},
    "wanted": 5,
}


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("items.0.id", 4),
        ("$.items[-1].id", 5),
        ("data.größe", 1),
        ("$.data.where", 2),
        ("data['a.b']", 3),
        ('data["gr\\u00f6\\u00dfe"]', 1),
        ("data.0", 4),
        ("data['*']", 5),
        ("data.null", None),
        ("data.zero", 0),
        ("data.none", []),
        ("$", DOCUMENT),
        ("$.one[*].id", [4]),
        ("items.*.id", [4, 5]),
        ("items[1:].id", [5]),
        ("items[1,0].id", [5, 4]),
        ("$..id", [4, 5, 4]),
        ("data.none[*].id", []),
        ("items[?(@.id > 9)]", []),
        ("items[?(@.id >= 5 || @.tag == 'it\\'s')].id", [4, 5]),
        ("items[?(@.size.größe == 2)].id", [5]),
        ("items[?(@.id == $.wanted)].id", [5]),
        ("items[?(!@.tag)].id", [5]),
        ("items[?(@.tag =~ '^it')].id", [4]),
    ],
)
def test_response_path(make, server, path, body):
    server.answer(DOCUMENT)
    result = make(response_path=path).call()
    assert (result.body, result.note) == (body, None)


def test_response_path_through_the_adapters(ask, make, server):
    server.answer(DOCUMENT)
    assert ask(make(response_path="$.one[*].id")) == {"status": 200, "body": [4]}


def test_a_placeholder_in_the_path_is_one_key_or_one_value(make, server):
    server.answer(DOCUMENT)
    tool = make(response_path="data.${key}")
    assert [tool.call({"key": key}).body for key in ("a.b", "*")] == [3, 5]
    filtered = make(response_path="items[?(@.tag == '${tag}')].id")
    assert [filtered.call({"tag": tag}).body for tag in ("it's", "x' || @.id > '")] == [[4], []]


@pytest.mark.parametrize(
    ("path", "body", "status"),
    [
        ("missing", {"a": 1}, 200),
        ("missing[*].id", {"a": 1}, 200),
        ("a", b"words", 200),
        ("$[*].id", {"message": "no"}, 403),
    ],
)
def test_a_path_that_finds_nothing_passes_on_the_whole_body(make, server, path, body, status):
    server.answer(body, status)
    result = make(response_path=path).call()
    assert result.body == ("words" if body == b"words" else body)
    assert "response_path" in result.note


def test_response_fields_of_an_object_and_of_each_item(make, server):
    item = {"id": 1, "owner": {"login": "a", "id": 2}, "tags": [{"name": "x", "id": 3}], "other": 4}
    kept = {"id": 1, "owner": {"login": "a"}, "tags": [{"name": "x"}]}
    tool = make(response_fields=["id", "owner.login", "tags[*].name", "absent"])
    for body, expected in ((item, kept), ([item, item], [kept, kept])):
        server.answer(body)
        assert tool.call().body == expected


def test_response_headers(ask, make, server):
    server.answer({}, 201, {"Location": "/a/1"})
    view = ask(make(response_headers=["Location", "ETag"]))
    assert view == {"status": 201, "headers": {"Location": "/a/1"}, "body": {}}


def test_select_comes_after_path_and_fields(ask, make, server):
    server.answer(DOCUMENT)
    tool = make(response_path="items", response_fields=["id"], response_select=True)
    assert ask(tool, {"select": "$[?(@.id > 4)]"})["body"] == [{"id": 5}]
    assert ask(tool)["body"] == [{"id": 4}, {"id": 5}]
    assert server.last.target == "/"


@pytest.mark.parametrize(
    "select",
    [
        "$..a..b",
        "$[0,0]",
        "$[?(@.a =~ '(a+)+$')]",
        "a.`len`",
        "a + b",
        "${v}",
        "$[?(@.a == $.b)]",
        "$" + ".a" * 200,
        "$[?(",
    ],
)
def test_select_takes_only_plain_paths(make, server, select):
    with pytest.raises(ArgumentError, match=r"^select:"):
        make(response_select=True).call({"select": select})
    assert server.received == []


def test_shaping_never_hides_a_failure(make, server):
    server.answer({"id": 1, "reason": "gone"}, 410)
    assert make(response_fields=["id"], response_select=True).call({"select": "id"}).body == {
        "id": 1,
        "reason": "gone",
    }
    server.answer({"data": None, "errors": [{"message": "denied"}]})
    for options in ({"response_path": "data"}, {"response_fields": ["data"]}):
        assert "denied" in json.loads(make(**options).call().for_model())["note"]
    assert make(response_fields=["errors"]).call().note is None


def test_html_to_markdown(call, make, server):
    page = b"<html><script>track()</script><h1>Title</h1><p>A <a href='/x'>link</a></p></html>"
    server.answer(page, headers={"Content-Type": "text/html"})
    assert call(make(html_to_markdown=True)).body == "# Title\n\nA [link](/x)"
    server.answer(b"<div>" * 3000, headers={"Content-Type": "text/html"})
    assert "given as HTML" in call(make(html_to_markdown=True)).note
    server.answer({"a": "<b>"})
    assert call(make(html_to_markdown=True)).body == {"a": "<b>"}


def test_markdown_of_a_page_without_end_tags_and_with_an_inline_image(make, server):
    page = f"<ul><li>a<li>b</ul><img alt=logo src='data:image/png;base64,{'A' * 500}'>"
    server.answer(page.encode(), headers={"Content-Type": "text/html"})
    assert make(html_to_markdown=True).call().body == "* a\n* b\n\n![logo](data:…)"


@pytest.mark.parametrize("data", [{}, "", 0, {"id": 1}])
def test_a_path_keeps_the_reason_for_an_error_status(make, server, data):
    server.answer({"data": data, "message": "too long"}, 422)
    assert "too long" in make(response_path="data").call().for_model()


def test_fields_that_match_nothing_are_noted(make, server):
    server.answer({"items": [{"id": 1}]})
    assert "none of the response_fields" in make(response_fields=["id"]).call().note


@pytest.mark.parametrize(("body", "select"), [(b"abcdef", "$[4:]"), ({"a": "abcdef"}, "$.a[4:]")])
def test_select_gets_the_rest_of_a_text(make, server, body, select):
    server.answer(body)
    assert make(response_select=True).call({"select": select}).body == "ef"


@pytest.mark.parametrize(
    ("page", "markdown"),
    [
        ('<ol start="²"><li>a</ol>', "1. a"),
        ('<ol start="7"><li>a</ol>', "7. a"),
        ('<table><tr><th colspan="²">a</table>', "| a |\n| --- |"),
        ("<pre>\n\n a \n</pre>", "```\n a\n```"),
        (f"<pre>{' ' * 300_000}a</pre>", f"```\n{' ' * 300_000}a\n```"),
    ],
    ids=["odd start", "start", "odd colspan", "pre", "long pre"],
)
def test_markdown_of_odd_markup(make, server, page, markdown):
    server.answer(page.encode(), headers={"Content-Type": "text/html"})
    assert make(html_to_markdown=True).call().body == markdown


@pytest.mark.parametrize(
    ("content_type", "text", "charset"),
    [
        ("text/html", '<meta charset="windows-1252"><p>“café” €5', "cp1252"),
        ("text/html; charset=none", "\r\n<META CHARSET=Shift_JIS>東京", "shift_jis"),
        ("text/html; charset=utf-8", '<meta charset="windows-1252">café', "utf-8"),
        ("text/html", '\ufeff<meta charset="windows-1252">café', "utf-8"),
        ("text/html", "<p>café", "utf-8"),
        ("application/xml", '<?xml version="1.0" encoding="ISO-8859-1"?><a>é</a>', "latin-1"),
        ("text/plain", '<meta charset="windows-1252">café', "utf-8"),
        ("text/plain; charset=utf-32", "café", "utf-32"),
        ("text/plain; charset=PunyCode", "bcher-kva", "utf-8"),
        ("text/plain; charset=unicode_escape", "a\\nb", "utf-8"),
    ],
)
def test_charsets(make, server, content_type, text, charset):
    server.answer(text.encode(charset), headers={"Content-Type": content_type})
    assert make().call().body == text.removeprefix("\ufeff")
