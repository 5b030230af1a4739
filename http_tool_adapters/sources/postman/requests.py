"""One request of a collection, read far enough to name its origins and to tell if it is safe."""

from collections.abc import Mapping
from typing import Any, NamedTuple
from urllib.parse import unquote_plus

from http_tool_adapters.data.values import as_text
from http_tool_adapters.errors import DefinitionError
from http_tool_adapters.sources.postman.addresses import Address, Url, read_url, resolve_address
from http_tool_adapters.sources.postman.bodies import Body, parse_json_template, read_body
from http_tool_adapters.sources.postman.collection import Field, Item, read_headers
from http_tool_adapters.sources.postman.variables import Variables, list_unset, spell
from http_tool_adapters.sources.samples.draft import is_safe_request, read_method
from http_tool_adapters.sources.samples.graphql_requests import FIELDS, GraphqlRequest, is_graphql

# Postman sends no body with these, unless the request says to.
_WITHOUT_BODY = frozenset({"GET", "HEAD", "COPY", "PURGE", "UNLOCK"})


class Request(NamedTuple):
    """A request's parts. Their text may still have variables."""

    method: str
    url: Url
    address: Address
    headers: list[Field]
    body: Body | None
    graphql: GraphqlRequest | None
    safe: bool


def read_request(item: Item, variables: Variables) -> Request:
    method = read_method(spell(variables.resolve(as_text(item.request.get("method")))))
    url = read_url(item.request.get("url"))
    headers, body = read_headers(item.request), None
    if method not in _WITHOUT_BODY or item.behavior.get("disableBodyPruning"):
        declared = [each.value for each in headers if each.name.lower() == "content-type"]
        body = read_body(item.request.get("body"), spell(variables.resolve("".join(declared[-1:]))))
    address = resolve_address(url.start, variables)
    path = spell(address.prefix) + url.path
    in_query = {f.name: unquote_plus(f.value) for f in url.query if f.enabled and f.name in FIELDS}
    if body is None and (graphql := _find_graphql(in_query, path, variables)):
        url = url._replace(query=[field for field in url.query if field.name not in FIELDS])
    elif body and body.kind in ("json", "graphql"):
        graphql = _find_graphql(body.content, path, variables, body.kind == "graphql")
    else:
        graphql = None
    names = [unquote_plus(spell(variables.resolve(f.name))) for f in (*headers, *url.query)]
    safe = graphql.is_query() if graphql else is_safe_request(method, names)
    return Request(method, url, address, headers, body, graphql, safe)


def _find_graphql(
    payload: Any, path: str, variables: Variables, is_declared: bool = False
) -> GraphqlRequest | None:
    if not isinstance(payload, Mapping) or not isinstance(payload.get("query"), str):
        if is_declared:
            raise DefinitionError("has no GraphQL document")
        return None
    document = variables.resolve(payload["query"])
    if not is_declared and not (payload.keys() <= FIELDS and is_graphql(spell(document), path)):
        return None
    name = variables.resolve(as_text(payload.get("operationName")))
    if unset := [*list_unset(document), *list_unset(name)]:
        raise DefinitionError(f"its GraphQL document has {{{{{unset[0]}}}}}, which has no value")
    if document.placeholders or name.placeholders:
        raise DefinitionError(
            "its GraphQL document has a secret or a reference; move that to a GraphQL variable"
        )
    samples = payload.get("variables") or {}
    if isinstance(samples, str):
        samples = parse_json_template(samples) if samples.strip() else {}
    if not isinstance(samples, Mapping):
        raise DefinitionError("its GraphQL variables are not a JSON object")
    return GraphqlRequest(document.literal, name.literal or None, samples)
