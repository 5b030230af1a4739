"""What a real server receives, through both adapters, sync and async."""

import base64
from xml.etree import ElementTree

import pytest

from http_tool_adapters import ArgumentError, HttpTool

FORM = {"Content-Type": "application/x-www-form-urlencoded"}
MULTIPART = {"Content-Type": "multipart/form-data"}
INTEGER = {"type": "integer"}


def test_text_in_a_json_template_stays_one_string(ask, make, server):
    text = 'say "hi"\n\\'
    ask(make(body='{"note": "${t}"}'), {"t": text})
    assert (server.last.method, server.last.json) == ("POST", {"note": text})
    assert server.last.headers["content-type"] == "application/json"


def test_a_bare_placeholder_takes_an_empty_array(ask, make, server):
    ask(make(body='{"ids": ${ids}}', parameters={"ids": {"type": "array"}}), {"ids": []})
    assert server.last.body == b'{"ids": []}'


def test_a_whole_string_takes_the_type_and_a_part_is_text(ask, make, server):
    ask(make(body={"n": "${n}", "label": "no. $<n>"}, parameters={"n": INTEGER}), {"n": 7})
    assert server.last.json == {"n": 7, "label": "no. 7"}


def test_a_query_value_is_encoded_once(ask, make, server):
    ask(make("/search?q=${q}"), {"q": "R&D #2 c++ 100%"})
    assert server.last.query == [("q", "R&D #2 c++ 100%")]


def test_a_path_value_is_one_segment(ask, make, server):
    tool = make("/files/${name}")
    ask(tool, {"name": "a/b c"})
    assert ask(tool, {"name": ".."})["error"].startswith("name:")
    assert [request.target for request in server.received] == ["/files/a%2Fb%20c"]


def test_query_adds_to_the_urls_own(ask, make, server):
    ask(make("/list?v=2", query={"page": "${page}"}), {"page": 3})
    assert server.last.target == "/list?v=2&page=3"


def test_falsy_values_are_sent_and_missing_ones_are_not(ask, make, server):
    types = {"offset": INTEGER, "active": {"type": "boolean"}}
    tool = make("/?offset=${offset}&active=${active}&tag=${tag}", parameters=types, required=[])
    for arguments in (
        {"offset": 0, "active": "false", "tag": ""},
        {},
        dict.fromkeys(tool.schema["properties"]),
    ):
        ask(tool, arguments)
    assert [request.target for request in server.received] == [
        "/?offset=0&active=false&tag=",
        "/",
        "/",
    ]


def test_an_integer_in_a_header(ask, make, server):
    ask(make(headers={"X-Count": "${n}"}, parameters={"n": INTEGER}), {"n": 5})
    assert server.last.headers["x-count"] == "5"


def test_a_value_is_never_scanned(ask, make, server):
    text = "${env:HOME}$<b>"
    ask(
        make("/?a=${a}", headers={"X-A": "${a}"}, body={"a": "${a}", "b": "${b}"}),
        {"a": text, "b": "B"},
    )
    assert server.last.query == [("a", text)]
    assert (server.last.headers["x-a"], server.last.json["a"]) == (text, text)


def test_names_that_the_frameworks_use_themselves(ask, make, server):
    names = [
        "config", "run_manager", "self", "from", "X-Id", "model_config", "callbacks", "args",
        "kwargs", "schema", "type", "input", "ctx", "title",
    ]  # fmt: skip
    tool = make(query={name: f"${{{name}}}" for name in names})
    ask(tool, {name: f"v{index}" for index, name in enumerate(tool.schema["properties"])})
    assert server.last.query == [(name, f"v{index}") for index, name in enumerate(names)]


@pytest.mark.parametrize("body", [{"f": "${v}"}, "f=${v}"])
def test_a_form_value_is_one_field(ask, make, server, body):
    ask(make(body=body, headers=FORM), {"v": "a b&c"})
    assert server.last.form == [("f", "a b&c")]


def test_multipart_boundary_matches_the_body(ask, make, server):
    tool = make(
        headers={"content-type": "multipart/form-data; boundary=mine"},
        body={"file": "${file}", "note": "${note}"},
        parameters={"file": {"type": "string", "format": "binary"}},
    )
    file = {"filename": "a.bin", "content_base64": base64.b64encode(b"\0\xff").decode()}
    ask(tool, {"file": file, "note": "--mine--"})
    assert server.last.parts == [("file", "a.bin", b"\0\xff"), ("note", None, b"--mine--")]


def test_a_list_body_keeps_its_content_type(ask, make, server):
    patch = [{"op": "remove", "path": "/a"}]
    ask(make(method="patch", headers={"Content-Type": "application/json-patch+json"}, body=patch))
    assert (server.last.method, server.last.json) == ("PATCH", patch)
    assert server.last.headers["content-type"] == "application/json-patch+json"


def test_get_has_no_body_and_no_content_type(ask, make, server):
    ask(make())
    assert (server.last.method, server.last.body) == ("GET", b"")
    assert not server.last.headers.keys() & {"content-type", "content-length"}


