"""Two tools for an API that is known only by its address: one that reads, and one that writes."""

from functools import partial
from typing import Any

from http_tool_adapters.data.conventions import METHOD_OVERRIDES
from http_tool_adapters.definition.schema.parameters import FREE
from http_tool_adapters.errors import DefinitionError, SetupError
from http_tool_adapters.sources.importing import Build, Importer, Loaded, Operation
from http_tool_adapters.sources.merging import Tool

_FREE_PART = "/${path}?${query}"
_PATH = {"type": "string", "style": FREE, "description": "What follows the API's address: /items/7"}
_QUERY = {"type": "object", "style": FREE, "description": 'Query parameters: {"limit": 10}'}
_METHOD = {"type": "string", "description": "POST, PUT, PATCH or DELETE"}
_BODY = {
    "anyOf": [{"type": "object"}, {"type": "array", "items": {}}, {"type": "string"}],
    "style": FREE,
    "description": "A JSON value, or text that is sent as it is",
}
_GET = {
    "method": "GET",
    "parameters": {"path": _PATH, "query": _QUERY | {"forbidden": list(METHOD_OVERRIDES)}},
    "required": ["path"],
}
_SEND = {
    "method": "${method}",
    "body": "${body}",
    "parameters": {"method": _METHOD, "path": _PATH, "query": _QUERY, "body": _BODY},
    "required": ["method", "path"],
}


def import_base_url(importer: Importer, description: str | None = None) -> Loaded:
    if not importer.base_url:
        raise DefinitionError("url: is missing or empty")
    if {*importer.options.get("overrides", ())} - {"headers"}:
        raise DefinitionError("overrides: can hold only headers, so that no call leaves url")
    url = importer.base_url.strip().rstrip("/") + _FREE_PART

    def make(options: dict[str, Any], verb: str, last: dict[str, Any], build: Build) -> Tool:
        try:
            tool = build({**options, "url": url}, last)
        except DefinitionError as error:  # only the developer's options can be at fault
            raise SetupError(*error._faults) from None
        summary = f"{verb} the API at {tool._definition.shown_url.removesuffix(_FREE_PART)}"
        return tool.replace(description=f"{summary}\n{description or ''}".strip())

    get = partial(make, _GET, "Read (GET) any path of", {})
    send = partial(make, _SEND, "Create, change or delete something in", {"safe": False})
    return importer.run(
        [Operation("get", "GET", "", True, get), Operation("send", "", "", False, send)]
    )
