"""What a value for the portable schema means on the wire."""

import json
import pickle

import pytest

from http_tool_adapters import ArgumentError, HttpTool, HttpToolkit

TEXT, INTEGER = {"type": "string"}, {"type": "integer"}
RECORD = {"type": "object", "properties": {"id": INTEGER, "more": {"type": "object"}}}
NOTHING = object()


def tool_for(schema, **options):
    return HttpTool(
        name="t",
        url="http://127.0.0.1:9/",
        body={"v": "${v}", "other": 1},
        parameters={"v": schema},
        **{"required": [], "portable": True} | options,
    )


def sent(tool, value):
    return json.loads(tool.preview({"v": value}).content).get("v", NOTHING)


@pytest.mark.parametrize("strict", [False, True])
@pytest.mark.parametrize(
    ("schema", "written", "meant"),
    [
        ({"enum": [1, 2]}, 2, 2),
        ({"enum": [1, 2]}, "2", 2),
        ({"enum": ["", "a"]}, "", ""),
        ({"enum": ["all", 5]}, "5", 5),
        ({"enum": ["all", 5]}, "all", "all"),
        ({"enum": ["5", True]}, "5", "5"),
        ({"type": "object"}, '{"a": null, "b": "[1]"}', {"a": None, "b": "[1]"}),
        ({"type": "object"}, {"a": "1"}, {"a": "1"}),
        ({"type": "object"}, "", NOTHING),
        ({"type": "object"}, "null", NOTHING),
        ({"type": ["object", "null"]}, "null", None),
        (TEXT, '{"a": 1}', '{"a": 1}'),
        (TEXT, "", ""),
        ({"type": ["string", "null"]}, "null", "null"),
        ({"anyOf": [TEXT, {"enum": ["a"]}]}, "12", "12"),
        ({"type": ["string", "integer"]}, "80", 80),
        ({"type": ["string", "integer"]}, '"80"', "80"),
        ({"type": ["string", "integer"]}, "1.10", "1.10"),
        ({"type": ["string", "integer"]}, "[1]", "[1]"),
        ({"anyOf": [RECORD, {"enum": [""]}]}, '{"id": 1}', {"id": 1}),
        ({"anyOf": [RECORD, {"enum": [""]}]}, "", ""),
        ({"anyOf": [RECORD, TEXT]}, '{"id": "1"}', {"id": 1}),
        ({"type": "array"}, ["1", '"1"', "a", "{}", 2], [1, "1", "a", {}, 2]),
        (RECORD, {"id": None, "more": '{"a": 1}'}, {"more": {"a": 1}}),
        (RECORD, '{"more": {"a": "1"}}', {"more": {"a": "1"}}),
        ({"type": "array", "items": RECORD}, [{"id": 1, "more": None}], [{"id": 1}]),
        (INTEGER, None, NOTHING),
        (INTEGER | {"default": 3}, None, 3),
        ({"type": ["string", "integer"], "default": "3"}, None, "3"),
    ],
)
def test_a_value_arrives_as_the_full_schema_means_it(schema, written, meant, strict):
    assert sent(tool_for(schema, strict=strict), written) == meant


def test_null_is_a_value_unless_the_strict_form_needs_it_for_leaving_out():
    schema = {"type": ["string", "null"]}
    assert sent(tool_for(schema), None) is None
    assert sent(tool_for(schema, strict=True), None) is NOTHING
    assert sent(tool_for(schema, strict=True, required=["v"]), None) is None


@pytest.mark.parametrize(
    ("schema", "written", "fault"),
    [
        ({"enum": [1, 2]}, 3, r"v: must be one of \[1,2\]"),
        ({"type": "integer", "exclusiveMinimum": 0}, 0, "minimum of 0"),
        ({"type": "object", "additionalProperties": INTEGER}, '{"a": "x"}', "v.a: .*integer"),
        ({"type": "object"}, "{broken", "v: .*object"),
        ({"type": "object"}, "[" * 1000, "v: .*object"),
        (RECORD | {"additionalProperties": False}, {"extra": 1}, "extra"),
    ],
    ids=range(6),
)
def test_the_full_schema_does_the_checking(schema, written, fault):
    with pytest.raises(ArgumentError, match=fault):
        sent(tool_for(schema), written)


@pytest.mark.parametrize(
    ("schema", "kind", "description"),
    [
        ({"enum": [1, 2], "description": "Level."}, "integer", "Level. One of: 1, 2."),
        ({"type": ["number", "null"], "minimum": 1}, "number", "(minimum 1) May be null."),
        ({"type": "object"}, "string", "JSON text of: object"),
        (
            {"properties": {"a": TEXT | {"description": "A."}}, "additionalProperties": INTEGER},
            "string",
            "JSON text of: {a?: string (A.), <any key>: integer}",
        ),
        (RECORD | {"required": ["id"]}, "object", "Members: {id: integer, more?: object}"),
    ],
)
def test_what_the_form_cannot_hold_is_said(schema, kind, description):
    shown = tool_for(schema).schema["properties"]["v"]
    assert (shown["type"], shown["description"]) == (kind, description)


def test_the_option_is_saved_and_reaches_the_wire(make, server, ask, tmp_path):
    tool = make(body={"v": "${v}"}, parameters={"v": {"type": "object"}}, portable=True)
    HttpToolkit([tool]).save(tmp_path / "tools.yaml")
    [loaded] = HttpToolkit.from_file(tmp_path / "tools.yaml")
    assert loaded.schema == pickle.loads(pickle.dumps(tool)).schema == tool.schema
    assert loaded.replace(portable=None).schema["properties"] == {"v": {"type": "object"}}
    ask(loaded, {"v": '{"a": 1}'})
    assert server.received[0].json == {"v": {"a": 1}}
