"""A schema in a line of text, such as `{name: string, tags?: [string]}`."""

from typing import Any

from http_tool_adapters.data.schema.json_schema import Schema, branches_of, types_of
from http_tool_adapters.data.values import dump

_CONSTRAINTS = (
    "format", "pattern", "minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "multipleOf",
    "minLength", "maxLength", "minItems", "maxItems", "uniqueItems", "minProperties",
    "maxProperties", "contentEncoding", "contentMediaType", "propertyNames", "dependentRequired",
    "dependentSchemas", "contains", "not", "if", "then", "else", "default", "example", "examples",
    "deprecated",
)  # fmt: skip


def outline(schema: Any, detailed: bool) -> str:
    """Writes a schema's types, choices and members; with `detailed`, descriptions too."""
    if not isinstance(schema, dict):
        return "any"
    if choices := choices_of(schema):
        return " | ".join(map(dump, choices))
    branches = [_outline_part(branch, detailed) for branch in branches_of(schema)]
    types = types_of(schema) or (["object"] if "required" in schema else [])
    own = [_outline_type(name, schema, detailed) for name in types]
    if own and branches:
        return f"{' | '.join(own)} & ({' | '.join(dict.fromkeys(branches))})"
    return " | ".join(dict.fromkeys(own or branches)) or "any"


def choices_of(schema: Schema) -> list[Any]:
    return [schema["const"]] if "const" in schema else list(schema.get("enum", ()))


def constraints(schema: Schema) -> str:
    """Words a schema's limits, such as `minimum 1, default 30`."""
    return ", ".join(
        key if schema[key] is True and key in ("uniqueItems", "deprecated")
        else f"{key} {schema[key] if key in ('format', 'pattern') else dump(schema[key])}"
        for key in _CONSTRAINTS
        if schema.get(key) is not None
    )  # fmt: skip


def _outline_part(schema: Any, detailed: bool) -> str:
    return annotate(schema) if detailed and isinstance(schema, dict) else outline(schema, False)


def annotate(schema: Schema) -> str:
    """Writes the detailed outline, followed by the schema's own description."""
    text = outline(schema, detailed=True)
    about = " ".join(filter(None, [schema.get("description"), constraints(schema)]))
    return f"{text} ({about})" if about else text


def _outline_type(name: str, schema: Schema, detailed: bool) -> str:
    if name == "array":
        items = [*schema.get("prefixItems", ()), schema.get("items")]
        shown = [_outline_part(item, detailed) for item in items if item]
        return f"[{', '.join(shown) or 'any'}]"
    if name != "object":
        return name
    required = schema.get("required", ())
    known = schema.get("properties", {})
    members = [
        f"{key}{'' if key in required else '?'}: {_outline_part(known.get(key), detailed)}"
        for key in dict.fromkeys([*known, *required])
    ]
    members += [
        f"<key matching {pattern}>: {_outline_part(member, detailed)}"
        for pattern, member in schema.get("patternProperties", {}).items()
    ]
    more = schema.get("additionalProperties", not members)
    if more in (True, {}) and not members:
        return "object"
    if more is not False:
        members.append(f"<any key>: {_outline_part(more, detailed)}")
    return f"{{{', '.join(members)}}}"
