"""Finds a spec's operations, and gives those of Swagger 2.0 the form of OpenAPI 3."""

import re
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urljoin

from http_tool_adapters.data.media import FORM, JSON, MULTIPART, media_type
from http_tool_adapters.definition.model import SAFE_METHODS
from http_tool_adapters.errors import DefinitionError
from http_tool_adapters.sources.answer_fields import AnswerFields
from http_tool_adapters.sources.openapi.keywords import parse_flag
from http_tool_adapters.sources.openapi.spec import Spec

VARIABLE = re.compile(r"\{([^{}]+)\}")
# What vendors borrow from URI templates, Express, gRPC gateways and AWS.
_QUERY_EXPANSION = re.compile(r"\{[?&][^{}]*\}")
_COLON_VARIABLE = re.compile(r"(?<=/):(\w+)")
_GREEDY = re.compile(r"\{([\w.-]+)(?:[+*]|=[^{}]*(?:/|\*\*)[^{}]*)\}")
_METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")
_COLLECTION_STYLES = {"ssv": "spaceDelimited", "tsv": "tabDelimited", "pipes": "pipeDelimited"}


@dataclass(frozen=True)
class SpecOperation:
    """One method at one path."""

    spec: Spec
    method: str
    path: str
    path_item: Mapping[str, Any]
    fields: Mapping[str, Any]
    fault: str | None = None

    @property
    def safe(self) -> bool:
        return self.method in SAFE_METHODS or self.method == "QUERY"

    @property
    def id(self) -> str:
        given = self.fields.get("operationId")
        return "" if given is None else str(given)

    @property
    def tags(self) -> list[str]:
        given = self.fields.get("tags")
        tags = given if isinstance(given, list) else [given]
        return [str(tag) for tag in tags if tag is not None]

    def template(self, declared: Container[str]) -> str:
        """Writes the path with each variable as `{name}`, or `{+name}` if it spans segments."""
        path = _QUERY_EXPANSION.sub("", self.path.partition("#")[0])
        path = _COLON_VARIABLE.sub(lambda m: f"{{{m[1]}}}" if m[1] in declared else m[0], path)
        return _GREEDY.sub(lambda m: m[0] if m[0][1:-1] in declared else f"{{+{m[1]}}}", path)

    def parameters(self) -> list[dict[str, Any]]:
        """Lists the parameters in the path, the query, headers and cookies."""
        own = [p for p in self._list_declared() if p["in"] not in ("body", "formData")]
        return [_add_schema(p) if "type" in p and "schema" not in p else p for p in own]

    def _list_declared(self) -> list[dict[str, Any]]:
        given = [*(self.path_item.get("parameters") or ()), *(self.fields.get("parameters") or ())]
        by_identity = {}
        for parameter in map(self.spec.follow, given):
            if "name" not in parameter or "in" not in parameter:
                raise DefinitionError("a parameter lacks its name or its place")
            name = parameter["name"] = str(parameter["name"])
            parameter["required"] = parse_flag(parameter.get("required"))
            place = parameter["in"]
            by_identity[place, name.lower() if place == "header" else name] = parameter
        return list(by_identity.values())

    def request_body(self) -> dict[str, Any]:
        if not self.spec.is_swagger:
            return self.spec.follow(self.fields.get("requestBody") or {})
        declared, consumes = self._list_declared(), self._inherit("consumes")
        if body := next((p for p in declared if p["in"] == "body"), None):
            content = {media: {"schema": body.get("schema")} for media in consumes or [JSON]}
            return body | {"content": content}
        form = {p["name"]: p for p in declared if p["in"] == "formData"}
        if not form:
            return {}
        offered = set(map(media_type, consumes))
        values = [p.get("items") or p for p in form.values()]
        has_file = any(
            value.get("type") == "file" or (value.get("format") == "binary" and offered != {FORM})
            for value in values
        )
        required = [name for name, parameter in form.items() if parameter.get("required")]
        media = {
            "schema": {"type": "object", "properties": form, "required": required},
            "encoding": {name: _add_schema(parameter) for name, parameter in form.items()},
        }
        is_multipart = has_file or (MULTIPART in offered and FORM not in offered)
        return {"required": bool(required), "content": {MULTIPART if is_multipart else FORM: media}}

    def answer_types(self) -> list[str]:
        if self.spec.is_swagger:
            return self._inherit("produces")
        responses = self.fields.get("responses")
        if not isinstance(responses, Mapping):
            return []
        successes = [responses[status] for status in responses if str(status).startswith("2")]
        with suppress(DefinitionError):  # a faulty answer does not keep a request from being made
            return [media for r in successes for media in self.spec.follow(r).get("content") or ()]
        return []

    def answer_fields(self, reader: AnswerFields) -> list[str]:
        """Lists the main fields of the first 2xx answer that has a schema or an example."""
        # A faulty answer does not keep a request from being made.
        with suppress(DefinitionError, TypeError, AttributeError, RecursionError):
            found = map(reader.of, self._list_answer_schemas(reader.flatten))
            return next((fields for fields in found if fields is not None), [])
        return []

    def _list_answer_schemas(self, flatten: Callable[[Any], Mapping[str, Any]]) -> Iterator[Any]:
        responses = self.fields.get("responses") or {}
        for status in sorted((s for s in responses if str(s).startswith("2")), key=str):
            response = flatten(responses[status])
            # In Swagger 2.0 the schema and the examples are the response's own.
            for media in map(flatten, (response.get("content") or {"": response}).values()):
                example, examples = media.get("example"), media.get("examples")
                if examples and isinstance(examples, dict):
                    first = next(iter(examples.values()))
                    example = first if self.spec.is_swagger else flatten(first).get("value")
                yield from (media.get("schema"), {"example": example})

    def _inherit(self, key: str) -> list[str]:
        given = self.fields.get(key) or self.spec.root.get(key) or []
        return [given] if isinstance(given, str) else list(given)

    def server(self) -> str:
        """Gives the first server's URL, resolved against the spec's own if that is a URL."""
        url = self._read_swagger_server() if self.spec.is_swagger else self._read_first_server()
        return urljoin(self.spec.uri, url) if self.spec.origin else url

    def _read_swagger_server(self) -> str:
        schemes, host = self._inherit("schemes"), str(self.spec.root.get("host") or "")
        path = "/" + str(self.spec.root.get("basePath") or "").lstrip("/")
        if not host or "://" in host:
            return host.rstrip("/") + path
        if not schemes and self.spec.origin:
            return f"//{host}{path}"
        return f"{'http' if schemes and 'https' not in schemes else 'https'}://{host}{path}"

    def _read_first_server(self) -> str:
        levels = (self.fields, self.path_item, self.spec.root)
        servers: Any = next((level["servers"] for level in levels if level.get("servers")), [{}])
        server = servers[0] if isinstance(servers, list) else servers
        variables = server.get("variables") or {}
        return VARIABLE.sub(
            lambda m: str(variables.get(m[1], {}).get("default", m[0])), server.get("url") or "/"
        )


