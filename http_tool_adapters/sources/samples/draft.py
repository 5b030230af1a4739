"""The options of one tool, collected while its sample request is read."""

from collections.abc import Iterable
from typing import Any

from http_tool_adapters.data.conventions import METHOD_OVERRIDES
from http_tool_adapters.data.names import UniqueNames, argument_key
from http_tool_adapters.data.placeholders import Placeholder
from http_tool_adapters.data.schema.json_schema import Schema
from http_tool_adapters.data.values import clip
from http_tool_adapters.definition.model import SAFE_METHODS
from http_tool_adapters.definition.templates.header_templates import COMPUTED, TOKEN
from http_tool_adapters.definition.wire_names import ReservedNames
from http_tool_adapters.errors import DefinitionError
from http_tool_adapters.sources.given_options import AUTHORIZATION, Place, place_of
from http_tool_adapters.sources.importing import Importer
from http_tool_adapters.sources.prose import describe_operation

# The executor sets these, or they would steer the request away from its address.
MANAGED_HEADERS = COMPUTED | {"accept-encoding", "connection", "host", "proxy-authorization"}
FILE: Schema = {"type": "string", "format": "binary"}
_OVERRIDES = ReservedNames(METHOD_OVERRIDES)


class Draft:
    """A tool's options so far. All text in them but the description is template source."""

    def __init__(self, importer: Importer, method: str, safe: bool) -> None:
        self.query: dict[str, Any] = {}
        self.headers: dict[str, str] = {}
        self.parameters: dict[str, Schema] = {}
        self.required: dict[str, None] = {}
        # With this option, tools that are saved share one variable for each credential.
        self.secrets: dict[str, str | int] = {}
        self.options: dict[str, Any] = {"method": method, "secrets": self.secrets}
        if method in SAFE_METHODS and not safe:
            self.options["safe"] = False
        self._keys = UniqueNames()
        self._taken = set(map(self._keys.take, importer.reserved))

    def add_argument(
        self, name: str, place: str, schema: Schema, required: bool = False
    ) -> Placeholder:
        """`place` goes before the name if another argument has that one."""
        key = argument_key(name, place, ())
        key = self._keys.take(f"{place}_{key}" if key in self._taken else key)
        is_renamed = key != name and name not in self._taken
        self._taken.add(key)
        self.parameters[key] = {"alias": name} | schema if is_renamed else dict(schema)
        if required:
            self.required[key] = None
        return Placeholder(key, "argument")

    def finish(self, url: str, summary: str, path: str) -> dict[str, Any]:
        """All the options. `path` is as `include` matches it."""
        method = self.options["method"] or "POST"  # a GraphQL tool leaves it unsaid
        options = self.options | {
            "url": url,
            "description": describe_operation(summary, f"{method} {path}"),
            "query": self.query or None,
            "headers": self.headers or None,
            "parameters": self.parameters,
            "required": list(self.required),
        }
        return {key: value for key, value in options.items() if value is not None}


def read_method(written: Any) -> str:
    method = str(written or "GET").strip().upper()
    if not TOKEN.fullmatch(method) or "$" in method:
        raise DefinitionError(f"its method, {clip(method, 40)!r}, is not an HTTP method")
    return method


def is_safe_request(method: str, names: Iterable[str]) -> bool:
    """`names` are those of its headers and query, one of which may stand for another method."""
    return method in SAFE_METHODS and not any(map(_OVERRIDES.field, names))


def supplied_places(importer: Importer) -> set[Place]:
    """The headers and query parameters that the developer's options fill in."""
    places = importer.supplied | set(map(place_of, importer.options.get("api_keys", ())))
    if "auth" in importer.options:
        places.add(AUTHORIZATION)
    if any(where == "cookie" for where, _ in places):
        places.add(("header", "cookie"))
    return places
