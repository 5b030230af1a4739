"""One operation as the options of an ordinary tool."""

import re
from collections.abc import Container, Mapping
from typing import Any

from http_tool_adapters.definition.media import (
    FORM,
    JSON,
    MULTIPART,
    is_json,
    media_type,
)
from http_tool_adapters.definition.names import unique_name
from http_tool_adapters.definition.schema.parameters import STYLES
from http_tool_adapters.definition.templates.headers import COMPUTED
from http_tool_adapters.definition.templates.text import as_literal
from http_tool_adapters.definition.values import clip
from http_tool_adapters.errors import DefinitionError
from http_tool_adapters.formats.openapi.content import Content, choose_content
from http_tool_adapters.formats.openapi.expansion import Wanted, expand
from http_tool_adapters.formats.openapi.keywords import prose
from http_tool_adapters.formats.openapi.operations import VARIABLE, Operation
from http_tool_adapters.formats.openapi.schema_graph import SchemaGraph, SchemaNode

_MAX_DESCRIPTION = 1024  # the most that some providers take
# OpenAPI says to ignore the first three as parameters; the executor sets the others.
_NOT_ARGUMENTS = COMPUTED | {"accept", "content-type", "authorization", "accept-encoding", "host"}
_PLACES = ("path", "query", "querystring", "header", "cookie")
_NOT_IN_KEY = re.compile(r"[^\w.$\[\]-]+")
_SYMBOLS = str.maketrans({"<": "_lt", ">": "_gt"})
_TEXT = {"type": "string"}


