"""Writes types and fields in few characters: no prose, nothing deprecated, no paging arguments."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import graphql
from graphql import GraphQLField, GraphQLNamedType, GraphQLSchema

from http_tool_adapters.data import conventions
from http_tool_adapters.data.names import words
from http_tool_adapters.data.values import clip
from http_tool_adapters.definition.graphql.default_selection import name_object, naming_fields
from http_tool_adapters.definition.graphql.schema import (
    default_of,
    drop_deprecated,
    enclose,
    fields_of,
    is_connection,
    is_leaf,
    named_type,
    parenthesize,
    possible_types,
    required_arguments,
    row_type,
)

_PAGING = ("first", "after", "last", "before")
_SORTING = re.compile("^(order|sort)")
_MAX_CHOICES = 8
_MAX_ARGUMENTS, _MAX_FIELDS, _MAX_PROSE = 160, 150, 200
_MAX_MEMBERS = 12


class Step(NamedTuple):
    """One field on a way down."""

    between: tuple[str, ...]  # what encloses it in its parent, such as `nodes`
    name: str
    field: GraphQLField


def describe(schema: GraphQLSchema, name: str) -> str | None:
    """A type as SDL. `Type.field` gives one field, with its prose and its arguments' types."""
    type_name, _, field_name = name.strip("[]! ").partition(".")
    named = schema.get_type(type_name)
    if named is None or (field_name and field_name not in fields_of(named)):
        return None
    if not field_name:
        return _type_text(schema, named)
    field = fields_of(named)[field_name]
    used = dict.fromkeys(map(named_type, [*getattr(field, "args", {}).values(), field]))
    inputs = graphql.GraphQLInputObjectType | graphql.GraphQLEnumType
    spelled = [_type_text(schema, each) for each in used if isinstance(each, inputs)]
    return "\n".join([f"{_field_text(field_name, field)} # {_prose(field)}".rstrip("# "), *spelled])


def _type_text(schema: GraphQLSchema, named: Any) -> str:
    members = [member.name for member in possible_types(schema, named)]
    if graphql.is_enum_type(named):
        return f"enum {named.name} {{ {' '.join(drop_deprecated(named.values))} }}"
    if graphql.is_union_type(named):
        return f"union {named.name} = {' | '.join(members)}"
    if graphql.is_scalar_type(named):
        return f"scalar {named.name} # {_prose(named)}".rstrip("# ")
    fields = fields_of(named)
    listed = ", ".join(_field_text(name, fields[name]) for name in drop_deprecated(fields))
    is_input, is_interface = graphql.is_input_object_type(named), graphql.is_interface_type(named)
    word = "input" if is_input else "interface" if is_interface else "type"
    text = f"{word} {named.name} {{ {listed} }}"
    if members:
        return f"{text} # implemented by {clip(' '.join(members), 4 * _MAX_PROSE)}"
    if any(is_connection(named_type(field)) for field in fields.values()):
        return f"{text} # a connection also takes first, after, last and before"
    return text


def _field_text(name: str, field: Any) -> str:
    arguments = [_field_text(each, field.args[each]) for each in own_arguments(field)]
    default = default_of(field)
    # Whether an answer's field may be null does not change how it is selected.
    kind = str(field.type).replace("!", "") if isinstance(field, GraphQLField) else field.type
    ending = f" = {default}" if default and default != "null" and len(default) < 20 else ""
    return f"{name}{parenthesize(arguments)}: {kind}{ending}"


def own_arguments(field: Any) -> list[str]:
    skipped = _PAGING if is_connection(named_type(field)) else ()
    return [name for name in drop_deprecated(getattr(field, "args", {})) if name not in skipped]


def _prose(described: Any) -> str:
    return clip(" ".join(re.split(r"\n\n", described.description or "")[0].split()), _MAX_PROSE)


def write_usage(schema: GraphQLSchema, steps: Sequence[Step], in_detail: bool) -> str:
    """The selection that leads to the last field; in detail, with its arguments and some fields."""
    *above, (between, name, field) = steps
    if in_detail:
        head, inner = (
            name + parenthesize(_detail_arguments(field)),
            _sample(schema, named_type(field)),
        )
    else:
        way, row = row_type(named_type(field))
        head, inner = _head(name, field), enclose(way, row.name)
    text = enclose(between, head if is_leaf(field) else enclose([head], inner))
    for between, name, field in reversed(above):
        text = enclose((*between, _head(name, field)), text)
    return text