def test_strict_null_member_is_left_out(ask, make, server):
    schema = {"type": "object", "properties": {"a": INTEGER, "b": INTEGER}, "required": ["a"]}
    tool = make(body={"o": "${o}"}, parameters={"o": schema}, strict=True)
    shown = tool.schema["properties"]["o"]
    assert (shown["required"], shown["properties"]["b"]["type"]) == (
        ["a", "b"],
        ["integer", "null"],
    )
    ask(tool, {"o": {"a": 1, "b": None}})
    assert server.last.json == {"o": {"a": 1}}


def test_dollar_signs_that_are_plain_text(make, server):
    tool = make(
        "/?$filter=x", body={"a": "Total $${amount}", "b": "${$}{key}", "c": "query($id: ID)"}
    )
    tool.call({"amount": 5})
    assert server.last.target == "/?$filter=x"
    assert server.last.json == {"a": "Total $5", "b": "${key}", "c": "query($id: ID)"}


@pytest.mark.parametrize("value", ["", ".", "..", "a/../b", "/a", "a//b", "a/"])
def test_a_path_with_slashes_still_refuses_odd_segments(make, server, value):
    tool = make("/tree/${+path}")
    tool.call({"path": "a/b c?"})
    with pytest.raises(ArgumentError, match="path"):
        tool.call({"path": value})
    assert [request.target for request in server.received] == ["/tree/a/b%20c%3F"]


@pytest.mark.parametrize(
    ("options", "value", "expected"),
    [
        ({}, ["a", "b c"], "k=a&k=b%20c"),
        ({}, [True, 1.5], "k=true&k=1.5"),
        ({"explode": False}, ["a,b", "c"], "k=a%2Cb,c"),
        ({"explode": False}, [], ""),
        ({"style": "pipeDelimited"}, ["a", "b"], "k=a%7Cb"),
        ({"style": "spaceDelimited"}, ["a", "b"], "k=a%20b"),
        ({}, {"a": 1, "b": [{"c": 2}]}, "k[a]=1&k[b][0][c]=2"),
        ({"style": "form"}, {"a": 1, "b": 2}, "a=1&b=2"),
        ({"style": "form", "explode": False}, {"a": 1, "b": 2}, "k=a,1,b,2"),
        ({"style": "json"}, {"a": 1}, "k=%7B%22a%22%3A1%7D"),
    ],
)
def test_query_styles(make, server, options, value, expected):
    make("/?k=${k}", parameters={"k": {"type": ["array", "object"]} | options}).call({"k": value})
    assert server.last.target == f"/?{expected}".rstrip("?")


@pytest.mark.parametrize(
    ("style", "explode", "value", "expected"),
    [
        ("simple", False, [4, 7], "4,7"),
        ("simple", True, {"a": 1, "b": 2}, "a=1,b=2"),
        ("label", False, [4, 7], ".4,7"),
        ("label", True, [4, 7], ".4.7"),
        ("matrix", False, [4, 7], ";k=4,7"),
        ("matrix", True, [4, 7], ";k=4;k=7"),
        ("matrix", True, {"a": 1, "b": 2}, ";a=1;b=2"),
    ],
)
def test_path_styles(make, server, style, explode, value, expected):
    schema = {"type": ["array", "object"], "style": style, "explode": explode}
    make("/${k}", parameters={"k": schema}).call({"k": value})
    assert server.last.target == f"/{expected}"


@pytest.mark.parametrize(
    ("options", "value"),
    [
        ({"query": {"role": "user", "${v}": "admin"}}, "role"),
        (
            {
                "query": {"role": "user", "f": "${v}"},
                "parameters": {"v": {"type": "object", "style": "form"}},
            },
            {"role": "admin"},
        ),
        ({"query": {"f": "${v}"}, "parameters": {"v": {"type": "object"}}}, {"a][b": 1}),
        ({"body": {"role": "user", "${v}": "admin"}}, "role"),
        ({"headers": {"X-A": "${v}"}}, "a\r\nX-B: b"),
        ({"headers": {"X-A": "${v}"}}, "a\0"),
        ({"headers": {"Cookie": "a=${v}"}}, "1; admin=1"),
        ({"headers": {"Cookie": "a=${v}"}}, "1 admin=1"),
        ({"method": "${v}"}, "GET /admin"),
        ({"auth": {"type": "basic", "username": "${v}", "password": "p"}}, "a:b"),
        (
            {
                "headers": MULTIPART,
                "body": {"f": "${v}"},
                "parameters": {"v": {"format": "binary"}},
            },
            "/etc/hostname",
        ),
        (
            {
                "headers": MULTIPART,
                "body": {"f": "${v}"},
                "parameters": {"v": {"format": "binary"}},
            },
            {"filename": "/etc/hostname"},
        ),
    ],
)
def test_a_value_that_would_change_the_structure_is_refused(make, server, options, value):
    with pytest.raises(ArgumentError, match=r"^v"):
        make(**options).call({"v": value})
    assert server.received == []


