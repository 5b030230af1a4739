"""A spec's schemas as a graph of nodes, each read once however often it is referred to."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from http_tool_adapters.data.schema.json_schema import (
    Resolve,
    Schema,
    flatten,
    list_ancestors,
    merge,
    schema_of_type,
    types_of,
)
from http_tool_adapters.data.values import dump
from http_tool_adapters.sources.openapi.keywords import (
    ENCODED_FORMATS,
    keep_sound_keywords,
    write_remarks,
)
from http_tool_adapters.sources.prose import prose

_MAX_UNWRAPPED = 4
_CONDITIONAL = frozenset({"then", "else", "dependentSchemas"})
_SCALARS = frozenset({str, int, float, bool})


@dataclass(slots=True, eq=False)
class SchemaNode:
    """One level of a schema. Its parts stay as in the spec, so a recursive schema is finite."""

    keywords: Schema
    types: list[str]
    description: str
    remarks: str
    is_nullable: bool
    is_read_only: bool
    is_closed: bool
    is_open: bool  # said outright to take members that it does not list
    media: str  # of the raw bytes that it stands for, if it says
    identity: int  # the same for every way to refer to it
    properties: dict[str, Any] = field(default_factory=dict)
    required: dict[str, None] = field(default_factory=dict)  # a set that keeps its order
    default: Any = None
    items: Any = None
    more_members: Any = None
    branches: list[Any] = field(default_factory=list)

    @property
    def is_file(self) -> bool:
        return self.keywords.get("format") == "binary"

    @property
    def is_encoded(self) -> bool:
        """Whether it is bytes that are written as text."""
        return self.keywords.get("format") in ENCODED_FORMATS


class SchemaGraph:
    """Reads schemas as nodes, and keeps each node for the next time that it is met."""

    def __init__(self, resolve: Resolve) -> None:
        self._resolve = resolve
        # The source is kept so that its id is not reused.
        self._read: dict[int | str, tuple[Any, SchemaNode]] = {}
        self._members: dict[SchemaNode, dict[str, SchemaNode]] = {}

    def of(self, source: Any) -> SchemaNode:
        # Specs repeat their $ref and their simple schemas word for word.
        is_flat = isinstance(source, dict) and _SCALARS.issuperset(map(type, source.values()))
        key = repr(source) if is_flat else id(source)
        if key not in self._read:
            self._read[key] = source, self._read_node(source)
        return self._read[key][1]

    def members(self, node: SchemaNode) -> Mapping[str, SchemaNode]:
        """Gives the members of an object that a request may set."""
        if node not in self._members:
            members = {str(name): self.of(source) for name, source in node.properties.items()}
            self._members[node] = {n: m for n, m in members.items() if not m.is_read_only}
        return self._members[node]

    def _read_node(self, source: Any) -> SchemaNode:
        flat = flatten(source, self._resolve)
        if not _CONDITIONAL.isdisjoint(flat):
            flat = flat | {"properties": self._add_conditional_members(source, flat)}
        schema, branches = self._split_branches(_add_subtypes(flat, source))
        keywords = keep_sound_keywords(schema)
        properties, required = _members(schema), schema.get("required")
        more, items = schema.get("additionalProperties"), schema.get("items")
        # Null is kept apart, since only a JSON body can carry it.
        types = types_of(keywords)
        allows_null = "null" in types
        if allows_null and types[1:]:
            types.remove("null")
            keywords |= schema_of_type(types)
        if "enum" in keywords and (choices := [c for c in keywords.pop("enum") if c is not None]):
            keywords["enum"] = choices
        return SchemaNode(
            keywords=keywords,
            types=types,
            description=prose(schema.get("description")),
            remarks=write_remarks(schema),
            is_nullable=allows_null or True in (schema.get("nullable"), schema.get("x-nullable")),
            is_read_only=schema.get("readOnly") is True,
            is_closed=more is False,
            is_open=more is True or isinstance(more, dict),
            media="" if "contentEncoding" in schema else str(schema.get("contentMediaType", "")),
            identity=id(
                properties or schema.get("oneOf") or schema.get("anyOf") or items or source
            ),
            properties=properties,
            required=dict.fromkeys(map(str, required)) if isinstance(required, list) else {},
            default=schema.get("default"),
            items=items if isinstance(items, dict) and "prefixItems" not in schema else None,
            more_members=more if isinstance(more, dict) and more else None,
            branches=branches,
        )

    def _add_conditional_members(self, source: Schema, flat: Schema) -> dict[str, Any]:
        """Adds to a schema's members those that it has on a condition that the service checks."""
        resolve, pending, seen = self._resolve, [source], set()
        variants: dict[str, list[Any]] = {}
        while pending:
            for part in list_ancestors(pending.pop(), resolve):
                if id(part) in seen:
                    continue
                seen.add(id(part))
                branches = [
                    part.get("then"),
                    part.get("else"),
                    *_members(part, "dependentSchemas").values(),
                ]
                pending += [branch for branch in branches if isinstance(branch, dict)]
                for name in _members(flatten(part.get("if"), resolve)):
                    variants.setdefault(name, [])
                for name, member in _members(part).items():
                    variants.setdefault(name, []).extend([member] if member is not False else [])
        own = _members(flat)
        return own | {name: {"anyOf": variants[name]} for name in variants if name not in own}

    def _split_branches(self, schema: Schema) -> tuple[Schema, list[Any]]:
        """Splits off a schema's real alternatives; many a oneOf only means nullable or enum."""
        for _ in range(_MAX_UNWRAPPED):
            given = schema.get("oneOf") or schema.get("anyOf")
            if not isinstance(given, list):
                break
            own = {key: value for key, value in schema.items() if key not in ("oneOf", "anyOf")}
            flat = [(source, flatten(source, self._resolve)) for source in given]
            real = [pair for pair in flat if pair[1].get("type", "") not in ("null", None)]
            if len(real) < len(flat) or any(branch.get("nullable") is True for _, branch in real):
                own["nullable"] = True
            if len(real) == 1:
                schema = merge(real[0][1], own)
            elif real and all("const" in branch for _, branch in real):
                return _as_enum(own, [branch for _, branch in real]), []
            elif any(branch.keys() & _DESCRIBING for _, branch in real):
                return own | {"oneOf": given}, [source for source, _ in real]
            else:
                return own, []
        return schema, []