def write_root_usage(schema: GraphQLSchema, field: GraphQLField, in_detail: bool) -> str:
    has_fields = fields_of(row_type(named_type(field))[1])
    return _sample(schema, named_type(field)) if in_detail and has_fields else ""


def _head(name: str, field: GraphQLField) -> str:
    """A field with the arguments that pick what it gives."""
    few = own_arguments(field) if len(field.args) <= 2 else []
    shown = required_arguments(field) or few
    return name + parenthesize(f"{each}: {field.args[each].type}" for each in shown)


def _detail_arguments(field: GraphQLField) -> list[str]:
    """The values of enums cannot be guessed, so they are written out while there is room."""
    needed, arguments = required_arguments(field), field.args
    texts = {name: _input_text(arguments[name], 1) for name in own_arguments(field)}
    room = _MAX_ARGUMENTS
    # The order of rows is asked for more often than any one filter.
    for name in sorted(texts, key=lambda name: (not _SORTING.search(name), len(texts[name]))):
        room -= len(texts[name])
        if room < 0 and name not in needed:
            texts[name] = str(arguments[name].type)
    size = ["first: Int"] if is_connection(named_type(field)) else []
    return [*size, *(f"{name}: {text}" for name, text in texts.items())]


def _input_text(argument: Any, depth: int) -> str:
    """An argument's type, with an enum's values and an input object's members written out."""
    named: Any = named_type(argument)
    if (
        graphql.is_enum_type(named)
        and len(choices := drop_deprecated(named.values)) <= _MAX_CHOICES
    ):
        return str(argument.type).replace("!", "").replace(named.name, "|".join(choices))
    if depth and (fields := fields_of(named)):
        members = ", ".join(
            f"{n}: {_input_text(fields[n], depth - 1)}" for n in drop_deprecated(fields)
        )
        return str(argument.type).replace("!", "").replace(named.name, f"{{{members}}}")
    return str(argument.type).replace("!]", "]")


def outline_result(schema: GraphQLSchema, field: GraphQLField) -> str:
    """A root field's type. That of a connection shows the way to its rows."""
    named = named_type(field)
    between, row = row_type(named)
    members = [member.name for member in possible_types(schema, row)]
    if graphql.is_union_type(row) and len(members) <= _MAX_MEMBERS:
        return enclose(between, f"... on {'|'.join(members)}")
    if between:
        return enclose(between, row.name)
    if not is_leaf(field) and not naming_fields(named) and len(fields_of(named)) <= _MAX_CHOICES:
        fields = fields_of(named)
        shown = (
            n if is_leaf(fields[n]) else f"{n}: {named_type(fields[n])}"
            for n in drop_deprecated(fields)
        )
        return f"{{ {', '.join(shown)} }}" if fields else named.name
    return str(field.type).replace("!", "")


def _sample(schema: GraphQLSchema, named: GraphQLNamedType) -> str:
    """The fields that are the likeliest to be wanted, and the type that has the others."""
    between, row = row_type(named)
    fields = fields_of(row)
    if not fields:
        members = "|".join(member.name for member in possible_types(schema, row))
        return enclose(between, f"... on {clip(members, _MAX_FIELDS)}" if members else row.name)
    free = [
        name
        for name in drop_deprecated(fields)
        if not is_connection(named_type(fields[name])) and not required_arguments(fields[name])
    ]
    # A short name is a plain fact; a long one, a special case.
    free.sort(key=lambda name: len(words(name)) - conventions.interest(name) / 2)
    shown: list[str] = []
    for name in dict.fromkeys([*naming_fields(row), *free]):
        text = name if is_leaf(fields[name]) else _sample_object(name, named_type(fields[name]))
        if text and len(" ".join([*shown, text])) <= _MAX_FIELDS:
            shown.append(text)
    text = " ".join([*shown, f"…{row.name}"] if len(shown) < len(fields) else shown)
    counts = [name for name in fields_of(named) if between and words(name)[-1:] == ["count"]]
    return " ".join([*counts[:1], enclose(between, text)])


def _sample_object(name: str, named: GraphQLNamedType) -> str:
    """Selects an object's label, or all of a small one that has none, such as a price."""
    labels = [each for each in naming_fields(named) if not conventions.is_state(each)]
    inner = " ".join(labels[-1:] or name_object(named, 0))
    return inner and enclose([name], inner)
