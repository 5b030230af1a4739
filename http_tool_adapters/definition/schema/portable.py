"""The plainest form of a schema, and the way back from a value that fits it.

Every place has one type, and no keyword but description, enum (of strings), items, properties and
required; the strict variant adds `anyOf` with null, and closes objects. All else is said in the
description, or asked for as JSON text. The form is only shown: the original does the checking.
"""

from collections.abc import Iterator
from typing import Any

from pydantic_core import from_json

from http_tool_adapters.data.rounding import is_rounded, parse_argument
from http_tool_adapters.data.schema.json_schema import (
    Schema,
    allowed_types,
    allows_null,
    branches_of,
    types_of,
)
from http_tool_adapters.data.schema.outline import choices_of, constraints, outline
from http_tool_adapters.data.values import dump, json_type, plain
from http_tool_adapters.definition.schema.parameters import validator_for

# Providers limit how deep a schema may be.
_MAX_DEPTH = 5
_TEXT = "JSON text"
LEFT_OUT: Any = object()


def portable_form(schema: Schema, strict: bool = False) -> Schema:
    """Rewrites the schema of a tool's arguments so that every provider passes it on."""
    return {"type": "object"} | _convert_members(schema, strict, depth=0)


def drop_additional_properties(form: Schema) -> Schema:
    """Removes `additionalProperties`, which OpenAI needs and Gemini refuses."""
    opened = {key: value for key, value in form.items() if key != "additionalProperties"}
    if "properties" in form:
        opened["properties"] = {
            key: drop_additional_properties(value) for key, value in form["properties"].items()
        }
    if "items" in form:
        opened["items"] = drop_additional_properties(form["items"])
    if "anyOf" in form:
        opened["anyOf"] = list(map(drop_additional_properties, form["anyOf"]))
    return opened


def _convert_members(schema: Schema, strict: bool, depth: int) -> Schema:
    known, required = schema.get("properties", {}), schema.get("required", ())
    properties = {
        name: _convert_member(member, strict, depth + 1, name not in required)
        for name, member in known.items()
    }
    if strict:
        return {"properties": properties, "required": list(known), "additionalProperties": False}
    return {"properties": properties, "required": [name for name in known if name in required]}


def _convert_member(full: Any, strict: bool, depth: int, optional: bool) -> Schema:
    if not (strict and (optional or allows_null(full))):
        return _convert(full, strict, depth, says_null=True)
    form = _convert(full, strict, depth, says_null=False)
    described = {"description": form.pop("description")} if "description" in form else {}
    return {"anyOf": [form, {"type": "null"}]} | described


def _convert(full: Any, strict: bool, depth: int, says_null: bool) -> Schema:
    schema = _drop_null(full)
    kind = _choose_type(schema, depth)
    form: Schema = {"type": "string" if kind == _TEXT else kind}
    if kind == "string" and (choices := _list_plain_choices(schema)):
        form["enum"] = choices
    elif kind == "array":
        # Never anyOf: in items, LangChain's converter for Gemini keeps only its type.
        form["items"] = _convert(schema.get("items"), strict, depth + 1, says_null=True)
    elif kind == "object":
        form |= _convert_members(schema, strict, depth)
    sentences = list(_list_sentences(schema, kind, "enum" in form, depth))
    if kind == _TEXT:
        sentences.append(f"JSON text of: {outline(full, detailed=True)}")
    elif says_null and allows_null(full):
        sentences.append("May be null.")
    return form | {"description": " ".join(sentences)} if sentences else form


def _list_sentences(schema: Schema, kind: str, has_enum: bool, depth: int) -> Iterator[str]:
    if schema.get("description"):
        yield schema["description"]
    if limits := constraints(schema):
        yield f"({limits})"
    if kind == _TEXT:
        return
    if choices := [choice for choice in choices_of(schema) if choice is not None]:
        if not has_enum:
            yield f"One of: {', '.join(map(dump, choices))}."
    elif branches := branches_of(schema):
        yield f"One of: {outline({'anyOf': branches}, detailed=True)}."
    if kind == "object" and depth == 1:
        # Ollama's client drops an argument's members, and LangChain tells Gemini all are required.
        yield f"Members: {outline(schema, detailed=False)}"


def _drop_null(schema: Any) -> Schema:
    """Gives the only branch of a union that is not null, and any other schema as it is."""
    if not isinstance(schema, dict):
        return {}
    branches = [branch for branch in branches_of(schema) if types_of(branch) != ["null"]]
    if len(branches) != 1 or "properties" in schema or "items" in schema:
        return schema
    outer = {key: value for key, value in schema.items() if key not in ("anyOf", "oneOf")}
    return _drop_null(branches[0]) | outer


def _choose_type(schema: Schema, depth: int) -> str:
    """Chooses the one type that the model is asked for."""
    types = set(allowed_types(schema)) - {"null"}
    if types == {"integer", "number"}:
        return "number"
    kind = types.pop() if len(types) == 1 else _TEXT
    if kind not in ("array", "object"):
        return kind
    has_shapes = any(
        isinstance(branch, dict) and branch.keys() & {"properties", "items"}
        for branch in branches_of(schema)
    )
    if has_shapes or depth > _MAX_DEPTH or "prefixItems" in schema:
        return _TEXT
    return kind if kind == "array" or _is_record(schema) else _TEXT


def _is_record(schema: Schema) -> bool:
    """Whether the object's members are all known."""
    known = schema.get("properties", {})
    return (
        bool(known)
        and schema.get("additionalProperties", False) is False
        and "patternProperties" not in schema
        and known.keys() >= set(schema.get("required", ()))
        and "$ref" not in known  # which LangChain would try to follow
    )


def _list_plain_choices(schema: Schema) -> list[str]:
    """Lists the choices if Gemini would take them: strings, none of them empty."""
    choices = [choice for choice in choices_of(schema) if choice is not None]
    return choices if all(choice and isinstance(choice, str) for choice in choices) else []


def from_portable(value: Any, full: Any, optional: bool, strict: bool, depth: int = 1) -> Any:
    """Converts a value for the portable form to one for the full schema, or to LEFT_OUT."""
    if value is None:
        return LEFT_OUT if optional and (strict or not allows_null(full)) else None
    schema = _drop_null(full)
    kind = _choose_type(schema, depth)
    if isinstance(value, str) and kind in (_TEXT, "array", "object"):
        return _parse_text(value, full if isinstance(full, dict) else {}, optional)
    if kind == "array" and isinstance(value, list):
        return [
            from_portable(item, schema.get("items"), False, strict, depth + 1) for item in value
        ]
    if kind != "object" or not isinstance(value, dict):
        return value
    known, required = schema["properties"], schema.get("required", ())
    members = value | {
        name: from_portable(value[name], known[name], name not in required, strict, depth + 1)
        for name in value.keys() & known.keys()
    }
    return {name: member for name, member in members.items() if member is not LEFT_OUT}


def _parse_text(text: str, schema: Schema, optional: bool) -> Any:
    """Gives the value that the text spells, unless only the text itself fits."""
    fits, types = validator_for(schema).is_valid, allowed_types(schema)
    try:
        value = plain(from_json(text))
    except ValueError:
        # Where a provider makes every argument required, this is the only way to give none.
        return LEFT_OUT if optional and not text and not (types and fits(text)) else text
    if fits(value) or (isinstance(value, dict | list) and json_type(value) in types):
        if isinstance(value, float) and is_rounded(text) and types:
            return text  # coercion keeps every digit, or the validator refuses it
        return parse_argument(text)
    if value is None and optional:
        return LEFT_OUT
    return text if fits(text) else parse_argument(text)
