"""What each version of OpenAPI says of forms, parts and punctuation, checked at a real server."""

from email import message_from_bytes, policy
from urllib.parse import unquote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from http_tool_adapters import ArgumentError, HttpToolkit
from tests.support.specs import FORM, INTEGER, TEXT, array, body, members, parameter, spec

MULTIPART = "multipart/form-data"
BINARY = TEXT | {"format": "binary"}
FILE = {"filename": "a.png", "content": "x"}
ADDRESS = members(city=TEXT)


@pytest.fixture
def load(server):
    def load(operation, version="3.1.0", path="/x", **options):
        [tool] = HttpToolkit.from_openapi(
            spec({path: {"post": operation}}, version), server.url, **options
        )
        return tool

    return load


def typed_parts(request):
    head = f"Content-Type: {request.headers['content-type']}\r\n\r\n".encode()
    parts = message_from_bytes(head + request.body, policy=policy.compat32).get_payload()
    return [
        (name, part["content-type"], data)
        for part, (name, _, data) in zip(parts, request.parts, strict=True)
    ]


@pytest.mark.parametrize(
    ("version", "schema", "encoding", "value", "parts"),
    [
        (
            "3.0.3",
            TEXT,
            {"contentType": "application/xml"},
            "<a/>",
            [("m", "application/xml", b"<a/>")],
        ),
        (
            "3.0.3",
            ADDRESS,
            {"contentType": "text/xml; charset=utf-8"},
            "<a/>",
            [("m", "text/xml; charset=utf-8", b"<a/>")],
        ),
        (
            "3.0.3",
            ADDRESS,
            {"contentType": "text/xml, application/a+json"},
            {},
            [("m", "application/a+json", b"{}")],
        ),
        (
            "3.0.3",
            TEXT,
            {"contentType": "application/json"},
            "{}",
            [("m", "application/json", b"{}")],
        ),
        (
            "3.0.3",
            array(INTEGER),
            {"contentType": "application/json"},
            [1, 2],
            [("m", "application/json", b"[1,2]")],
        ),
        (
            "3.2.0",
            array(INTEGER),
            {"contentType": "application/json"},
            [1, 2],
            [("m", "application/json", b"1"), ("m", "application/json", b"2")],
        ),
        (
            "3.0.3",
            ADDRESS,
            {"explode": True},
            {"city": "X"},
            [("m", "application/json", b'{"city":"X"}')],
        ),
        (
            "3.1.0",
            ADDRESS,
            {"explode": True, "contentType": "text/xml"},
            {"city": "X"},
            [("city", None, b"X")],
        ),
        ("3.1.0", TEXT, {"allowReserved": True}, "%2F", [("m", None, b"%2F")]),
        ("3.0.3", BINARY, {"contentType": "image/gif"}, FILE, [("m", "image/gif", b"x")]),
        (
            "3.0.3",
            BINARY,
            {"contentType": "image/gif, image/png"},
            FILE,
            [("m", "image/png", b"x")],
        ),
        ("3.0.3", array(TEXT), {"contentType": "image/*"}, [FILE], [("m", "image/png", b"x")]),
        ("3.0.3", {}, {}, "text", [("m", None, b"text")]),
        ("3.1.0", {}, {}, FILE, [("m", "image/png", b"x")]),
        ("3.1.0", array({}), {}, [FILE, FILE], [("m", "image/png", b"x")] * 2),
        ("3.1.0", array({"contentMediaType": "image/gif"}), {}, [FILE], [("m", "image/gif", b"x")]),
        (
            "3.1.0",
            TEXT | {"contentEncoding": "base64"},
            {"contentType": "image/gif"},
            "eA==",
            [("m", "image/gif", b"eA==")],
        ),
    ],
)
def test_parts(load, server, version, schema, encoding, value, parts):
    load(body(members(m=schema), MULTIPART, encoding={"m": encoding}), version).call({"m": value})
    assert typed_parts(server.last) == parts


def test_a_list_of_files_in_swagger_2(server):
    files = {"name": "f", "in": "formData"} | array({"type": "file"})
    root = {"swagger": "2.0", "paths": {"/x": {"post": {"parameters": [files]}}}}
    HttpToolkit.from_openapi(root, server.url)["post_x"].call({"f": [FILE, FILE]})
    assert server.last.parts == [("f", "a.png", b"x")] * 2


