"""Shows a model the part of a schema that it needs: the way down to a field, or one type."""

import weakref
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from graphql import GraphQLField, GraphQLNamedType, GraphQLSchema, is_leaf_type

from http_tool_adapters.definition.graphql import compact_sdl
from http_tool_adapters.definition.graphql.schema import (
    Schema,
    fields_of,
    is_list,
    named_type,
    possible_types,
    required_arguments,
    row_type,
)
from http_tool_adapters.definition.guide import NestedField

_MAX_WAY = 3
# A union or an interface with more members says little about what is found there.
_MAX_MEMBERS = 8


class FieldGuide(NamedTuple):
    """The guide of the tool of one root field."""

    schema: Schema
    kind: str
    name: str
    takes_selection: bool

    def nested_fields(self) -> Sequence[NestedField]:
        if self.kind != "query" or not self.takes_selection:
            return ()
        if self.schema not in _nested:
            _nested[self.schema] = _find_nested(self.schema.types)
        return _nested[self.schema].get(self.name, ())

    def describe_type(self, name: str) -> str | None:
        return compact_sdl.describe(self.schema.types, name)

    def type_names(self) -> Sequence[str]:
        return [name for name in self.schema.types.type_map if not name.startswith("__")]

    def result_type(self) -> str:
        field = self.schema.root_fields(self.kind)[self.name]
        return compact_sdl.outline_result(self.schema.types, field)


_nested: weakref.WeakKeyDictionary[Schema, dict[str, list[NestedField]]] = (
    weakref.WeakKeyDictionary()
)


class _Visit(NamedTuple):
    """A type, and how it is reached from a root field."""

    root: str
    steps: tuple[compact_sdl.Step, ...]
    named: GraphQLNamedType


def _find_nested(schema: GraphQLSchema) -> dict[str, list[NestedField]]:
    """By root field: the fields of its own type, and of each type that it is the nearest to."""
    roots = fields_of(schema.query_type)
    found: dict[str, list[NestedField]] = {name: [] for name in roots}
    pending = deque(_Visit(name, (), named_type(roots[name])) for name in _likeliest(roots))
    seen = {row_type(visit.named)[1] for visit in pending} | {schema.query_type}
    while pending:
        root, steps, named = pending.popleft()
        way = tuple(step.name for step in steps)
        for step in _steps_below(schema, named, seen):
            usage = partial(compact_sdl.write_usage, schema, (*steps, step))
            found[root].append(NestedField((*way, step.name), step.field.description or "", usage))
            inner = named_type(step.field)
            row = row_type(inner)[1]
            if len(way) + 1 < _MAX_WAY and row not in seen and not is_leaf_type(row):
                seen.add(row)
                pending.append(_Visit(root, (*steps, step), inner))
    return found


def _steps_below(
    schema: GraphQLSchema, named: GraphQLNamedType, seen: set[GraphQLNamedType | None]
) -> Iterator[compact_sdl.Step]:
    between, row = row_type(named)
    if row in (schema.query_type, schema.mutation_type):
        return
    own, members = fields_of(row), possible_types(schema, row)
    for name in _likeliest(own):
        yield compact_sdl.Step(between, name, own[name])
    # An interface is described by its own fields; a union, only by those of its members.
    for member in members if len(members) <= _MAX_MEMBERS and not own else ():
        if member not in seen:
            fields = fields_of(member)
            inside = (*between, f"... on {member.name}")
            yield from (compact_sdl.Step(inside, n, fields[n]) for n in _likeliest(fields))


def _likeliest(fields: Mapping[str, GraphQLField]) -> list[str]:
    """The current fields. Of those with one type, the first is the plainest way to it."""

    def rank(name: str) -> tuple[bool, bool, bool]:
        field = fields[name]
        between, row = row_type(named_type(field))
        is_namesake = name.lower().removesuffix("s") == row.name.lower()
        return not is_namesake, bool(between) or is_list(field), not required_arguments(field)

    return sorted((name for name in fields if fields[name].deprecation_reason is None), key=rank)
