"""Small specs of our own, checked at a real server."""

import json

import pytest

from http_tool_adapters import ApiKey, ArgumentError, HttpToolkit
from tests.support.specs import FORM, INTEGER, TEXT, array, body, members, parameter, ref, spec


def test_parameter_places_and_styles(ask, convert, server):
    parameters = [
        parameter("ids", "path", array(INTEGER)),
        parameter("k", schema=array(TEXT), explode=False),
        parameter("each", schema=array(TEXT)),
        parameter("spread", schema=members(a=INTEGER)),
        parameter("deep", schema={"type": "object"}, style="deepObject"),
        {
            "name": "j",
            "in": "query",
            "content": {"application/json": {"schema": {"type": "object"}}},
        },
        parameter("Time<"),
        parameter("X-Ids", "header", array(INTEGER)),
        parameter("sid", "cookie"),
        parameter("Accept", "header"),
    ]
    arguments = {
        "ids": [4, 7],
        "k": ["x", "y"],
        "each": ["p", "q"],
        "spread": {"a": 1},
        "deep": {"b": 2},
    }
    arguments |= {"j": {"c": 3}, "Time_lt": "t", "X_Ids": [1, 2], "sid": "s"}
    tool = convert({"parameters": parameters}, "/{ids}", "get")
    assert (list(tool.schema["properties"]), tool.schema["required"]) == (list(arguments), ["ids"])
    ask(tool, arguments)
    assert (
        server.last.target == "/4,7?k=x,y&each=p&each=q&a=1&deep[b]=2&j=%7B%22c%22%3A3%7D&Time%3C=t"
    )
    assert (server.last.headers["x-ids"], server.last.headers["cookie"]) == ("1,2", "sid=s")
    assert tool.preview({"ids": [1], "Time<": "t"}).url.query == b"Time%3C=t"


def test_a_name_in_both_path_and_body_gives_two_arguments(convert, server):
    convert({"parameters": [parameter("id", "path")]} | body(members(id=INTEGER)), "/{id}").call(
        {"id": "a", "body_id": 1}
    )
    assert (server.last.path, server.last.json) == ("/a", {"id": 1})


def test_a_schema_that_holds_itself_is_finite(convert, server):
    tool = convert(
        body(ref("Folder")), schemas={"Folder": members(name=TEXT, folders=array(ref("Folder")))}
    )
    deep = {"name": "leaf"}
    for _ in range(20):
        deep = {"name": "branch", "folders": [deep]}
    tool.call(deep)
    assert server.last.json == deep
    assert len(json.dumps(tool.schema)) < 500


def test_all_of_merges_members_and_required(convert):
    base = members(["a", "id"], a=TEXT, id=INTEGER | {"readOnly": True})
    more = members(["b"], a={"maxLength": 3}, b=INTEGER)
    schema = convert(body({"allOf": [ref("Base"), more]}), schemas={"Base": base}).schema
    assert (schema["properties"], schema["required"]) == (
        {"a": TEXT | {"maxLength": 3}, "b": INTEGER},
        ["a", "b"],
    )


@pytest.mark.parametrize(
    "schema",
    [
        {"type": "string", "enum": ["a"], "nullable": True},
        {"type": ["string", "null"], "enum": ["a", None]},
        {"anyOf": [{"enum": ["a"]}, {"type": "null"}]},
        {"oneOf": [{"const": "a"}, {"const": "c"}, {"type": "null"}]},
    ],
)
def test_null_is_accepted_and_sent(convert, server, schema):
    tool = convert(body(members(v=schema)))
    tool.call({"v": None})
    assert server.last.json == {"v": None}
    with pytest.raises(ArgumentError):
        tool.call({"v": "b"})


@pytest.mark.parametrize(
    ("operation", "value", "sent"),
    [
        (body(array(INTEGER)), [1], b"[1]"),
        (body({"oneOf": [members(a=INTEGER), members(b=TEXT)]}), {"a": 1}, b'{"a":1}'),
        (body({"type": "object"}), {"any": 1}, b'{"any":1}'),
        (body({}), "text", b'"text"'),
        (body(TEXT, "text/csv"), 'a,"b"', b'a,"b"'),
        (body(members(a=TEXT), "application/xml"), "<a>&amp;</a>", b"<a>&amp;</a>"),
        (body({}, "application/octet-stream"), {"content_base64": "AP8="}, b"\0\xff"),
        (body({"type": "object"}, FORM), {"a": "b c"}, b"a=b+c"),
    ],
)
def test_any_other_body_is_one_argument(convert, server, operation, value, sent):
    convert(operation).call({"body": value})
    assert (server.last.body, [server.last.headers["content-type"]]) == (
        sent,
        list(operation["requestBody"]["content"]),
    )


def test_an_optional_body_is_not_sent_empty(convert, server):
    convert(body(members(["a"], a=TEXT), required=False)).call()
    assert (server.last.body, "content-type" in server.last.headers) == (b"", False)
    convert(body(members(a=TEXT))).call()
    assert server.last.body == b"{}"


@pytest.mark.parametrize("encoding", [{}, {"style": "deepObject", "explode": True}])
def test_nested_form_bodies(convert, server, encoding):
    schema = members(metadata={"type": "object"}, items=array(members(price=TEXT)))
    tool = convert(body(schema, FORM, encoding={"metadata": encoding, "items": encoding}))
    tool.call({"metadata": {"plan": "gold"}, "items": [{"price": "p1"}]})
    assert server.last.body == b"metadata[plan]=gold&items[0][price]=p1"


