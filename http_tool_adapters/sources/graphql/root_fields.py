"""Lists the fields of a schema's root types as operations."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import graphql
from graphql import GraphQLField

from http_tool_adapters.data.values import clip
from http_tool_adapters.definition.graphql.default_selection import groups_mutations
from http_tool_adapters.definition.graphql.operation import SELECTION
from http_tool_adapters.definition.graphql.schema import (
    Schema,
    drop_deprecated,
    enclose,
    fields_of,
    is_connection,
    is_leaf,
    is_list,
    named_type,
    possible_types,
    row_type,
)
from http_tool_adapters.sources.graphql.variables import InputTypes, Variable
from http_tool_adapters.sources.importing import Build, Operation, skip
from http_tool_adapters.sources.merging import Tool
from http_tool_adapters.sources.openapi.expansion import build_to_fit
from http_tool_adapters.sources.prose import prose

SUBSCRIPTION = "is a subscription, which needs a connection that stays open"
_BY_DEFAULT = "By default, the plain ones"
_MAX_DESCRIPTION, _MAX_LISTED = 1000, 600


class RootFields:
    """Makes the tools of one schema. `common` are options that each of them has."""

    def __init__(
        self,
        schema: Schema,
        common: Mapping[str, Any],
        limits: Mapping[str, Any],
        reserved: Sequence[str],
    ) -> None:
        self._schema, self._common, self._limits = schema, common, limits
        self._inputs, self._reserved = InputTypes(schema.types), [*reserved, SELECTION]

    def operations(self) -> Iterator[Operation]:
        for kind in ("query", "mutation", "subscription"):
            for name, field in self._schema.root_fields(kind).items():
                is_tool = kind != "subscription"
                make = partial(self._make, kind, name, field) if is_tool else skip(SUBSCRIPTION)
                yield Operation(name, "POST", "", kind == "query", make, [kind])

    def _make(self, kind: str, name: str, field: GraphQLField, build: Build) -> Tool:
        holder, variables = _variables(field, kind == "query")
        own = {
            "description": _description(kind, name, field, holder),
            "graphql": {kind: name, "schema": self._schema, **self._limits},
        }
        selection = {} if is_leaf(field) else {SELECTION: self._selection(kind, field)}

        def attempt(room: int) -> tuple[Tool, int]:
            options, used = self._inputs.options(variables, self._reserved, room)
            options["parameters"] |= selection
            if holder:
                options["body"] = {holder: options["body"]}
                is_needed = graphql.is_required_argument(field.args[holder])
                options["required"] = options["required"] if is_needed else []
            return build({**self._common, **own, **options}), used

        return build_to_fit(attempt)

    def _selection(self, kind: str, field: GraphQLField) -> dict[str, Any]:
        """The `selection` argument. It names fields, which a model may not learn otherwise."""
        between, row = row_type(named_type(field))
        fields = drop_deprecated(fields_of(row))
        names = [name if is_leaf(each) else f"{name}{{}}" for name, each in fields.items()]
        if members := possible_types(self._schema.types, row):
            names.append(f"... on {'|'.join(member.name for member in members)} {{}}")
        listed = enclose(between, clip(" ".join(names), _MAX_LISTED))
        is_group = kind == "mutation" and groups_mutations(named_type(field), bool(field.args))
        default = "Each is a mutation, and by default none runs" if is_group else _BY_DEFAULT
        description = (
            "The GraphQL fields to get, as in: id items(first: 5) { nodes { id } }. "
            f"{default}. {named_type(field).name} has: {listed}"
        )
        return {"type": "string", "description": description, "unused": True}


def _variables(field: GraphQLField, is_query: bool) -> tuple[str | None, list[Variable]]:
    """The field's arguments; or the name of its lone input object, and that object's members."""
    if len(field.args) == 1:
        [(name, argument)] = field.args.items()
        if not is_list(argument) and (members := fields_of(named_type(argument))):
            return name, [Variable.of(*member) for member in members.items()]
    variables = []
    for variable in (Variable.of(*argument) for argument in field.args.items()):
        if variable.name == "first" and is_connection(named_type(field)):  # we give one
            variable = variable._replace(default=variable.default or "null")
        # In a query, null means the same as nothing, unless it replaces a default.
        has_default = variable.default not in (None, "null")
        variables.append(variable._replace(takes_null=has_default or not is_query))
    return None, variables


def _description(kind: str, name: str, field: GraphQLField, holder: str | None) -> str:
    text = prose(field.description) or f"The {kind} {name}, which gives {named_type(field).name}."
    if field.deprecation_reason is not None:
        text = f"Deprecated: {text} {prose(field.deprecation_reason)}"
    if holder and holder != "input":  # flattened, a `where` would look like values to write
        about = prose(field.args[holder].description)
        text += f"\n\nIts arguments make up `{holder}`" + (f": {about}" if about else ".")
    return clip(text.strip(), _MAX_DESCRIPTION)
