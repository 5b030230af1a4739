"""The schema that a model sees, and the check of what it sends."""

import json

import pytest
from pydantic import BaseModel

from http_tool_adapters import ArgumentError


def test_the_schema_comes_from_the_placeholders(make):
    tool = make("/${city}?u=$<unit>", parameters={"unit": {"enum": ["c", "f"]}}, required=["city"])
    assert tool.schema == {
        "type": "object",
        "properties": {"city": {"type": "string"}, "unit": {"type": "string", "enum": ["c", "f"]}},
        "required": ["city"],
        "additionalProperties": False,
    }


def test_changing_the_schema_or_the_options_does_not_change_the_tool(make):
    parameters = {"v": {"enum": ["a"]}}
    tool = make("/${v}", parameters=parameters)
    parameters["v"]["enum"].append("b")
    tool.schema["properties"]["v"]["enum"].append("c")
    assert tool.schema["properties"]["v"]["enum"] == ["a"]
    with pytest.raises(AttributeError):
        tool.name = "other"


def test_names_are_made_valid_and_either_spelling_works(make, server):
    keys = ["X-Id", "$skip", "ids[]", "skip", "1st", "größe"]
    tool = make(query={key: f"${{{key}}}" for key in keys})
    assert list(tool.schema["properties"]) == ["X_Id", "skip_2", "ids", "skip", "arg_1st", "groe"]
    tool.call(dict(zip(tool.schema["properties"], "abcdef", strict=True)))
    tool.call(dict(zip(keys, "abcdef", strict=True)))
    assert [request.query for request in server.received] == [
        list(zip(keys, "abcdef", strict=True))
    ] * 2


@pytest.mark.parametrize(
    ("schema", "given", "sent"),
    [
        ({"type": "integer"}, "5", "5"),
        ({"type": "integer"}, 5.0, "5"),
        ({"type": "number"}, "1.5", "1.5"),
        ({"type": "boolean"}, "False", "false"),
        ({"type": "string"}, 42, '"42"'),
        ({"type": "string"}, "007", '"007"'),
        ({"type": "object"}, '{"a": 1}', '{"a":1}'),
        ({"type": "array", "items": {"type": "integer"}}, '["1", 2]', "[1,2]"),
        ({"anyOf": [{"type": "integer"}, {"type": "null"}]}, "5", "5"),
        ({"type": ["string", "integer"]}, "5", '"5"'),
        (
            {"properties": {"a": {"type": "integer"}, "b": {"type": "string"}}},
            {"a": "1", "b": None},
            '{"a":1}',
        ),
    ],
)
def test_harmless_slips_are_mended(make, server, schema, given, sent):
    make(body=["${v}"], parameters={"v": schema}).call({"v": given})
    assert server.last.body.decode() == f"[{sent}]"


@pytest.mark.parametrize("bound", [0.1, 0.3, 1e308, 2**70])
def test_a_value_on_its_bound_is_taken(make, server, bound):
    schema = {"type": "number", "minimum": bound, "maximum": bound}
    make(body=["${v}"], parameters={"v": schema}).call({"v": bound})
    assert json.loads(server.last.body) == [bound]


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({}, "n: is required"),
        ({"n": None}, "n: is required"),
        ({"n": "five"}, 'n: .*"integer"'),
        ({"n": True}, 'n: .*"integer"'),
        ({"n": 1.5}, 'n: .*"integer"'),
        ({"n": 0}, "n: .*minimum of 1"),
        ({"n": float("nan")}, "n: must be JSON data"),
        ({"n": 1, "e": "z"}, r'e: must be one of \["a","b","c","d","e"\]'),
        ({"n": 1, "m": 2}, "'m' is an unknown argument; this tool takes n, e"),
        ("n=1", "must be an object"),
    ],
)
def test_bad_arguments_are_named_and_nothing_is_sent(make, server, arguments, complaint):
    parameters = {"n": {"type": "integer", "minimum": 1}, "e": {"enum": list("abcde")}}
    with pytest.raises(ArgumentError, match=complaint):
        make("/?n=${n}&e=${e}", parameters=parameters, required=["n"]).call(arguments)
    assert server.received == []


def test_huge_or_deep_arguments_get_a_short_error(ask, make):
    deep = []
    for _ in range(300):
        deep = [deep]
    tool = make(body=["${v}"], parameters={"v": {"type": "array"}})
    for value in (deep, "x" * 1_000_000):
        assert len(ask(tool, {"v": value})["error"]) < 200
    assert "too long" in ask(make("/${v}"), {"v": "x" * 100_000})["error"]


class Folder(BaseModel):
    title: str
    size: int | None = None
    folders: list["Folder"] = []


def test_a_pydantic_schema_is_written_out(make, server):
    tool = make(body="${v}", parameters={"v": Folder.model_json_schema()})
    shown = tool.schema["properties"]["v"]
    assert "$ref" not in str(shown)
    assert shown["properties"]["title"] == {"type": "string"}
    value = {"title": "a", "folders": [{"title": "b", "folders": [{"title": "c"}]}]}
    tool.call({"v": value})
    assert server.last.json == value


def test_all_of_nullable_and_items(make):
    base = {"type": "object", "properties": {"a": {"type": "array"}}, "required": ["a"]}
    more = {"properties": {"b": {"type": "string", "nullable": True}}, "required": ["b"]}
    assert make(body=["${v}"], parameters={"v": {"allOf": [base, more]}}).schema["properties"][
        "v"
    ] == {
        "type": "object",
        "properties": {"a": {"type": "array", "items": {}}, "b": {"type": ["string", "null"]}},
        "required": ["a", "b"],
    }


def test_the_strict_form(make, server):
    parameters = {
        "open": {"type": "object"},
        "e": {"enum": ["a"]},
        "n": {"default": 3},
        "any": {"type": "array"},
    }
    tool = make(
        body={key: f"${{{key}}}" for key in parameters},
        parameters=parameters,
        required=["open"],
        strict=True,
    )
    assert tool.schema["required"] == ["open", "e", "n", "any"]
    shown = tool.schema["properties"]
    assert shown["open"] == {"type": "string", "description": "A JSON object, written as text."}
    assert shown["e"] == {"type": ["string", "null"], "enum": ["a", None]}
    assert shown["n"] == {"type": ["integer", "null"], "description": "Default: 3."}
    tool.call({"open": '{"k": null}', "e": None, "n": None, "any": ["1", "word"]})
    assert server.last.json == {"open": {"k": None}, "n": 3, "any": [1, "word"]}