def test_multipart_files_and_json_parts(convert, server):
    file = {"type": "string", "format": "binary"}
    tool = convert(body(members(meta=members(a=INTEGER), files=array(file)), "multipart/form-data"))
    tool.call(
        {"meta": {"a": 1}, "files": [{"filename": name, "content": name * 2} for name in "xy"]}
    )
    assert server.last.parts == [
        ("meta", None, b'{"a":1}'),
        ("files", "x", b"xx"),
        ("files", "y", b"yy"),
    ]


def test_a_default_is_described_and_not_sent(convert, server):
    tool = convert(
        {
            "parameters": [
                parameter("n", schema=INTEGER | {"default": 20}, description="<p>Size.</p>")
            ]
        }
    )
    tool.call()
    assert (tool.schema["properties"]["n"], server.last.target) == (
        INTEGER | {"description": "Size. Default: 20."},
        "/x",
    )


def test_what_the_options_supply_is_no_argument(convert, server, monkeypatch):
    monkeypatch.setenv("K", "k")
    parameters = [
        parameter("api_key", required=True),
        parameter("x-team", "header", required=True),
        parameter("q"),
    ]
    tool = convert(
        {"parameters": parameters},
        auth=ApiKey("api_key", "${env:K}", "query"),
        headers={"X-Team": "t"},
    )
    tool.call()
    assert (list(tool.schema["properties"]), server.last.target, server.last.headers["x-team"]) == (
        ["q"],
        "/x?api_key=k",
        "t",
    )


def test_unsound_keywords_are_dropped_or_mended(convert):
    odd = {
        "a": {"type": "string", "pattern": "(", "required": True, "enum": [1, 2]},
        "b": {"type": "number", "minimum": 0, "exclusiveMinimum": True, "maximum": "9"},
        "c": {"type": "array"},
    }
    assert convert(body(members(**odd))).schema["properties"] == {
        "a": {"type": "string", "enum": ["1", "2"]},
        "b": {"type": "number", "exclusiveMinimum": 0, "maximum": 9},
        "c": {"type": "array", "items": {}},
    }


@pytest.mark.parametrize("strict", [False, True])
def test_a_huge_operation_keeps_every_argument_within_the_limit(convert, strict):
    wordy = {"description": "é" * 3000}
    schemas = {
        f"L{n}": members(**{f"m{i}": ref(f"L{n + 1}") | wordy for i in range(60)})
        for n in range(30)
    }
    tool = convert(body(ref("L0")) | wordy, schemas=schemas | {"L30": TEXT}, strict=strict)
    assert len(tool.schema["properties"]) == 60
    assert len(json.dumps(tool.schema)) + len(tool.description) < 20_000


def test_nothing_in_a_spec_becomes_a_placeholder(server):
    sly = "${env:HOME}"
    operation = {"parameters": [parameter(sly), parameter("$<v>")], "description": sly} | body(
        members(**{sly: TEXT})
    )
    servers = [{"url": server.url + "/{v}", "variables": {"v": {"default": "$<env:HOME>"}}}]
    [tool] = HttpToolkit.from_openapi(
        spec({"/$<env:PATH>": {"post": operation}}) | {"servers": servers}
    )
    tool.call(dict.fromkeys(tool.schema["properties"], "1"))
    assert server.last.path == "/$%3Cenv:HOME%3E/$%3Cenv:PATH%3E"
    assert (server.last.query, server.last.json) == ([(sly, "1"), ("$<v>", "1")], {sly: "1"})


def test_swagger_2(server):
    listed = {"type": "array", "items": TEXT}
    find = [
        {"name": "a", "in": "query"} | listed,
        {"name": "b", "in": "query", "collectionFormat": "multi"} | listed,
    ]
    upload = [
        {"name": "f", "in": "formData", "type": "file"},
        {"name": "n", "in": "formData", "type": "integer"},
    ]
    create = [{"name": "pet", "in": "body", "schema": {"$ref": "#/definitions/Pet"}}]
    paths = {
        "/p": {
            "get": {"parameters": find},
            "put": {"parameters": upload},
            "post": {"parameters": create},
        }
    }
    root = {
        "swagger": "2.0",
        "host": server.url[7:],
        "basePath": "/v2",
        "schemes": ["http"],
        "paths": paths,
    }
    kit = HttpToolkit.from_openapi(root | {"definitions": {"Pet": members(name=TEXT)}})
    kit["get_p"].call({"a": ["1", "2"], "b": ["3", "4"]})
    kit["put_p"].call({"f": {"filename": "f", "content": "x"}, "n": 1})
    kit["post_p"].call({"name": "Rex"})
    found, uploaded, created = server.received
    assert (found.target, created.json) == ("/v2/p?a=1,2&b=3&b=4", {"name": "Rex"})
    assert uploaded.parts == [("f", "f", b"x"), ("n", None, b"1")]


def test_openapi_3_2(server):
    whole = {"name": "q", "in": "querystring", "content": {FORM: {"schema": members(a=TEXT)}}}
    item = {
        "query": body(members(b=TEXT)),
        "additionalOperations": {"COPY": {"parameters": [whole]}},
    }
    kit = HttpToolkit.from_openapi(spec({"/x": item}, "3.2.0"), server.url)
    kit["query_x"].call({"b": "1"}), kit["copy_x"].call({"q": {"a": "2"}})
    assert [(r.method, r.target) for r in server.received] == [("QUERY", "/x"), ("COPY", "/x?a=2")]
