"""Turns the chosen operations of a spec into tools. One that fails never fails the rest."""

import json
import re
from collections.abc import Callable, Mapping
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from http_tool_adapters.data.names import (
    TOOL_NAME,
    UniqueNames,
    name_from_address,
    valid_name,
)
from http_tool_adapters.data.placeholders import as_literal
from http_tool_adapters.data.values import clip
from http_tool_adapters.errors import DefinitionError, NoServerError, warn
from http_tool_adapters.sources.openapi import doubts
from http_tool_adapters.sources.openapi.choice import Choice
from http_tool_adapters.sources.openapi.conversion import Conversion
from http_tool_adapters.sources.openapi.keywords import prose
from http_tool_adapters.sources.openapi.operations import Operation, operations_of
from http_tool_adapters.sources.openapi.returns import Returns
from http_tool_adapters.sources.openapi.schema_graph import SchemaGraph
from http_tool_adapters.sources.openapi.security import CredentialsError, Security
from http_tool_adapters.sources.openapi.shared import Shared
from http_tool_adapters.sources.openapi.spec import Spec, origin_of

MAX_TOOL_SIZE = 20_000
# The room for schemas. Spacing, escapes and the strict form add to it, hence the smaller tries.
_ROOMS = (16_000, 12_000, 8_000, 4_000, 0)
_SURELY_FITS = 2_000
_MAX_TITLE = 80


class _Tool(Protocol):
    """What the importer measures of a tool."""

    @property
    def description(self) -> str: ...

    @property
    def schema(self) -> dict[str, Any]: ...


T = TypeVar("T", bound=_Tool)


class Imported(NamedTuple, Generic[T]):
    """A spec's tools, why any chosen operation has none, and its security schemes."""

    tools: list[T]
    skipped: dict[str, str]
    security: dict[str, Any]


def import_operations(
    spec: Spec,
    choice: Choice,
    shared: Shared,
    credentials: Mapping[str, Any] | None,
    build: Callable[..., T],
) -> Imported[T]:
    """`build(**options)` for each chosen operation."""
    # Every operation takes its name, so that names do not depend on which are chosen.
    names = UniqueNames()
    operations = {names.take(_name(operation)): operation for operation in operations_of(spec)}
    security = Security(spec, credentials, shared.options, shared.supplied, operations.values())
    importer = _Importer(spec, shared, security, build)
    tools, skipped, no_server = {}, {}, None
    for name, operation in operations.items():
        if not choice.takes(operation.method, [name, *operation.labels]):
            continue
        try:
            tools[name] = importer.tool(operation, name)
        except CredentialsError:
            raise
        except DefinitionError as error:
            faults = [fault.removeprefix(f"{name}: ") for fault in error.args]
            if own := list(filter(shared.is_to_blame, faults)):
                raise DefinitionError(*own) from None
            skipped[name] = str(DefinitionError(*faults))
            no_server = error if isinstance(error, NoServerError) else no_server
        except (TypeError, AttributeError, LookupError, ValueError, RecursionError) as error:
            skipped[name] = f"is not valid OpenAPI ({type(error).__name__}: {error})"
    if no_server and not tools:
        raise no_server
    for doubt in (
        *doubts.about_choice(spec, choice, operations, bool(tools or skipped)),
        *doubts.about_names({name: operations[name].id for name in tools}),
        *doubts.about_credentials(security.unused),
        *doubts.about_authorization(importer.unauthorized),
        *(doubts.about_arguments(shared.options, importer.arguments) if tools else ()),
    ):
        warn(doubt)
    return Imported(list(tools.values()), skipped, security.schemes)


def _name(operation: Operation) -> str:
    if re.search("[A-Za-z]", operation.id):
        return valid_name(operation.id, TOOL_NAME, "op")
    return name_from_address(operation.method, operation.path)


def _as_unicode(text: str) -> str:
    """JSON can hold half a surrogate pair, which an option cannot."""
    return text.encode(errors="replace").decode()


def _title(spec: Spec) -> str:
    info = spec.root.get("info")
    return clip(prose(info.get("title")), _MAX_TITLE) if isinstance(info, Mapping) else ""


class _Importer(Generic[T]):
    """Makes the tools of one spec, which share what is read of it."""

    def __init__(
        self, spec: Spec, shared: Shared, security: Security, build: Callable[..., T]
    ) -> None:
        self.spec, self.shared, self.build, self.graph = spec, shared, build, SchemaGraph(spec)
        self.returns, self.title = Returns(spec), _title(spec)
        self.security = security
        self.arguments = set(shared.arguments)  # those of all tools so far
        self.unauthorized: list[str] = []  # tools that lack a required Authorization header

    def tool(self, operation: Operation, name: str) -> T:
        if operation.fault:
            raise DefinitionError(operation.fault)
        base_url = self.shared.base_url or self._server(operation)
        placed = self.security.place(operation, base_url)
        supplied = self.shared.supplied | placed.places
        conversion = Conversion(operation, self.graph, supplied, list(self.shared.arguments))
        about = self._about(operation, name)
        for room in _ROOMS:
            converted, used = conversion.options(base_url, room)
            tool = self.build(**self.shared.laid_over(converted | about) | placed.options)
            if (
                used < _SURELY_FITS
                or len(json.dumps(tool.schema) + tool.description) < MAX_TOOL_SIZE
            ):
                self.arguments.update(converted["parameters"])
                if conversion.lacks_authorization and "auth" not in self.shared.options:
                    self.unauthorized.append(name)
                return tool
        raise DefinitionError(f"has too many arguments to describe in {MAX_TOOL_SIZE} characters")

    def _about(self, operation: Operation, name: str) -> dict[str, Any]:
        """The options that say what the tool is, and have no part in its requests."""
        options = {
            "name": name,
            "api": self.title,
            "tags": [tag for tag in map(_as_unicode, operation.tags) if tag],
            "operation_id": _as_unicode(operation.id) if operation.id != name else None,
            "returns": self.returns.of(operation),
        }
        return {key: value for key, value in options.items() if value}

    def _server(self, operation: Operation) -> str:
        server = operation.server()
        if not re.fullmatch(r"https?://[^{}?#]+", server, re.I):
            raise NoServerError("names no complete server address; pass base_url=")
        if self.spec.origin and origin_of(server) != self.spec.origin:
            raise NoServerError(
                f"its server, {server}, is at another origin; pass base_url= to accept it"
            )
        return as_literal(server)
