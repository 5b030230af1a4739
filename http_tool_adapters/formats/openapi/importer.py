"""Turns the chosen operations of a spec into tools. One that fails never fails the rest."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Any
from urllib.parse import unquote

from http_tool_adapters.definition.compiler import compile_definition
from http_tool_adapters.definition.headers import header_value
from http_tool_adapters.definition.model import SAFE_METHODS, Definition
from http_tool_adapters.definition.names import (
    TOOL_NAME,
    name_from_address,
    unique_name,
    valid_name,
)
from http_tool_adapters.definition.options import check_options
from http_tool_adapters.definition.parameters import paging_arguments
from http_tool_adapters.definition.template import all_text, as_literal, holes_in
from http_tool_adapters.definition.values import clip
from http_tool_adapters.errors import DefinitionError, warn
from http_tool_adapters.formats.merging import merge_options, refining
from http_tool_adapters.formats.openapi.conversion import Conversion
from http_tool_adapters.formats.openapi.keywords import prose
from http_tool_adapters.formats.openapi.operations import Operation, operations_of
from http_tool_adapters.formats.openapi.returns import Returns
from http_tool_adapters.formats.openapi.shapes import Shapes
from http_tool_adapters.formats.openapi.spec import Spec, origin_of

MAX_TOOL_SIZE = 20_000
# The room for schemas. Spacing, escapes and the strict form add to it, hence the smaller tries.
_ROOMS = (16_000, 12_000, 8_000, 4_000, 0)
_SURELY_FITS = 2_000
_MAX_TITLE = 80
_NOT_LETTERS = re.compile(r"[\W_]+")
_READ_ONLY = SAFE_METHODS | {"QUERY"}


class _NeedsBaseUrlError(DefinitionError):
    pass


@dataclass(frozen=True)
class Choice:
    include: Sequence[str] | None
    exclude: Sequence[str] | None
    read_only: bool

    def takes(self, method: str, labels: list[str]) -> bool:
        is_included = self.include is None or _matches(self.include, labels)
        is_excluded = _matches(self.exclude, labels) or (
            self.read_only and method not in _READ_ONLY
        )
        return is_included and not is_excluded

    def idle_globs(self, labels: list[str]) -> list[str]:
        globs = [*_listed(self.include), *_listed(self.exclude)]
        return [glob for glob in globs if not _matches(glob, labels)]


def _listed(globs: Sequence[str] | None) -> Sequence[str]:
    return [globs] if isinstance(globs, str) else globs or ()


def _matches(globs: Sequence[str] | None, labels: list[str]) -> bool:
    return any(
        fnmatchcase(label.lower(), glob.lower()) for glob in _listed(globs) for label in labels
    )


def import_operations(
    spec: Spec, base_url: str | None, choice: Choice, options: Mapping[str, Any]
) -> tuple[list[Definition], dict[str, str]]:
    """The definitions, and why each other chosen operation has none."""
    importer = _Importer(spec, base_url, options)
    definitions, skipped = [], {}
    names: set[str] = set()
    all_labels, homeless = [], None
    for operation in operations_of(spec):
        # Every operation takes its name, so that names do not depend on which are chosen.
        name = unique_name(_name(operation), names)
        names.add(name)
        labels = [name, *operation.labels]
        all_labels += labels
        if not choice.takes(operation.method, labels):
            continue
        try:
            definitions.append(importer.definition(operation, name))
        except DefinitionError as error:
            skipped[name] = str(error)
            homeless = error if isinstance(error, _NeedsBaseUrlError) else homeless
        except (TypeError, AttributeError, LookupError, ValueError, RecursionError) as error:
            skipped[name] = f"is not valid OpenAPI ({type(error).__name__}: {error})"
    if homeless and not definitions:
        raise DefinitionError(*homeless.args)
    if idle := choice.idle_globs(all_labels):
        warn(f'no operation matches {idle}; a glob is for an ID, a tag or "METHOD /path"')
    elif names and not definitions and not skipped:
        warn("include, exclude and read_only leave no operation")
    return definitions, skipped


def _name(operation: Operation) -> str:
    if re.search("[A-Za-z]", operation.id):
        return valid_name(operation.id, TOOL_NAME, "op")
    return name_from_address(operation.method, operation.path)


def _is_lost(operation_id: str, name: str) -> bool:
    """Whether the name lacks more of the ID than its punctuation."""
    return operation_id != name and (
        _NOT_LETTERS.sub("", operation_id) not in _NOT_LETTERS.sub("", name)
    )


def _as_unicode(text: str) -> str:
    """JSON can hold half a surrogate pair, which an option cannot."""
    return text.encode(errors="replace").decode()


def _title(spec: Spec) -> str:
    info = spec.root.get("info")
    return clip(prose(info.get("title")), _MAX_TITLE) if isinstance(info, Mapping) else ""


class _Importer:
    def __init__(self, spec: Spec, base_url: str | None, options: Mapping[str, Any]) -> None:
        self.spec, self.base_url, self.shapes = spec, base_url, Shapes(spec)
        self.returns, self.title = Returns(spec), _title(spec)
        if base_url and re.search("[?#]", base_url):
            raise DefinitionError("base_url: cannot have a query or a fragment; use query=")
        # A fault in the developer's own options is theirs to hear of, not a reason to skip.
        about_operations = _mentioned_arguments(base_url, options)
        query = "&".join(f"q=${{{key}}}" for key in about_operations)
        url = f"{(base_url or 'http://sample').rstrip('/')}/?{query}"
        sample = compile_definition({"name": "sample", "url": url, **options})
        self.options = {key: sample.options[key] for key in options if key in sample.options}
        self.own_arguments = {
            key: parameter
            for key, parameter in sample.signature.parameters.items()
            if key not in about_operations
        }
        self.supplied = _supplied(sample)

    def definition(self, operation: Operation, name: str) -> Definition:
        if operation.fault:
            raise DefinitionError(operation.fault)
        base_url = self.base_url or self._server(operation)
        conversion = Conversion(operation, self.shapes, self.supplied, list(self.own_arguments))
        about = self._about(operation, name)
        for room in _ROOMS:
            converted, used = conversion.options(base_url, room)
            definition = compile_definition(self._with_own_options(converted | about))
            if (
                used < _SURELY_FITS
                or len(json.dumps(definition.signature.schema()) + definition.description)
                < MAX_TOOL_SIZE
            ):
                return definition
        raise DefinitionError(f"has too many arguments to describe in {MAX_TOOL_SIZE} characters")

    def _about(self, operation: Operation, name: str) -> dict[str, Any]:
        """The options that say what the tool is, and have no part in its requests."""
        options = {
            "name": name,
            "api": self.title,
            "tags": [tag for tag in map(_as_unicode, operation.tags) if tag],
            "operation_id": _as_unicode(operation.id) if _is_lost(operation.id, name) else None,
            "returns": self.returns.of(operation),
        }
        return {key: value for key, value in options.items() if value}

    def _with_own_options(self, converted: dict[str, Any]) -> dict[str, Any]:
        merged = merge_options(converted, refining(converted, self._applicable(converted)))
        merged["required"] = converted["required"] + [
            key for key, p in self.own_arguments.items() if p.required
        ]
        # No one Content-Type suits every operation, and the developer's cookies add to the spec's.
        own, given = converted.get("headers", {}), self.options.get("headers") or {}
        kept = {name: own[name] for name in ("Content-Type", "Cookie") if name in own}
        if "Cookie" in kept and (cookies := header_value(given, "cookie")):
            kept["Cookie"] += f"; {cookies}"
        return merge_options(merged, {"headers": kept}) if kept else merged

    def _applicable(self, converted: dict[str, Any]) -> dict[str, Any]:
        """The developer's options, less what is about an argument that this operation lacks."""
        options, known = dict(self.options), {*converted["parameters"], *self.own_arguments}
        if "parameters" in options:
            options["parameters"] = {k: v for k, v in options["parameters"].items() if k in known}
        if not known.issuperset(paging_arguments(options)):
            del options["paginate"]
        return options

    def _server(self, operation: Operation) -> str:
        server = operation.server()
        if not re.fullmatch(r"https?://[^{}?#]+", server, re.I):
            raise _NeedsBaseUrlError("names no complete server address; pass base_url=")
        if self.spec.origin and origin_of(server) != self.spec.origin:
            raise _NeedsBaseUrlError(
                f"its server, {server}, is at another origin; pass base_url= to accept it"
            )
        return as_literal(server)


def _mentioned_arguments(base_url: str | None, options: Mapping[str, Any]) -> list[str]:
    """Those that `parameters` and `paginate` name, and that no placeholder of the options makes."""
    checked, _ = check_options(options)
    own = {hole.key for hole in holes_in(all_text([base_url, checked]))}
    return [
        key
        for key in (*checked.get("parameters", ()), *paging_arguments(checked))
        if key not in own
    ]


def _supplied(sample: Definition) -> set[tuple[str, str]]:
    supplied = {
        ("query", unquote(pair.name.literal)) for pair in (*sample.query, *sample.auth.query)
    }
    for headers in (sample.headers, sample.auth.headers):
        supplied |= {("header", header.name.lower()) for header in headers.fields}
        supplied |= {("cookie", pair.name.literal) for pair in headers.cookies}
    return supplied