@pytest.mark.parametrize(
    ("encoding", "sent"),
    [
        ({}, b"address[city]=X%2FY"),
        ({"explode": True}, b"city=X%2FY"),
        ({"style": "form"}, b"city=X%2FY"),
        ({"explode": False}, b"address=city,X%2FY"),
        ({"allowReserved": True, "contentType": "application/json"}, b"city=X/Y"),
        ({"contentType": "application/json"}, b"address=%7B%22city%22%3A%22X%2FY%22%7D"),
    ],
)
def test_an_object_in_a_form(convert, server, encoding, sent):
    tool = convert(body(members(address=ADDRESS), FORM, encoding={"address": encoding}))
    tool.call({"address": {"city": "X/Y"}})
    assert server.last.body == sent


def test_an_exploded_member_cannot_set_another_field(load):
    schema = members(address=ADDRESS, role=TEXT)
    tool = load(body(schema, FORM, encoding={"address": {"explode": True}}))
    with pytest.raises(ArgumentError, match="role"):
        tool.call({"address": {"role": "admin"}})


def test_reserved_characters_in_a_query(convert, server):
    parameters = [
        parameter("q", allowReserved=True),
        parameter("k", schema=array(TEXT), explode=False, allowReserved=True),
    ]
    convert({"parameters": parameters}).call({"q": "a/b:c,%2F 5%&x=1;y+#", "k": ["a/b", "c,d"]})
    assert server.last.target == "/x?q=a/b:c,%2F%205%25%26x%3D1%3By%2B%23&k=a/b,c%2Cd"


def test_no_reserved_value_adds_a_field_or_leaves_its_path(load):
    parameters = [parameter("p", "path", allowReserved=True), parameter("q", allowReserved=True)]
    tool = load({"parameters": parameters}, path="/files/{p}/end")

    @settings(max_examples=100)
    @given(st.lists(st.sampled_from([*"a/.%&=;#?+\\ ", "%2e", "%26", "%2F"])).map("".join))
    def check(text):
        try:
            url = tool.preview({"p": text, "q": text}).url
        except ArgumentError:
            assert {"", ".", ".."} & set(text.split("/"))
        else:
            assert (url.path, url.params.multi_items()) == (
                f"/files/{text}/end",
                [("q", unquote(text))],
            )

    check()


@pytest.mark.parametrize(
    ("path", "declared", "options"),
    [
        ("/{+p}", parameter("p", "path", allowReserved=False), {}),
        ("/{+p}", parameter("+p", "path"), {}),
        ("/{p}", parameter("p", "path", allowReserved=True), {}),
        ("/{p}", parameter("p", "path"), {"parameters": {"p": {"allowReserved": True}}}),
    ],
)
def test_a_path_that_keeps_its_slashes(convert, server, path, declared, options):
    tool = convert({"parameters": [declared]}, path, **options)
    tool.call({"p": "docs/a b?.md"})
    assert server.last.target == "/docs/a%20b%3F.md"
    with pytest.raises(ArgumentError, match=r"\.\."):
        tool.call({"p": "docs/../secret"})


@pytest.mark.parametrize(
    ("how", "value", "sent"),
    [
        ({"style": "cookie"}, ["a", "b"], "c=a; c=b"),
        ({"style": "cookie"}, {"R": 1, "G": "%20"}, "R=1; G=%20"),
        ({"style": "cookie", "explode": False}, {"R": 1}, "c=R,1"),
        ({"style": "cookie"}, "a", "c=a"),
        ({}, ["a", "b"], "c=a,b"),
    ],
)
def test_cookies(convert, server, how, value, sent):
    convert({"parameters": [parameter("c", "cookie", {"description": "Any."}, **how)]}).call(
        {"c": value}
    )
    assert server.last.headers["cookie"] == sent


@pytest.mark.parametrize(
    "value", [{"sid": "x"}, {"%73id": "x"}, {"a=1; b": "x"}, {"a": "1; b=2"}, ["1; b=2"]]
)
def test_a_value_cannot_pass_for_another_cookie(load, server, value):
    cookie = parameter("c", "cookie", {"description": "Any."}, style="cookie")
    with pytest.raises(ArgumentError, match="cookie"):
        load({"parameters": [cookie]}, headers={"Cookie": "sid=1"}).call({"c": value})
    assert server.received == []


@pytest.mark.parametrize(
    "mark", [{"format": "byte"}, {"format": "base64"}, {"contentEncoding": "base64"}]
)
def test_base64_keeps_its_mark(convert, mark):
    marked = TEXT | {"format": "byte"}
    schema = convert(body(members(a=TEXT | mark, b=array(mark)))).schema
    assert schema["properties"] == {"a": marked, "b": array(marked)}
