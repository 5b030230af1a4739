"""JSON Schema as our tools hold it: no $ref, no allOf, items on every array."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from http_tool_adapters.definition.values import MAX_DEPTH, json_type
from http_tool_adapters.errors import DefinitionError

Schema = dict[str, Any]
Resolve = Callable[[Schema], Any]

_MAX_INLINED = 50_000
_SUBSCHEMAS = (
    "items",
    "additionalProperties",
    "not",
    "if",
    "then",
    "else",
    "contains",
    "propertyNames",
)
_SUBSCHEMA_LISTS = ("anyOf", "oneOf", "prefixItems")
_SUBSCHEMA_MAPS = ("properties", "patternProperties", "dependentSchemas")
_SIMPLE = frozenset({
    "type", "description", "enum", "format", "pattern", "default", "minimum", "maximum",
    "minLength", "maxLength",
})  # fmt: skip
_TYPE_HINTS = {
    "properties": "object",
    "additionalProperties": "object",
    "items": "array",
    "prefixItems": "array",
}
_TIGHTER = {
    f"{bound}{measure}": pick
    for bound, pick in (("min", max), ("max", min))
    for measure in ("imum", "Length", "Items", "Properties")
}


def types_of(schema: Any) -> list[str]:
    declared = schema.get("type", []) if isinstance(schema, dict) else []
    return list(declared) if isinstance(declared, list) else [declared]


def typed(types: list[str]) -> Schema:
    """A schema that says no more than that."""
    return {"type": types if len(types) > 1 else types[0]} if types else {}


def branches_of(schema: Schema) -> list[Any]:
    return [*schema.get("anyOf", ()), *schema.get("oneOf", ())]


def allowed_types(schema: Any) -> list[str]:
    """The types of the schema, or of its branches; none where it allows all."""
    if not isinstance(schema, dict) or "type" in schema:
        return types_of(schema)
    of_branches = [allowed_types(branch) for branch in branches_of(schema)]
    return [name for types in of_branches for name in types] if all(of_branches) else []


def allows_null(schema: Any) -> bool:
    if not isinstance(schema, dict):
        return schema is True
    if "enum" in schema and None not in schema["enum"]:
        return False
    if "type" in schema:
        return "null" in types_of(schema)
    return not branches_of(schema) or any(map(allows_null, branches_of(schema)))


def nullable(schema: Schema) -> Schema:
    widened = dict(schema)
    if "const" in widened:
        widened["enum"] = [widened.pop("const")]
    if "type" in widened and "null" not in types_of(widened):
        widened["type"] = [*types_of(widened), "null"]
    if isinstance(widened.get("enum"), list) and None not in widened["enum"]:
        widened["enum"] = [*widened["enum"], None]
    for keyword in ("anyOf", "oneOf"):
        if isinstance(widened.get(keyword), list) and {"type": "null"} not in widened[keyword]:
            widened[keyword] = [*widened[keyword], {"type": "null"}]
    return widened


def with_sentence(schema: Schema, sentence: str) -> Schema:
    return schema | {"description": f"{schema.get('description', '')} {sentence}".lstrip()}


def with_inferred_type(schema: Schema) -> Schema:
    """Providers want a type, which authors leave out where other keywords imply it."""
    if "type" in schema:
        return schema
    choices = [schema["const"]] if "const" in schema else schema.get("enum")
    if isinstance(choices, list) and choices:
        types = list(dict.fromkeys(map(json_type, choices)))
    else:
        types = [hint for keyword, hint in _TYPE_HINTS.items() if keyword in schema][:1]
    return typed(types) | schema


def flatten(schema: Any, resolve: Resolve, enclosing: tuple[int, ...] = ()) -> Schema:
    """One level of a schema, with its $ref followed and its allOf merged in."""
    if not isinstance(schema, dict) or id(schema) in enclosing:
        return {}
    if len(enclosing) > MAX_DEPTH // 2:
        raise DefinitionError("has too long a chain of $ref or allOf")
    parts = [resolve(schema)] if "$ref" in schema else []
    parts += schema["allOf"] if isinstance(schema.get("allOf"), list) else []
    if not parts:
        return schema
    merged: Schema = {}
    for part in {id(part): part for part in parts}.values():
        merged = merge(merged, flatten(part, resolve, (*enclosing, id(schema))))
    return merge(merged, {key: schema[key] for key in schema if key not in ("$ref", "allOf")})


def merge(base: Schema, more: Schema) -> Schema:
    merged = base | more
    for key in base.keys() & more.keys():
        old, new = base[key], more[key]
        if key == "properties" and isinstance(old, dict) and isinstance(new, dict):
            both = {
                name: {"allOf": [old[name], new[name]]}
                for name in new
                if old.get(name, new[name]) is not new[name]
            }
            merged[key] = old | new | both
        elif key == "items" and old is not new:
            merged[key] = {"allOf": [old, new]}
        elif key == "required" and isinstance(old, list):
            merged[key] = (
                old + [name for name in new if name not in old] if isinstance(new, list) else old
            )
        elif key == "enum" and isinstance(old, list) and isinstance(new, list):
            merged[key] = [choice for choice in new if choice in old] or new
        elif key in _TIGHTER and isinstance(old, int | float) and isinstance(new, int | float):
            merged[key] = _TIGHTER[key](old, new)
    return merged


def follow_pointer(document: Any, pointer: str) -> Any:
    """What a JSON Pointer such as `/a/b~1c` names. Raises LookupError."""
    if pointer and not pointer.startswith("/"):
        raise LookupError(pointer)
    for step in unquote(pointer).split("/")[1:]:
        key = step.replace("~1", "/").replace("~0", "~")
        if isinstance(document, list) and key.isdecimal():
            document = document[int(key)]
        elif isinstance(document, Mapping):
            document = document[key]
        else:
            raise LookupError(pointer)
    return document


def inlined(root: Schema) -> Schema:
    """The schema written out in full. Where it holds itself, it is left open."""
    if isinstance(root.get("type"), str) and root["type"] != "array" and root.keys() <= _SIMPLE:
        return root
    followed = 0

    def resolve(node: Schema) -> Any:
        nonlocal followed
        followed += 1
        if followed > _MAX_INLINED:
            raise DefinitionError("is too large once its $ref are written out")
        document, _, pointer = str(node["$ref"]).partition("#")
        if not document:
            with suppress(LookupError):
                return follow_pointer(root, pointer)
        raise DefinitionError(f"$ref {node['$ref']!r} is not inside this parameter")

    def convert(node: Any, enclosing: tuple[int, ...]) -> Any:
        if not isinstance(node, dict):
            return node
        schema = with_inferred_type(flatten(node, resolve))
        schema = {key: schema[key] for key in schema if key not in _LEFT_OUT}
        identity = id(resolve(node)) if "$ref" in node else id(node)
        if identity in enclosing or len(enclosing) > MAX_DEPTH // 4:
            schema = {key: schema[key] for key in ("type", "description") if key in schema}
        _map_subschemas(schema, lambda child: convert(child, (*enclosing, identity)))
        if "array" in types_of(schema):
            schema.setdefault("items", {})
        return nullable(schema) if schema.pop("nullable", False) is True else schema

    return dict(convert(root, ()))


# LangChain strips titles, so they go here for both frameworks to show the same.
_LEFT_OUT = frozenset({"$defs", "definitions", "$schema", "$id", "title"})


def _map_subschemas(schema: Schema, change: Callable[[Any], Any]) -> None:
    for keyword, value in schema.items():
        if keyword in _SUBSCHEMAS:
            schema[keyword] = change(value)
        elif keyword in _SUBSCHEMA_LISTS and isinstance(value, list):
            schema[keyword] = [change(child) for child in value]
        elif keyword in _SUBSCHEMA_MAPS and isinstance(value, dict):
            schema[keyword] = {name: change(child) for name, child in value.items()}
