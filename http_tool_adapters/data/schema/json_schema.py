"""JSON Schema as our tools hold it: no $ref, no allOf, items on every array."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import reduce
from typing import Any

from http_tool_adapters.data.schema.fragments import Fragments
from http_tool_adapters.data.values import MAX_DEPTH, json_type
from http_tool_adapters.errors import DefinitionError

Schema = dict[str, Any]
Resolve = Callable[[Schema], Any]

_MAX_INLINED = 50_000
_MAX_CHAIN = 1000
_SUBSCHEMAS = (
    "items", "additionalProperties", "not", "if", "then", "else", "contains", "propertyNames",
)  # fmt: skip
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


def schema_of_type(types: list[str]) -> Schema:
    """Makes a schema that has only this type."""
    return {"type": types if len(types) > 1 else types[0]} if types else {}


def branches_of(schema: Schema) -> list[Any]:
    return [*schema.get("anyOf", ()), *schema.get("oneOf", ())]


def allowed_types(schema: Any) -> list[str]:
    """Lists the types of the schema or its branches. An empty result allows all."""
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


def add_sentence(schema: Schema, sentence: str) -> Schema:
    return schema | {"description": f"{schema.get('description', '')} {sentence}".lstrip()}


def infer_type(schema: Schema) -> Schema:
    """Adds the type that other keywords imply, since providers want one."""
    if "type" in schema:
        return schema
    choices = [schema["const"]] if "const" in schema else schema.get("enum")
    if isinstance(choices, list) and choices:
        types = list(dict.fromkeys(map(json_type, choices)))
    else:
        types = [hint for keyword, hint in _TYPE_HINTS.items() if keyword in schema][:1]
    return schema_of_type(types) | schema


def flatten(schema: Any, resolve: Resolve) -> Schema:
    """Resolves one level of a schema: follows its $ref and merges its allOf."""
    if not isinstance(schema, dict):
        return {}
    if "$ref" not in schema and not isinstance(schema.get("allOf"), list):
        return schema
    merged = merge(*list_ancestors(schema, resolve))
    return {key: merged[key] for key in merged if key not in ("$ref", "allOf")}


def list_ancestors(schema: Schema, resolve: Resolve) -> Iterator[Schema]:
    """Lists all that a schema extends, each once, and then the schema itself."""

    def parents(child: Schema) -> Iterator[Any]:
        if "$ref" in child:
            yield resolve(child)
        if isinstance(child.get("allOf"), list):
            yield from child["allOf"]

    seen, chain = {id(schema): schema}, [(schema, parents(schema))]
    while chain:
        for parent in chain[-1][1]:
            if isinstance(parent, dict) and id(parent) not in seen:
                seen[id(parent)] = parent
                chain.append((parent, parents(parent)))
                break
        else:
            yield chain.pop()[0]
        if len(chain) > _MAX_CHAIN:
            raise DefinitionError("has too long a chain of $ref or allOf")


def merge(*schemas: Schema) -> Schema:
    """Makes one schema that asks what all of these do. In a conflict the last one wins."""
    return {
        key: values[0] if len(values) == 1 else _combine(key, values)
        for key, values in _group_by_key(schemas).items()
    }


def _group_by_key(mappings: Iterable[Mapping[str, Any]]) -> dict[str, list[Any]]:
    grouped: dict[str, list[Any]] = {}
    for mapping in mappings:
        for key, value in mapping.items():
            grouped.setdefault(key, []).append(value)
    return grouped


def _combine(key: str, values: list[Any]) -> Any:
    lists = [value for value in values if isinstance(value, list)]
    if key == "properties" and (maps := [value for value in values if isinstance(value, dict)]):
        return {name: _join_parts(parts) for name, parts in _group_by_key(maps).items()}
    if key == "items":
        return _join_parts(values)
    if key == "required" and lists:
        return list({repr(name): name for names in lists for name in names}.values())
    if key == "enum" and lists:
        return reduce(_intersect_choices, lists)
    if key in _TIGHTER and all(isinstance(value, int | float) for value in values):
        return _TIGHTER[key](values)
    return values[-1]


def _join_parts(parts: list[Any]) -> Any:
    distinct = list({id(part): part for part in parts}.values())
    return {"allOf": distinct} if distinct[1:] else distinct[0]


def _intersect_choices(old: list[Any], new: list[Any]) -> list[Any]:
    def hashable(choice: Any) -> Any:
        return choice if isinstance(choice, str | int | float) else (repr(choice),)

    known = set(map(hashable, old))
    return [choice for choice in new if hashable(choice) in known] or new


def inline_references(root: Schema) -> Schema:
    """Writes a schema out in full, and leaves it open where it holds itself."""
    if isinstance(root.get("type"), str) and root["type"] != "array" and root.keys() <= _SIMPLE:
        return root
    followed, fragments = 0, Fragments(root)

    def resolve(node: Schema) -> Any:
        nonlocal followed
        followed += 1
        if followed > _MAX_INLINED:
            raise DefinitionError("is too large once its $ref are written out")
        document, _, fragment = str(node["$ref"]).partition("#")
        if not document:
            with suppress(LookupError):
                return fragments.find(fragment)
        raise DefinitionError(f"$ref {node['$ref']!r} is not inside this parameter")

    def convert(node: Any, enclosing: tuple[int, ...]) -> Any:
        if not isinstance(node, dict):
            return node
        schema = infer_type(flatten(node, resolve))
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
_LEFT_OUT = frozenset({"$defs", "definitions", "$schema", "$id", "$anchor", "title"})


def _map_subschemas(schema: Schema, change: Callable[[Any], Any]) -> None:
    for keyword, value in schema.items():
        if keyword in _SUBSCHEMAS:
            schema[keyword] = change(value)
        elif keyword in _SUBSCHEMA_LISTS and isinstance(value, list):
            schema[keyword] = [change(child) for child in value]
        elif keyword in _SUBSCHEMA_MAPS and isinstance(value, dict):
            schema[keyword] = {name: change(child) for name, child in value.items()}
