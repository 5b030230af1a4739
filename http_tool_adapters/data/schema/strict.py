"""OpenAI's strict form of a schema. It is only shown; the original does the checking."""

from typing import Any

from http_tool_adapters.data.schema.json_schema import (
    Schema,
    add_sentence,
    branches_of,
    nullable,
    types_of,
)
from http_tool_adapters.data.values import dump

_KEYWORDS = frozenset({
    "type", "description", "enum", "const", "pattern", "multipleOf", "minimum", "maximum",
    "exclusiveMinimum", "exclusiveMaximum", "minItems", "maxItems",
})  # fmt: skip
_FORMATS = frozenset({
    "date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid",
})  # fmt: skip


def strict_form(schema: Any) -> Schema:
    schema = schema if isinstance(schema, dict) else {}
    if "default" in schema:
        schema = add_sentence(schema, f"Default: {dump(schema['default'])}.")
    types, branches = types_of(schema), branches_of(schema)
    if _is_open(schema):
        described = {key: schema[key] for key in ("description",) if key in schema}
        what = "A JSON object" if "object" in types else "A JSON value"
        properties = schema.get("properties")
        members = f" Members: {', '.join(properties)}." if properties else ""
        text = add_sentence({"type": "string"} | described, f"{what}, written as text.{members}")
        return nullable(text) if "null" in types else text
    strict = {key: value for key, value in schema.items() if key in _KEYWORDS}
    if schema.get("format") in _FORMATS:
        strict["format"] = schema["format"]
    if branches and not types:
        strict["anyOf"] = [strict_form(branch) for branch in branches]
    if "array" in types:
        strict["items"] = strict_form(schema.get("items"))
    if "object" in types:
        required = schema.get("required", ())
        strict["properties"] = {
            name: strict_form(member) if name in required else nullable(strict_form(member))
            for name, member in schema.get("properties", {}).items()
        }
        strict |= {"required": list(strict["properties"]), "additionalProperties": False}
    return strict


def _is_open(schema: Schema) -> bool:
    if "object" not in types_of(schema):
        return "type" not in schema and not branches_of(schema)
    more_members = schema.get("additionalProperties", not schema.get("properties"))
    return more_members is not False or bool(branches_of(schema))
