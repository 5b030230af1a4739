"""The providers' real converters. They are slow to import, so no other test module does."""

import pytest

from http_tool_adapters import HttpTool

TEXT = {"type": "string", "description": "Some text."}
RECORD = {"type": "object", "properties": {"id": {"type": "integer"}, "title": TEXT}}
KINDS = {
    "integer_enum": {"enum": [1, 2]},
    "nullable_enum": {"enum": ["a", None]},
    "empty_choice": {"enum": ["", "a"]},
    "constant": {"const": 1},
    "types": {"type": ["integer", "string"]},
    "bounds": {"type": "number", "exclusiveMinimum": 0, "multipleOf": 0.5, "default": 1},
    "formatted": {"type": "string", "format": "uri-reference", "maxLength": 9},
    "open_map": {"type": "object", "additionalProperties": RECORD},
    "open_record": RECORD | {"additionalProperties": True},
    "closed_record": RECORD | {"additionalProperties": False, "required": ["id"]},
    "nullable_record": {"anyOf": [RECORD, {"type": "null"}]},
    "union": {"anyOf": [RECORD, {"anyOf": [TEXT, {"type": "array", "items": RECORD}]}]},
    "anything": {"type": "array"},
    "nullable_items": {
        "type": "array",
        "items": RECORD | {"type": ["object", "null"]},
        "minItems": 2,
    },
    "table": {"type": "array", "items": {"type": "array", "items": RECORD}},
    "keyword_names": {"properties": {"properties": RECORD, "type": TEXT, "required": TEXT}},
    "deep": {"properties": {"a": {"items": {"properties": {"b": {"items": {"items": RECORD}}}}}}},
}


@pytest.fixture(scope="module")
def judge():
    # Imported here, since every worker collects every module.
    from benchmarks import providers

    return providers


@pytest.fixture(scope="module")
def ways(judge):
    return judge.converters()


def tool_with(parameters, **options):
    return HttpTool(
        name="t",
        description="The first line.\nThe second.",
        url="http://127.0.0.1:9/",
        body={name: f"${{{name}}}" for name in parameters},
        parameters=parameters,
        **options,
    )


def faults(judge, ways, tool):
    found = {}
    for form, check, _, listed in judge.checks([tool], ways, code="write"):
        if listed:
            found.setdefault(form, {})[check] = listed
    return found


# One test, so that only one worker pays for the imports.
def test_every_converter_passes_a_portable_tool_on_whole(judge, ways):
    for required in (None, []):
        found = faults(judge, ways, tool_with(KINDS, required=required))
        assert found.keys() == {"default"}, found
        assert {"Gemini, LangChain", "Gemini, LlamaIndex", "Ollama, LangChain"} <= {
            *found["default"]
        }

    bare = HttpTool(name="t", url="http://127.0.0.1:9/")
    for tool in (bare, tool_with({"v": {"type": "object", "properties": {"$ref": TEXT}}})):
        assert faults(judge, ways, tool).keys() == {"default"}

    tool = tool_with({"v": TEXT})
    assert ways["Gemini, LlamaIndex"](tool)[0] == "The first line.\nThe second."

    strict = tool_with(KINDS, required=[], portable=True, strict=True)
    for name in ("OpenAI, LangChain, strict", "OpenAI, LlamaIndex, strict"):
        schema = ways[name](strict)[1]
        objects = [part for _, part in judge.places(schema) if part["type"] == "object"]
        assert schema == strict.schema
        assert all(part["additionalProperties"] is False for part in objects)
        assert all(part["required"] == list(part["properties"]) for part in objects)