def _add_schema(parameter: dict[str, Any]) -> dict[str, Any]:
    """Gives a schema to a parameter that is its own, as in Swagger 2.0 and by habit after it."""
    converted = {"schema": parameter} | parameter
    if parameter.get("type") == "array":
        spelling = parameter.get("collectionFormat")
        converted["style"] = _COLLECTION_STYLES.get(str(spelling))
        converted["explode"] = spelling == "multi"
    return converted


def list_operations(spec: Spec) -> Iterator[SpecOperation]:
    paths = spec.root.get("paths") or {}
    if not isinstance(paths, Mapping):
        raise DefinitionError("paths: must be a mapping")
    for path, given in spec.follow(paths).items():
        if str(path).startswith("x-"):
            continue
        try:
            item = spec.follow(given or {})
        except DefinitionError as error:
            yield SpecOperation(spec, "", str(path), {}, {}, str(error))
            continue
        further = item.get("additionalOperations")
        methods = {key: item[key] for key in item if str(key).lower() in _METHODS}
        for method, fields in (methods | (further if isinstance(further, dict) else {})).items():
            try:
                yield SpecOperation(spec, str(method).upper(), str(path), item, spec.follow(fields))
            except DefinitionError as error:
                yield SpecOperation(spec, str(method).upper(), str(path), item, {}, str(error))
