"""Tells the formats of sources apart by their content."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from http_tool_adapters.errors import DefinitionError


class Kind(NamedTuple):
    """What a format is called, `HttpToolkit`'s method for it, and the arguments special to that."""

    title: str
    loader: str
    arguments: tuple[str, ...] = ()


KINDS = {
    "openapi": Kind(
        "a Swagger 2.0 or OpenAPI 3 description", "from_openapi", ("base_url", "credentials")
    ),
    "postman": Kind(
        "a Postman collection", "from_postman", ("base_url", "origin", "environment", "variables")
    ),
    "har": Kind("a HAR recording", "from_har", ("base_url", "origin", "examples")),
    "graphql": Kind(
        "a GraphQL schema",
        "from_graphql",
        ("base_url", "schema", "operations", "selections", "max_depth"),
    ),
    "base_url": Kind("an API's address", "from_base_url"),
    "tools": Kind("a tool file", "from_file"),
}
# Formats that are brought by mistake, by the keys that mark them.
_UNSUPPORTED = {
    ("swaggerVersion",): "a Swagger 1 description; convert it to OpenAPI",
    ("asyncapi",): "an AsyncAPI description, which is about messages and not HTTP calls",
    ("discoveryVersion",): "a Google discovery document; convert it to OpenAPI",
    ("__export_format",): "an Insomnia export; export it as HAR instead",
    ("name", "values"): "a Postman environment; give it as environment= beside its collection",
}


class Sdl(str):
    """The text of a GraphQL schema."""

    __slots__ = ()


def kind_of(data: Any) -> str | None:
    """Tells which format the data is meant as. Its loader says if it is faulty or too old."""
    if not isinstance(data, Mapping):
        return "graphql" if isinstance(data, Sdl) else "tools" if _lists_tools(data) else None
    keys = {str(key).lower() for key in data}
    if data.keys() & {"openapi", "swagger"}:
        return "openapi"
    if keys & {"tools", "sources", "defaults", "url", "backend"}:
        return "tools"
    if "item" in data or {"requests", "order"} <= keys or _has(data, "info", "_postman_id"):
        return "postman"
    if _has(data, "collection", "item") or _has(data, "collection", "info"):
        return "postman"
    if _has(data, "log", "entries") or _has(data, "log", "creator"):
        return "har"
    return "graphql" if "__schema" in data or _has(data, "data", "__schema") else None


def check_kind(data: Any, wanted: str) -> None:
    """Refuses data of another format, and names the loader for it."""
    kind = kind_of(data)
    if kind == wanted:
        return
    if kind is None:
        raise DefinitionError(name_unsupported(data) or f"is not {KINDS[wanted].title}")
    title, loader, _ = KINDS[kind]
    raise DefinitionError(
        f"is not {KINDS[wanted].title} but {title}; load it with HttpToolkit.{loader}"
    )


def name_unsupported(data: Any) -> str | None:
    """Words a fault that names the data's format, if it is a known one that is not read."""
    keys = data.keys() if isinstance(data, Mapping) else set()
    return next((f"is {what}" for marks, what in _UNSUPPORTED.items() if keys >= {*marks}), None)


def _has(data: Mapping[str, Any], key: str, inner: str) -> bool:
    return isinstance(data.get(key), Mapping) and inner in data[key]


def _lists_tools(data: Any) -> bool:
    return isinstance(data, list) and any(
        isinstance(item, Mapping) and kind_of(item) == "tools" for item in data
    )
