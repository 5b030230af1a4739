"""Compiles the `graphql` option. graphql-core is imported only for a tool that has it."""

from collections.abc import Collection, Mapping
from importlib.util import find_spec
from typing import Any

from http_tool_adapters.definition.fixed import Fixed
from http_tool_adapters.definition.graphql.fixed_document import FixedDocument, Outline
from http_tool_adapters.definition.graphql.operation import SELECTION, Operation
from http_tool_adapters.definition.schema.parameters import Parameter
from http_tool_adapters.errors import DefinitionError, locating, require_extra, warn

DEFAULT_MAX_DEPTH = 10
_KINDS = ("query", "mutation", "document")


def parse_graphql(options: Mapping[str, Any], encoding: str, fixed: Fixed | None) -> Operation:
    """`options` are all of the tool's, and `encoding` is that of its body."""
    given = options["graphql"]
    kinds = [kind for kind in _KINDS if kind in given]
    rules = {
        "takes exactly one of query, mutation and document": len(kinds) != 1,
        "a query or a mutation needs its schema": kinds in (["query"], ["mutation"])
        and "schema" not in given,
        "body must be JSON, since it holds the variables": "body" in options and encoding != "json",
    }
    if faults := [*filter(rules.get, rules), *list_conflicts(options)]:
        raise DefinitionError(*faults)
    values = fixed.values.values() if fixed else ()
    variables = {name for value in values for name in value.target.wire_names}
    if kinds == ["document"]:
        return _parse_document(given["document"], given.get("operation_name"), variables)
    require_extra("graphql", "graphql")
    from http_tool_adapters.definition.graphql.root_field import RootField
    from http_tool_adapters.definition.graphql.schema import load_schema

    with locating("schema"):
        schema = load_schema(given["schema"])
    declared = options.get("parameters", {}).get(SELECTION)
    is_declared = isinstance(declared, dict) and declared.get("unused") is True
    own = declared.get("default") if is_declared else None
    is_fixed = is_declared and fixed is not None and SELECTION in fixed.values
    if fixed and is_fixed and (own := fixed.constants.get(SELECTION)) is None:
        raise DefinitionError(f"a fixed {SELECTION} cannot hold a reference")
    # A selection reaches past what `fixed` confines, so only the developer can allow both.
    is_allowed = options.get("selections", not options.get("fixed"))
    takes_selection = is_declared and is_allowed and not is_fixed
    max_depth = given.get("max_depth", DEFAULT_MAX_DEPTH)
    return RootField(schema, kinds[0], given[kinds[0]], max_depth, takes_selection, own, variables)


def offer_selection(parameters: list[Parameter], operation: Operation) -> list[Parameter]:
    """The arguments that a caller may give. As a built-in, a step never takes it from an answer."""
    if isinstance(operation, FixedDocument):
        return parameters
    return [
        each._replace(is_built_in=True) if each.key == SELECTION else each
        for each in parameters
        if each.key != SELECTION or operation.takes_selection
    ]


def list_conflicts(options: Mapping[str, Any]) -> list[str]:
    """A fault for each option that no GraphQL tool can have."""
    rules = {
        "is always sent by POST; leave method out": options.get("method", "post").lower() != "post",
        "overrides of the method or the body could replace the operation; leave them out": bool(
            {"method", "body"}.intersection(options.get("overrides", ()))
        ),
    }
    return list(filter(rules.get, rules))


def _parse_document(text: str, name: str | None, fixed: Collection[str]) -> FixedDocument:
    """A document that we cannot read is still sent, since the service may; but it is not safe."""
    if find_spec("graphql") is None:
        warn(
            "without the graphql extra, a query cannot be told from a mutation, so none is safe: "
            'pip install "http-tool-adapters[graphql]"'
        )
        return FixedDocument(text, name, Outline(), fixed)
    from http_tool_adapters.definition.graphql.document import outline_document

    try:
        return FixedDocument(text, name, outline_document(text, name), fixed)
    except DefinitionError:
        return FixedDocument(text, name, Outline(), fixed)
