"""Any text in any place arrives as the same text or is refused, and the structure never changes."""

import json
from urllib.parse import unquote
from xml.etree import ElementTree

import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from http_tool_adapters import ArgumentError, HttpTool

SYNTAX = [
    "&", "=", "#", "?", "/", "..", ".", "%2F", "%", "+", " ", "\r\n", "\0", '"', "'", "\\", ";",
    ",", "<", "]]>", "${v}", "${env:HOME}", "\ud800", "--", "\x85",
]  # fmt: skip
TEXT = st.lists(st.text(max_size=4) | st.sampled_from(SYNTAX), max_size=5).map("".join)
FIELDS = {"a": "1", "v": "${v}", "z": "2"}


def fields(text):
    return [("a", "1"), ("v", text), ("z", "2")]


def xml_fields(request):
    root = ElementTree.fromstring(request.body)
    return [root.attrib, [(child.tag, child.text or "") for child in root]]


def typed(content_type, body):
    return {"headers": {"Content-Type": content_type}, "body": body}


# For each place: the tool's options, how to read the request, and what that must give for a text.
PLACES = {
    "path": (
        {"path": "/a/${v}/z"},
        lambda r: [unquote(s) for s in r.target.split("/")],
        lambda t: ["", "a", t, "z"],
    ),
    "slashed path": (
        {"path": "/a/${+v}/z"},
        lambda r: (unquote(r.path), r.query),
        lambda t: (f"/a/{t}/z", []),
    ),
    "url query": ({"path": "/?a=1&v=${v}&z=2"}, lambda r: r.query, fields),
    "query": ({"query": FIELDS}, lambda r: r.query, fields),
    "header": (
        {"headers": FIELDS},
        lambda r: [h for h in r.headers.items() if len(h[0]) == 1],
        fields,
    ),
    "cookie": (
        {"headers": {"Cookie": "a=1; v=${v}; z=2"}},
        lambda r: [tuple(c.lstrip(" ").split("=", 1)) for c in r.headers["cookie"].split(";")],
        fields,
    ),
    "json": ({"body": FIELDS}, lambda r: json.loads(r.body, object_pairs_hook=list), fields),
    "json text": ({"body": '["<${v}>", ${v}]'}, lambda r: r.json, lambda t: [f"<{t}>", t]),
    "form": (typed("application/x-www-form-urlencoded", FIELDS), lambda r: r.form, fields),
    "multipart": (
        typed("multipart/form-data", FIELDS),
        lambda r: [(n, c.decode()) for n, _, c in r.parts],
        fields,
    ),
    "xml": (
        typed("application/xml", '<r k="${v}"><a>1</a><v>${v}</v><z>2</z></r>'),
        xml_fields,
        lambda t: [{"k": t}, fields(t)],
    ),
    "plain": ({"body": "<${v}>"}, lambda r: r.body.decode(), lambda t: f"<{t}>"),
}


@pytest.mark.parametrize("place", PLACES)
def test_text_arrives_intact_or_is_refused(place, make, server):
    options, read, expected = PLACES[place]
    tool = make(**options)
    tool.call({"v": "plain"})
    header_names = set(server.last.headers)

    @settings(max_examples=120)
    @given(TEXT)
    def check(text):
        sent = len(server.received)
        try:
            tool.call({"v": text})
        except ArgumentError:
            assert len(server.received) == sent
        else:
            assert len(server.received) == sent + 1
            assert read(server.last) == expected(text)
            assert set(server.last.headers) == header_names

    check()
    assert len(server.received) > 20, "nearly everything was refused"


@given(st.text("ab/.%2F~:@,?=&-_ ", max_size=12).map(str.strip))
def test_a_literal_url_is_read_as_httpx_reads_it(rest):
    url = f"http://A.test:80/{rest}"
    ours, theirs = HttpTool(name="t", url=url).preview().url, httpx.URL(url)
    fields = [field for field in theirs.query.split(b"&") if field]
    assert ours == theirs.copy_with(query=b"&".join(fields) or None)
