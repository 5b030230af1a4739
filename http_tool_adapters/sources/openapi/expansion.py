"""Writes out the schemas of one tool within a number of characters.

Every argument starts as a stub: its type, its choices if they are few, and a little prose. Stubs
are then expanded breadth first while room remains, so what is lost is always the deepest detail.
A stub accepts whatever its full schema would, so a deep value is still sent whole.
"""

import json
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from http_tool_adapters.data.schema.json_schema import Schema, nullable, schema_of_type, types_of
from http_tool_adapters.data.values import clip, dump
from http_tool_adapters.definition.schema.file_arguments import find_encoded_members, is_base64
from http_tool_adapters.sources.merging import Tool
from http_tool_adapters.sources.openapi.schema_graph import SchemaGraph, SchemaNode

MAX_TOOL_SIZE = 20_000
# The room for schemas. Spacing, escapes and the strict form add to it, hence the smaller tries.
ROOMS = (16_000, 12_000, 8_000, 4_000, 0)
_SURELY_FITS = 2_000
_FEW_ARGUMENTS = 50
_MAX_DEPTH = 10
_MAX_STUB_CHOICES = 300
_PROSE_BY_DEPTH = (500, 160, 100, *[60] * (_MAX_DEPTH - 2))
_ANY_VALUE: list[Schema] = [
    *({"type": name} for name in ("string", "number", "boolean", "object")),
    {"type": "array", "items": {}},
]


class Wanted(NamedTuple):
    """An argument whose schema is to be written."""

    node: SchemaNode
    description: str  # the parameter's own, which wins over its schema's
    in_json: bool


class _Stub(NamedTuple):
    """A schema that has no detail yet."""

    schema: Schema
    node: SchemaNode
    in_json: bool
    enclosing: tuple[int, ...]


def build_to_fit(attempt: Callable[..., tuple[Tool, int]]) -> Tool:
    """Builds the fullest tool that providers take. `attempt` gives one, and the room it used."""
    for room in ROOMS:
        tool, used = attempt(room)
        if used < _SURELY_FITS or _measure(tool) < MAX_TOOL_SIZE:
            return tool
    # If even the bare names and types do not fit, they all stay, as any may be needed.
    return attempt(0, max_arguments=_FEW_ARGUMENTS)[0]


def _measure(tool: Tool) -> int:
    return len(json.dumps(tool._definition.signature.schema()) + tool._definition.description)


def expand(
    graph: SchemaGraph, wanted: dict[str, Wanted], room: int
) -> tuple[dict[str, Schema], int]:
    """Writes the schema of each argument, and tells about how many characters they take."""
    return _Expansion(graph, room, len(wanted)).run(wanted)


class _Expansion:
    """The writing of one tool's schemas."""

    def __init__(self, graph: SchemaGraph, room: int, arguments: int) -> None:
        self.graph, self.room = graph, room
        most_prose = room // 2 // max(arguments, 1)
        self.prose_by_depth = [min(limit, most_prose) for limit in _PROSE_BY_DEPTH]

    def run(self, wanted: dict[str, Wanted]) -> tuple[dict[str, Schema], int]:
        roots = {
            key: self._make_stub(node, in_json, (), description)
            for key, (node, description, in_json) in wanted.items()
        }
        schemas = {key: stub.schema for key, stub in roots.items()}
        used, pending, stubs = len(dump(schemas)), deque(roots.values()), [*roots.values()]
        while pending:
            stub = pending.popleft()
            detail, children = self._write_detail(stub)
            if detail and used + (size := len(dump(detail))) <= self.room:
                used += size
                stub.schema.update(detail)
                if "anyOf" in detail and not stub.node.types:
                    stub.schema.pop("type", None)
                    stub.schema.pop("items", None)
                pending += children
                stubs += children
        for stub in roots.values():
            if not stub.schema.keys() & {"type", "anyOf"}:
                # Said outright, because an argument with no type is taken for a string.
                stub.schema["anyOf"] = _ANY_VALUE + ([{"type": "null"}] if stub.in_json else [])
        for members in (schemas, *(stub.schema.get("properties", {}) for stub in stubs)):
            for chooser, holder in find_encoded_members(members):
                _allow_base64(members[holder], chooser)
        for stub in stubs:
            if stub.in_json and stub.node.is_nullable:
                stub.schema.update(nullable(stub.schema))
        return schemas, used

    def _make_stub(
        self, node: SchemaNode, in_json: bool, enclosing: tuple[int, ...], description: str = ""
    ) -> _Stub:
        schema: Schema = {
            key: node.keywords[key] for key in ("type", "format") if key in node.keywords
        }
        if node.branches and not node.types:
            schema |= schema_of_type(self._list_branch_types(node))
        if "array" in types_of(schema):
            schema["items"] = {}
        # A model cannot guess an argument's choices, so they come before any prose or depth.
        choices = node.keywords.get("enum")
        if choices and not enclosing and len(dump(choices)) <= _MAX_STUB_CHOICES:
            schema["enum"] = choices
        limit = self.prose_by_depth[len(enclosing)]
        text = f"{clip(description or node.description, limit)} {node.remarks}".strip()
        if text and limit >= 20:
            schema["description"] = text
        return _Stub(schema, node, in_json, enclosing)

    def _list_branch_types(self, node: SchemaNode) -> list[str]:
        of_branches = [self.graph.of(branch).types for branch in node.branches]
        names = dict.fromkeys(name for types in of_branches for name in types)
        return list(names) if all(of_branches) else []

    def _write_detail(self, stub: _Stub) -> tuple[Schema, list[_Stub]]:
        node = stub.node
        detail = {key: value for key, value in node.keywords.items() if key not in stub.schema}
        children: list[_Stub] = []
        if node.identity in stub.enclosing or len(stub.enclosing) >= _MAX_DEPTH:
            return detail, children

        def child(inner: SchemaNode) -> Schema:
            children.append(self._make_stub(inner, stub.in_json, (*stub.enclosing, node.identity)))
            return children[-1].schema

        if members := self.graph.members(node):
            detail["properties"] = {name: child(member) for name, member in members.items()}
            if required := [name for name in members if name in node.required]:
                detail["required"] = required
        if node.more_members:
            detail["additionalProperties"] = child(self.graph.of(node.more_members))
        if node.items and "array" in node.types:
            detail["items"] = child(self.graph.of(node.items))
        if node.branches:
            # Never oneOf: branches that have lost their detail would all match.
            detail["anyOf"] = [child(self.graph.of(branch)) for branch in node.branches]
        return detail, children


def _allow_base64(schema: Schema, chooser: str) -> None:
    """Says that the member may hold Base64, which is what lets it take a file."""
    if not is_base64(schema) and "string" in types_of(schema):
        said = f"{schema.get('description', '').rstrip('. ')}. Base64 if {chooser} says so."
        schema["description"] = said.lstrip(". ")
