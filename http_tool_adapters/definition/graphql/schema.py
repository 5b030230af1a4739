"""A GraphQL schema, built once however many tools share it."""

import weakref
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import graphql
from graphql import GraphQLError, GraphQLField, GraphQLNamedType, GraphQLSchema
from graphql.language import (
    DocumentNode,
    ExecutableDefinitionNode,
    ObjectTypeDefinitionNode,
    ObjectTypeExtensionNode,
)

from http_tool_adapters.data.values import clip
from http_tool_adapters.errors import DefinitionError

_MAX_FAULT = 300


class Schema:
    """The types of a schema. They are saved and pickled as SDL."""

    def __init__(self, types: GraphQLSchema, sdl: str | None = None) -> None:
        self.types, self._sdl = types, sdl

    @cached_property
    def sdl(self) -> str:
        return self._sdl or graphql.print_schema(self.types)

    def root_fields(self, kind: str) -> Mapping[str, GraphQLField]:
        """The fields of the query, mutation or subscription type."""
        return fields_of(getattr(self.types, f"{kind}_type"))

    def __reduce__(self) -> tuple[Any, ...]:
        return load_schema, (self.sdl,)

    def __repr__(self) -> str:
        return f"<GraphQL schema of {len(self.types.type_map)} types>"


_built: weakref.WeakValueDictionary[str, Schema] = weakref.WeakValueDictionary()


def load_schema(source: Any) -> Schema:
    """Takes SDL or the result of introspection. Real schemas break rules, so none is validated."""
    if isinstance(source, Schema):
        return source
    if isinstance(source, str) and (known := _built.get(source)):
        return known
    try:
        if isinstance(source, str):
            schema = _built[source] = Schema(_from_sdl(source), source)
        else:
            schema = Schema(_from_introspection(source))
    except (GraphQLError, TypeError, LookupError, AttributeError, ValueError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).split("\n")[0]
        raise DefinitionError(f"is not a usable schema ({clip(cause, _MAX_FAULT)})") from None
    except RecursionError:
        raise DefinitionError("is nested too deeply") from None
    if not any(map(schema.root_fields, ("query", "mutation", "subscription"))):
        raise DefinitionError("has no Query or Mutation type with fields")
    return schema


def _from_sdl(text: str) -> GraphQLSchema:
    document = parse_document(text)
    if all(isinstance(node, ExecutableDefinitionNode) for node in document.definitions):
        raise DefinitionError("holds operations, not a schema; give it as operations=")
    merged = DocumentNode(definitions=tuple(_merge_types(document)))
    return graphql.build_ast_schema(merged, assume_valid=True, assume_valid_sdl=True)


def _merge_types(document: DocumentNode) -> Iterator[Any]:
    """Joined modules each define `Query`, and a subgraph only extends it. No field is lost."""
    seen = set()
    for node in document.definitions:
        if isinstance(node, ObjectTypeDefinitionNode | ObjectTypeExtensionNode):
            kind = ObjectTypeExtensionNode if node.name.value in seen else ObjectTypeDefinitionNode
            seen.add(node.name.value)
            if not isinstance(node, kind):
                node = kind(name=node.name, interfaces=node.interfaces, fields=node.fields)
        yield node


def _from_introspection(result: Any) -> GraphQLSchema:
    data = result.get("data", result) if isinstance(result, Mapping) else None
    if not isinstance(data, Mapping) or "__schema" not in data:
        raise DefinitionError("must be SDL, or the result of introspection with its __schema")
    return graphql.build_client_schema({"__schema": data["__schema"]}, assume_valid=True)


def parse_document(text: str, with_locations: bool = False) -> DocumentNode:
    try:
        return graphql.parse(text, no_location=not with_locations)
    except GraphQLError as error:
        raise DefinitionError(f"is not valid GraphQL ({explain_error(error)})") from None
    except RecursionError:
        raise DefinitionError("is nested too deeply") from None


def explain_error(error: GraphQLError) -> str:
    line = f"line {error.locations[0].line}: " if error.locations else ""
    return line + clip(error.message.removeprefix("Syntax Error: "), _MAX_FAULT)


def fields_of(named: GraphQLNamedType | None) -> Mapping[str, Any]:
    """A type's fields by name. A union, an enum and a scalar have none."""
    return getattr(named, "fields", {})


def drop_deprecated(members: Mapping[str, Any]) -> dict[str, Any]:
    return {name: each for name, each in members.items() if each.deprecation_reason is None}


def named_type(field: Any) -> GraphQLNamedType:
    """The type of a field or an argument, less its list and non-null marks."""
    kind = field.type
    while inner := getattr(kind, "of_type", None):
        kind = inner
    named: GraphQLNamedType = kind
    return named


def is_list(field: Any) -> bool:
    return graphql.is_list_type(graphql.get_nullable_type(field.type))


def is_leaf(field: GraphQLField) -> bool:
    return graphql.is_leaf_type(named_type(field))


def required_arguments(field: GraphQLField) -> list[str]:
    """The arguments that a caller must give, less a connection's page size, which we add."""
    given = ("first",) if is_connection(named_type(field)) else ()
    arguments = field.args.items()
    return [n for n, each in arguments if graphql.is_required_argument(each) and n not in given]


def is_connection(named: GraphQLNamedType) -> bool:
    fields = fields_of(named)
    if "pageInfo" not in fields or "hasNextPage" not in fields_of(named_type(fields["pageInfo"])):
        return False
    return any(name in fields and is_list(fields[name]) for name in ("nodes", "edges"))


def row_type(named: GraphQLNamedType) -> tuple[tuple[str, ...], GraphQLNamedType]:
    """The way from a connection to its rows, and their type. Any other type is its own row."""
    if not is_connection(named):
        return (), named
    fields = fields_of(named)
    if "nodes" in fields:
        return ("nodes",), named_type(fields["nodes"])
    edge = named_type(fields["edges"])
    node = fields_of(edge).get("node")
    return (("edges", "node"), named_type(node)) if node else (("edges",), edge)


def possible_types(schema: GraphQLSchema, named: Any) -> list[GraphQLNamedType]:
    """The members of a union, or the types that implement an interface."""
    return list(schema.get_possible_types(named)) if graphql.is_abstract_type(named) else []


def default_of(argument: Any) -> str | None:
    """The default of an argument or an input field, as GraphQL writes it."""
    literal = getattr(getattr(argument, "default", None), "literal", None)
    return None if literal is None else graphql.print_ast(literal)


def brace(head: str, inner: str) -> str:
    return f"{head} {{ {inner} }}" if inner else head


def parenthesize(arguments: Iterable[str]) -> str:
    listed = ", ".join(arguments)
    return f"({listed})" if listed else ""


def enclose(way: Sequence[str], text: str) -> str:
    """The selection that has `text` at the end of a way down."""
    return "".join(f"{step} {{ " for step in way) + text + " }" * len(way)
