"""Shows a model the part of a schema that it needs: the way down to a field, or one type."""

import weakref
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from graphql import GraphQLField, GraphQLNamedType, GraphQLSchema, is_leaf_type, is_object_type

from http_tool_adapters.definition.graphql import compact_sdl
from http_tool_adapters.definition.graphql.schema import (
    Schema,
    drop_deprecated,
    fields_of,
    is_list,
    named_type,
    possible_types,
    required_arguments,
    row_type,
)
from http_tool_adapters.definition.guide import NestedField

_MAX_WAY, _MAX_CHOICES = 3, 20
# A union or an interface with more members says little about what is found there.
_MAX_MEMBERS = 5


class FieldGuide(NamedTuple):
    """The guide of the tool of one root field."""

    schema: Schema
    kind: str
    name: str
    takes_selection: bool

    def nested_fields(self) -> Sequence[NestedField]:
        field = self.schema.root_fields(self.kind)[self.name]
        own = NestedField((), field.description or "", "", "", _argument_words(field), lambda _: "")
        if self.kind != "query" or not self.takes_selection:
            return [own]
        if self.schema not in _nested:
            _nested[self.schema] = _find_nested(self.schema.types)
        usage = partial(compact_sdl.write_root_usage, self.schema.types, field)
        return [own._replace(usage=usage), *_nested[self.schema][self.name]]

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
    members: list[GraphQLNamedType]  # of a union or an interface: those that are first met here


def _find_nested(schema: GraphQLSchema) -> dict[str, list[NestedField]]:
    """By root field: the fields of its own type, and of each type that it is the nearest to."""
    roots = fields_of(schema.query_type)
    found: dict[str, list[NestedField]] = {name: [] for name in roots}
    ends = {schema.query_type, schema.mutation_type}
    seen = {row_type(named_type(field))[1] for field in roots.values()} | ends

    def visit(root: str, steps: tuple[compact_sdl.Step, ...], named: GraphQLNamedType) -> _Visit:
        members = possible_types(schema, row := row_type(named)[1])
        new = [each for each in members if each not in seen and len(members) <= _MAX_MEMBERS]
        seen.update([row, *new] if steps else ())  # a search finds types, but is no way to them
        return _Visit(root, steps, named, new)

    starts = ((name, named_type(roots[name])) for name in _likeliest(roots))
    pending = deque(visit(name, (), named) for name, named in starts if named not in ends)
    while pending:
        root, steps, named, members = pending.popleft()
        for holder, step in _steps_below(named, members):
            inner, down = named_type(step.field), (*steps, step)
            row = row_type(inner)[1]
            gives = "" if is_leaf_type(row) else row.name
            found[root].append(
                NestedField(
                    way=tuple(each.name for each in down),
                    description=step.field.description or "",
                    holder=holder.name,
                    type_name=gives,
                    arguments=_argument_words(step.field),
                    usage=partial(compact_sdl.write_usage, schema, down),
                )
            )
            if gives and len(down) < _MAX_WAY and row not in seen:
                pending.append(visit(root, down, inner))
    return found


def _steps_below(
    named: GraphQLNamedType, members: list[GraphQLNamedType]
) -> Iterator[tuple[GraphQLNamedType, compact_sdl.Step]]:
    """The fields of a type's rows, each after the type that has it."""
    between, row = row_type(named)
    own = fields_of(row)
    for name in _likeliest(own):
        yield row, compact_sdl.Step(between, name, own[name])
    for member in members:
        fields, inside = fields_of(member), (*between, f"... on {member.name}")
        for name in (name for name in _likeliest(fields) if name not in own):
            yield member, compact_sdl.Step(inside, name, fields[name])


def _argument_words(field: GraphQLField) -> list[str]:
    """The names of its arguments, and the choices that they or their members offer."""
    names = compact_sdl.own_arguments(field) if field.args else []
    given = [field.args[name] for name in names]
    given += [member for each in given for member in fields_of(named_type(each)).values()]
    choices = (choice for each in given for choice in getattr(named_type(each), "values", ()))
    return [*names, *islice(choices, _MAX_CHOICES)]


def _likeliest(fields: Mapping[str, GraphQLField]) -> list[str]:
    """The current fields. Of those with one type, the first is the plainest way to it."""

    def rank(name: str) -> tuple[bool, ...]:
        field = fields[name]
        between, row = row_type(named_type(field))
        is_namesake = name.lower().removesuffix("s") == row.name.lower() and is_object_type(row)
        return not is_namesake, bool(between) or is_list(field), not required_arguments(field)

    return sorted(drop_deprecated(fields), key=rank)