def test_left_out_values_in_each_place(make, server):
    headers = {"X-A": "${v}", "X-B": "b${v}", "Cookie": "a=${v}; b=2"}
    make(
        headers=headers, body='{"a": "${v}", "list": [${v}, 1.10], "text": "<${v}>"}', required=[]
    ).call()
    assert server.last.body == b'{ "list": [ 1.10], "text": "<>"}'
    assert "x-a" not in server.last.headers
    assert (server.last.headers["x-b"], server.last.headers["cookie"]) == ("b", "b=2")


@pytest.mark.parametrize(
    ("strict", "required", "sent"),
    [(False, [], {"v": None}), (True, [], {}), (True, ["v"], {"v": None})],
)
def test_null_is_sent_only_in_json_that_allows_it(make, server, strict, required, sent):
    schema = {"v": {"type": ["string", "null"]}}
    make("/?v=${v}", body={"v": "${v}"}, parameters=schema, strict=strict, required=required).call(
        {"v": None}
    )
    assert (server.last.target, server.last.json) == ("/", sent)


def test_a_default_fills_in(make, server):
    make("/${v}/x?n=${n}", parameters={"v": {"default": "v1"}, "n": {"default": 10}}).call(
        {"n": None}
    )
    assert server.last.target == "/v1/x?n=10"


def test_xml_in_text_attribute_and_cdata(make, server):
    text = "]]><b a='\"'>&amp;\r\n"
    make(
        headers={"Content-Type": "text/xml"},
        body="<r a='${v}'><t>${v}</t><c><![CDATA[<${v}]]></c></r>",
    ).call({"v": text})
    root = ElementTree.fromstring(server.last.body)
    assert [root.get("a"), *(child.text for child in root)] == [text, text, f"<{text}"]


def test_json_lines_plain_text_and_a_declared_charset(make, server):
    make(headers={"Content-Type": "application/x-ndjson"}, body='{"a":1}\n{"b":"${v}"}').call(
        {"v": "x\ny"}
    )
    make(body="Hello ${v}").call({"v": '"é"'})
    make(headers={"Content-Type": "text/plain; charset=iso-8859-1"}, body="${v}").call({"v": "é"})
    assert [request.body for request in server.received] == [
        b'{"a":1}\n{"b":"x\\ny"}\n',
        'Hello "é"'.encode(),
        b"\xe9",
    ]


def test_placeholders_in_method_auth_and_host(server, dns):
    dns["eu.shop.test"] = ["127.0.0.1"]
    tool = HttpTool(
        name="t",
        url=f"http://${{region}}.shop.test:{server.port}/",
        method="${verb}",
        auth={"type": "bearer", "token": "${session}"},
        parameters={"region": {"enum": ["eu", "us"]}},
    )
    tool.call({"region": "eu", "verb": "delete", "session": "abc"})
    assert (server.last.method, server.last.headers["authorization"]) == ("DELETE", "Bearer abc")
    assert server.last.headers["host"] == f"eu.shop.test:{server.port}"


def test_preview_is_the_request_that_is_sent(make, server):
    tool = make("/a/${v}", query={"q": "${v}"}, headers={"X-A": "é"}, body={"v": "${v}"})
    request = tool.preview({"v": "x y"})
    assert server.received == []
    tool.call({"v": "x y"})
    assert (request.method, request.url.raw_path.decode(), request.content) == (
        "POST",
        server.last.target,
        server.last.body,
    )
    assert dict(request.headers) == server.last.headers


@pytest.mark.parametrize("content_type", ["text/plain", "application/octet-stream"])
@pytest.mark.parametrize(
    ("body", "sent"),
    [
        ('{"note": "${t}"}', r'{"note": "x\", \"admin\": \"yes"}'),
        ('["a ${t}", ${n}]\n', '["a x\\", \\"admin\\": \\"yes", 1]\n'),
        ('["${n}"]\n["${t}"]', '["1"]\n["x\\", \\"admin\\": \\"yes"]'),
        (r'{"password": "a\"b", "n": "${n}"}', r'{"password": "a\"b", "n": "1"}'),
        ("[${t}]", '[x", "admin": "yes]'),
        ('say "${t}"', 'say "x", "admin": "yes"'),
    ],
)
def test_json_strings_are_escaped_under_any_type(make, server, content_type, body, sent):
    tool = make(body=body, headers={"Content-Type": content_type})
    arguments = {"t": 'x", "admin": "yes', "n": "1"}
    tool.call({name: arguments[name] for name in tool.schema["required"]})
    assert (server.last.body.decode(), server.last.headers["content-type"]) == (sent, content_type)


def test_json_under_a_markup_type_is_escaped_for_both(make, server):
    make(body='{"a": "${t}"}', headers={"Content-Type": "text/html"}).call({"t": "<\\"})
    assert server.last.json == {"a": "&lt;\\"}