def _members(schema: Schema, keyword: str = "properties") -> dict[str, Any]:
    given = schema.get(keyword)
    return given if isinstance(given, dict) else {}


def _add_subtypes(schema: Schema, source: Any) -> Schema:
    """Gives a base its subtypes as branches, and drops them from a subtype that inherits them."""
    if "discriminator" not in schema and "oneOf" not in schema:
        return schema
    if isinstance(schema.get("discriminator"), dict) and not schema.keys() & {"oneOf", "anyOf"}:
        targets = dict.fromkeys((schema["discriminator"].get("mapping") or {}).values())
        schema = schema | {"oneOf": [{"$ref": ref} for ref in targets if "#/" in ref] or None}
    if isinstance(schema.get("oneOf"), list) and {"$ref": source.get("$ref")} in schema["oneOf"]:
        return schema | {"oneOf": None}
    return schema


# Branches with none of these only say which members go together, which the service checks.
_DESCRIBING = frozenset({"type", "properties", "items", "enum", "const", "oneOf", "anyOf"})


def _as_enum(schema: Schema, branches: list[Schema]) -> Schema:
    legend = ", ".join(
        f"{dump(branch['const'])}: {branch['title']}" for branch in branches if "title" in branch
    )
    described = f"{schema.get('description') or ''} {legend}"
    return {"enum": [branch["const"] for branch in branches]} | schema | {"description": described}
