"""Wraps a GraphQL tool's body, which holds its variables, in the request that is sent."""

from pydantic_core import from_json

from http_tool_adapters.data.media import JSON
from http_tool_adapters.data.placeholders import Values
from http_tool_adapters.data.values import dump
from http_tool_adapters.definition.graphql.operation import Operation, Query
from http_tool_adapters.errors import ArgumentError
from http_tool_adapters.request.body import Content


def wrap_variables(
    operation: Operation, body: Content | None, values: Values
) -> tuple[Content, Query]:
    try:
        variables = from_json(body.data) if body else None
    except ValueError:
        variables = ()
    if not isinstance(variables, dict | None):
        raise ArgumentError("the variables must be a JSON object")
    query = operation.query(variables or {}, values)
    # Under another Content-Type, a service could read a variable's text as a second query.
    content = Content(dump(query.payload).encode(), JSON, True, bool(body and body.has_reference))
    return content, query