class Conversion:
    """Collects an operation's arguments and their places."""

    def __init__(
        self,
        operation: Operation,
        graph: SchemaGraph,
        supplied: Container[tuple[str, str]],
        reserved: list[str],
    ) -> None:
        """`supplied` holds the (place, name) pairs that the developer's options fill in."""
        self._operation, self._graph = operation, graph
        self._taken = set(reserved)
        self._wanted: dict[str, Wanted] = {}
        self._encodings: dict[str, dict[str, Any]] = {}
        self._required: list[str] = []
        self._in_path: dict[str, str] = {}
        self._raw_query: list[str] = []
        self._options: dict[str, Any] = {
            "method": as_literal(operation.method),
            "query": {},
            "headers": {},
        }
        declared = operation.parameters()
        in_path = {p["name"]: p for p in declared if p["in"] == "path"}
        self._path = operation.template(in_path)
        self._add_path_variables(in_path)
        for parameter in declared:
            if parameter["in"] != "path" and _is_argument(parameter, supplied):
                self._add_parameter(parameter)
        self._add_body(operation.request_body())
        answer_types = set(map(media_type, operation.answer_types()))
        if answer_types > {JSON}:
            self._options["headers"]["Accept"] = JSON

    def options(self, base_url: str, room: int) -> tuple[dict[str, Any], int]:
        """The options, with schemas of about `room` characters at most, and the room they took."""
        schemas, used = expand(self._graph, self._wanted, room)
        pieces = VARIABLE.split(self._path.lstrip("/"))
        path = "".join(
            self._in_path[piece.removeprefix("+")] if index % 2 else as_literal(piece)
            for index, piece in enumerate(pieces)
        )
        query = "".join(f"{'&' if '?' in path else '?'}{text}" for text in self._raw_query)
        options = {
            "url": f"{base_url.rstrip('/')}/{path}{query}",
            "description": self._description(),
            "parameters": {key: schemas[key] | self._encodings[key] for key in schemas},
            "required": self._required,
            "safe": True if self._operation.method == "QUERY" else None,
        }
        options |= {key: value for key, value in self._options.items() if value or key == "body"}
        return options, used

    def _description(self) -> str:
        operation = self._operation
        summary, details = (
            prose(operation.fields.get(key) or operation.path_item.get(key))
            for key in ("summary", "description")
        )
        lines = [details] if details.startswith(summary.rstrip(".")) else [summary, details]
        text = "\n".join(filter(None, lines))
        if operation.fields.get("deprecated") is True:
            text = f"Deprecated. {text}"
        address = clip(f"{operation.method} {operation.path}", _MAX_DESCRIPTION // 4)
        return f"{clip(text, _MAX_DESCRIPTION - len(address) - 1)}\n{address}".lstrip()

    def _argument(
        self, name: str, place: str, wanted: Wanted, required: bool, **encoding: Any
    ) -> str:
        """Adds an argument, and returns its placeholder."""
        key = name if name.isalnum() else _NOT_IN_KEY.sub("_", name.translate(_SYMBOLS))
        if key in self._taken or key in ("", "$"):
            key = unique_name(f"{place}_{key}", self._taken)
        self._taken.add(key)
        self._wanted[key] = wanted
        encoding["alias"] = (
            name if key != name and (name not in self._taken or place == "path") else None
        )
        self._encodings[key] = {
            keyword: value for keyword, value in encoding.items() if value is not None
        }
        if required:
            self._required.append(key)
        return f"${{{key}}}"

    def _add_path_variables(self, declared: dict[str, dict[str, Any]]) -> None:
        for variable in dict.fromkeys(VARIABLE.findall(self._path)):
            name = variable.removeprefix("+")
            implied = {"name": name, "in": "path", "allowReserved": name != variable}
            self._add_parameter(implied | declared.get(name, {}) | {"required": True})

    def _add_parameter(self, parameter: dict[str, Any]) -> None:
        name, place = parameter["name"], parameter["in"]
        if place not in _PLACES:
            raise DefinitionError(f"the parameter {name} is in an unknown place, {place!r}")
        media, content = next(iter((parameter.get("content") or {}).items()), ("", parameter))
        in_json = is_json(media_type(media))
        node = self._graph.of(content.get("schema") or _TEXT)
        encoding = (
            {"style": "json"}
            if in_json
            else _style(parameter, node, spreads=place.startswith("query"))
        )
        description = prose(parameter.get("description"))
        placeholder = self._argument(
            name,
            place,
            Wanted(node, description, in_json),
            parameter.get("required") is True,
            **encoding,
        )
        headers = self._options["headers"]
        if place == "path":
            self._in_path[name] = (
                placeholder.replace("{", "{+") if parameter.get("allowReserved") else placeholder
            )
        elif place == "querystring" and media_type(media) != FORM:
            self._raw_query.append(placeholder)
        elif place == "cookie" or (place == "header" and name.lower() == "cookie"):
            if re.search(r"[;=\s]", name):
                raise DefinitionError(f"{name!r} is not a cookie name")
            cookie = f"{as_literal(name)}={placeholder}" if place == "cookie" else placeholder
            headers["Cookie"] = "; ".join(filter(None, [headers.get("Cookie"), cookie]))
        elif place == "header":
            headers[name] = placeholder
        else:
            self._options["query"][as_literal(name)] = placeholder

    def _add_body(self, body: dict[str, Any]) -> None:
        if not body.get("content"):
            return
        content = choose_content(self._operation.spec, self._graph, body["content"])
        is_required = body.get("required") is True
        if content.members is None:
            description = prose(body.get("description")) or content.description
            wanted = Wanted(content.whole, description, is_json(content.media))
            self._options["body"] = self._argument("body", "request", wanted, is_required)
        elif content.members or (is_required and is_json(content.media)):
            # Specs often forget to mark a body as required; only a plain "no" frees its members.
            may_be_absent = body.get("required") is False or content.whole.is_nullable
            self._add_members(content, may_be_absent and not is_required)
        else:
            return
        self._options["omit_empty_body"] = not is_required
        self._options["headers"]["Content-Type"] = as_literal(content.declared)

    def _add_members(self, content: Content, may_be_absent: bool) -> None:
        body = self._options["body"] = {}
        in_json = is_json(content.media)
        for name, member in (content.members or {}).items():
            wanted = Wanted(member, "", in_json)
            is_required = name in content.whole.required and not may_be_absent
            encoding = _member_encoding(content, name, member)
            body[as_literal(name)] = self._argument(name, "body", wanted, is_required, **encoding)


def _is_argument(parameter: dict[str, Any], supplied: Container[tuple[str, str]]) -> bool:
    place, name = parameter["in"], parameter["name"]
    if place == "header":
        return (place, name.lower()) not in supplied and name.lower() not in _NOT_ARGUMENTS
    return (place, name) not in supplied


def _member_encoding(content: Content, name: str, member: SchemaNode) -> dict[str, Any]:
    if not (given := content.encodings.get(name)):
        return {}
    part_type = content.part_type(name)
    if member.is_file and content.media == MULTIPART:
        return {"contentMediaType": part_type} if re.fullmatch(r"[^*,]+", part_type) else {}
    if is_json(part_type) and member.types != ["string"]:
        return {"style": "json"}
    return _style(given, member, spreads=False) if given.keys() & {"style", "explode"} else {}


def _style(given: Mapping[str, Any], node: SchemaNode, spreads: bool) -> dict[str, Any]:
    """Style and explode, where they could matter. In a query, objects spread by default."""
    style = given.get("style") if given.get("style") in STYLES else None
    if (
        node.types
        and not {"array", "object"} & set(node.types)
        and style not in ("label", "matrix")
    ):
        return {}
    explode = given.get("explode") if isinstance(given.get("explode"), bool) else None
    return {
        "style": style or ("form" if spreads and "array" not in node.types else None),
        "explode": explode,
    }
