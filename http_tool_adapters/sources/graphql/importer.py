"""Reads or fetches a GraphQL schema, and gives its operations to the import loop."""

import os
import re
from contextlib import suppress
from typing import Any

import graphql

from http_tool_adapters.definition.graphql.option import DEFAULT_MAX_DEPTH, list_conflicts
from http_tool_adapters.definition.graphql.schema import Schema, load_schema
from http_tool_adapters.definition.options import check_options
from http_tool_adapters.errors import ArgumentError, DefinitionError, SecretError, strip_place
from http_tool_adapters.response.graphql import summarize_errors
from http_tool_adapters.sources.documents import (
    Source,
    is_url,
    naming_source,
    parse_document,
    read_document,
)
from http_tool_adapters.sources.graphql.operations import NamedOperations
from http_tool_adapters.sources.graphql.root_fields import RootFields
from http_tool_adapters.sources.importing import Importer, Loaded
from http_tool_adapters.sources.kinds import check_kind

_ASK = "pass schema=, as SDL or as the result of introspection"
# No path has a line break or a brace, and no schema is without both.
_TEXT = re.compile(r"[{\n]|^\s*$")
_JSON = re.compile(r'[\s\ufeff]*{\s*"')


def import_graphql(
    importer: Importer,
    schema: Source | None,
    operations: str | os.PathLike[str] | None,
    max_depth: int,
) -> Loaded:
    """The importer's `base_url` is the endpoint."""
    common = {"url": importer.base_url}
    limits = {} if max_depth == DEFAULT_MAX_DEPTH else {"max_depth": max_depth}
    if faults := check_options({**common, "graphql": limits}, required=["url"])[1]:
        raise DefinitionError(*strip_place("graphql", faults))
    if faults := list_conflicts(importer.options):
        raise DefinitionError(*(f"graphql: {fault}" for fault in faults))
    given = None if schema is None else _read_schema(importer, schema)
    if operations is None:
        fields = RootFields(given or _introspect(importer), common, limits, importer.reserved)
        return importer.run(fields.operations())
    types = given.types if given else None
    named = NamedOperations(operations, types, common, importer.reserved)
    return importer.run(named.operations(), if_empty=f"{operations} holds no operations")


def _read_schema(importer: Importer, source: Source) -> Schema:
    if isinstance(source, str) and not is_url(source) and _TEXT.search(source):
        data = source.encode(errors="replace")
        with naming_source("schema"):
            return _load(parse_document(data, ".json" if _JSON.match(source) else ".graphql"))
    with naming_source(source):
        return _load(read_document(source, importer.download).data)


def _load(data: Any) -> Schema:
    if isinstance(data, dict) and data.get("errors") and not data.get("data"):
        raise DefinitionError(f"holds errors, not a schema: {summarize_errors(data['errors'])}")
    check_kind(data, "graphql")
    return load_schema(str(data) if isinstance(data, str) else data)


def _introspect(importer: Importer) -> Schema:
    url = str(importer.base_url)
    # Only what every version of the specification has is asked for.
    query = {"document": graphql.get_introspection_query()}
    try:
        response, _ = importer.download(url, True, url=url, graphql=query)
    except (ArgumentError, SecretError) as error:
        fault = f"the credentials for introspection could not be filled in ({error})"
        raise DefinitionError(f"{fault}; {_ASK}") from None
    answer = None
    with suppress(DefinitionError):
        answer = parse_document(response.content, ".json")
    data = answer.get("data") if isinstance(answer, dict) else None
    if isinstance(data, dict) and data.get("__schema"):
        return load_schema(data)
    cause = "; ".join([f"status {response.status}", *response.notes])
    advice = f"check the credentials in auth=, or {_ASK}" if response.status in (401, 403) else _ASK
    raise DefinitionError(f"introspection gave no schema ({cause}); {advice}")
