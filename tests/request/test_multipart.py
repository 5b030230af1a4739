"""The parts of a multipart body: their order, types and file names."""

import json
from email import message_from_bytes, policy

import pytest

from http_tool_adapters import DefinitionError, HttpTool

JSON = "application/json"
HEADERS = {"Content-Type": "multipart/form-data"}


@pytest.fixture
def send(make, server):
    """The (name, type, content) of each part, after a trip through a saved tool."""

    def send(body, arguments=None, **parameters):
        saved = make(headers=HEADERS, body=body, parameters=parameters).to_dict()
        HttpTool.from_dict(json.loads(json.dumps(saved, sort_keys=True))).call(arguments)
        head = f"Content-Type: {server.last.headers['content-type']}\r\n\r\n".encode()
        parts = message_from_bytes(head + server.last.body, policy=policy.HTTP).iter_parts()
        return [
            (name, part["content-type"], content)
            for (name, _, content), part in zip(server.last.parts, parts, strict=True)
        ]

    return send


@pytest.mark.parametrize(
    ("kind", "media", "value", "contents"),
    [
        ("object", "application/ld+json", {"a": 1}, [b'{"a":1}']),
        ("string", JSON, '{"a": 1}', [b'{"a": 1}']),
        ("string", "text/csv", "1,2", [b"1,2"]),
        ("integer", JSON, 7, [b"7"]),
        ("array", JSON, [{"a": 1}, {"b": 2}], [b'{"a":1}', b'{"b":2}']),
    ],
)
def test_an_argument_with_its_own_type(send, kind, media, value, contents):
    expected = [("m", media, content) for content in contents]
    schema = {"type": kind} | ({"items": {"type": "object"}} if kind == "array" else {})
    typed = schema | {"contentMediaType": media}
    assert send({"m": "${m}"}, {"m": value}, m=typed) == expected
    assert send([{"m": "${m}", "$type": media}], {"m": value}, m=schema) == expected
    whole = {"type": "object", "properties": {"m": typed}}
    assert send("${all}", {"all": {"m": value}}, all=whole) == expected


def test_a_list_keeps_order_and_gives_literal_parts_a_type(send, server):
    body = [{"a": 1}, {"m": {"k": [1]}, "$type": JSON}, {"a": "x", "$filename": "x.txt"}]
    assert send(body) == [("a", None, b"1"), ("m", JSON, b'{"k":[1]}'), ("a", "text/plain", b"x")]
    assert server.last.parts[2][1] == "x.txt"


def test_a_part_is_escaped_for_its_type(send):
    body = [{"j": '{"q": "is ${q}"}', "$type": JSON}, {"x": "<q>${q}</q>", "$type": "text/xml"}]
    assert [content for *_, content in send(body, {"q": '"<'})] == [
        b'{"q": "is \\"<"}',
        b"<q>&quot;&lt;</q>",
    ]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"body": ["a"]}, "one name"),
        ({"body": [{"a": 1, "b": 2}]}, "one name"),
        ({"body": [{"a": 1, "$type": "a/b\r\nX: y"}]}, "media type"),
        ({"body": [{"a": 1, "$type": "${t}"}]}, "media type"),
        ({"body": [{"a": "${a}"}], "parameters": {"a": {"contentMediaType": "a/b\n"}}}, "control"),
    ],
)
def test_what_is_refused(make, options, cause):
    with pytest.raises(DefinitionError, match=cause):
        make(headers=HEADERS, **options)


@pytest.mark.parametrize("attributes", ["", ";type=application/json"])
def test_a_credential_in_a_part_that_is_json_is_not_saved(server, attributes):
    document = r'{"user": "ada", "password": "correct\\horse-9"}'
    tool = HttpTool.from_curl(f"curl {server.url} -F 'login={document}{attributes}'")
    tool.call()
    assert server.last.parts == [("login", None, document.encode())]
    with pytest.warns(UserWarning, match="_PASSWORD"):
        assert "horse" not in str(tool.to_dict()) + tool.preview().read().decode()
