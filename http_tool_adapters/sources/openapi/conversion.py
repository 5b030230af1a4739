"""One operation as the options of an ordinary tool."""

import re
from collections.abc import Container
from typing import Any

from http_tool_adapters.data.media import FORM, JSON, is_json, media_type
from http_tool_adapters.data.names import argument_key
from http_tool_adapters.data.placeholders import as_literal
from http_tool_adapters.data.schema.coercion import coerce
from http_tool_adapters.data.values import as_text, plain
from http_tool_adapters.definition.mistakes import names_a_session
from http_tool_adapters.definition.schema.parameters import validator_for
from http_tool_adapters.definition.templates.credentials import names_a_credential
from http_tool_adapters.definition.templates.header_templates import COMPUTED
from http_tool_adapters.errors import DefinitionError
from http_tool_adapters.sources.openapi.content import Content, choose_content
from http_tool_adapters.sources.openapi.encodings import TEXT, style_keywords
from http_tool_adapters.sources.openapi.expansion import Wanted, expand
from http_tool_adapters.sources.openapi.keywords import parse_flag
from http_tool_adapters.sources.openapi.operations import VARIABLE, SpecOperation
from http_tool_adapters.sources.openapi.schema_graph import SchemaGraph, SchemaNode
from http_tool_adapters.sources.prose import describe_operation, prose

# OpenAPI says to ignore the first three as parameters; the executor sets the others.
_NOT_ARGUMENTS = COMPUTED | {"accept", "content-type", "authorization", "accept-encoding", "host"}
_PLACES = ("path", "query", "querystring", "header", "cookie")


class Conversion:
    """Collects an operation's arguments and their places."""

    def __init__(
        self,
        operation: SpecOperation,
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
                self._place(parameter, self._add_parameter(parameter))
        self.lacks_authorization = ("header", "authorization") not in supplied and any(
            (p["in"], p["name"].lower()) == ("header", "authorization") and p["required"]
            for p in declared
        )
        self._add_body(operation.request_body())
        answer_types = set(map(media_type, operation.answer_types()))
        if answer_types > {JSON}:
            self._options["headers"]["Accept"] = JSON

    def options(self, base_url: str, room: int) -> tuple[dict[str, Any], int]:
        """Gives the options, with schemas of about `room` characters, and the room they took."""
        schemas, used = expand(self._graph, self._wanted, room)
        pieces = VARIABLE.split(self._path.lstrip("/"))
        path = "".join(
            self._in_path[piece.removeprefix("+")] if index % 2 else as_literal(piece)
            for index, piece in enumerate(pieces)
        )
        query = "".join(f"{'&' if '?' in path else '?'}{text}" for text in self._raw_query)
        options = {
            "url": f"{base_url.rstrip('/')}/{path}{query}",
            "description": self._describe(),
            "parameters": {key: schemas[key] | self._encodings[key] for key in schemas},
            "required": self._required,
            "safe": True if self._operation.method == "QUERY" else None,
        }
        options |= {key: value for key, value in self._options.items() if value or key == "body"}
        return options, used

    def _describe(self) -> str:
        operation = self._operation
        summary, details = (
            prose(operation.fields.get(key) or operation.path_item.get(key))
            for key in ("summary", "description")
        )
        lines = [details] if details.startswith(summary.rstrip(".")) else [summary, details]
        text = "\n".join(filter(None, lines))
        if operation.fields.get("deprecated") is True:
            text = f"Deprecated. {text}"
        return describe_operation(text, f"{operation.method} {operation.path}")

    def _add_argument(
        self, name: str, place: str, wanted: Wanted, required: bool, **encoding: Any
    ) -> str:
        """Adds an argument, and returns its placeholder."""
        key = argument_key(name, place, self._taken)
        self._taken.add(key)
        self._wanted[key] = wanted
        if key != name and (name not in self._taken or place == "path"):
            encoding["alias"] = name
        self._encodings[key] = {k: value for k, value in encoding.items() if value is not None}
        if required:
            self._required.append(key)
        return f"${{{key}}}"

    def _add_path_variables(self, declared: dict[str, dict[str, Any]]) -> None:
        for variable in dict.fromkeys(VARIABLE.findall(self._path)):
            name = variable.removeprefix("+")
            parameter = declared.get(name) or declared.get(variable) or {}
            parameter = parameter | {"name": name, "in": "path", "required": True}
            placeholder = self._add_parameter(parameter)
            keeps_slashes = name != variable or parse_flag(parameter.get("allowReserved"))
            self._in_path[name] = placeholder.replace("{", "{+") if keeps_slashes else placeholder

    def _add_parameter(self, parameter: dict[str, Any]) -> str:
        name, place = parameter["name"], parameter["in"]
        if place not in _PLACES:
            raise DefinitionError(f"the parameter {name} is in an unknown place, {place!r}")
        media, content = next(iter((parameter.get("content") or {}).items()), ("", parameter))
        in_json = is_json(media_type(media))
        node = self._graph.of(self._operation.spec.follow(content).get("schema") or TEXT)
        spreads = place.startswith("query")
        encoding = {"style": "json"} if in_json else style_keywords(parameter, node, spreads)
        wanted = Wanted(node, prose(parameter.get("description")), in_json)
        is_required = parameter["required"] is True
        is_session = place == "cookie" and names_a_session(name)
        default = _find_usable_default(name, node) if is_required and not is_session else None
        is_required = is_required and default is None
        return self._add_argument(name, place, wanted, is_required, default=default, **encoding)

    def _place(self, parameter: dict[str, Any], placeholder: str) -> None:
        name, place, headers = parameter["name"], parameter["in"], self._options["headers"]
        media = next(iter(parameter.get("content") or [""]))
        if place == "querystring" and media_type(media) != FORM:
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
        is_required = parse_flag(body.get("required")) is True
        if content.members is None:
            description = prose(body.get("description")) or content.description
            wanted = Wanted(content.whole, description, is_json(content.media))
            self._options["body"] = self._add_argument("body", "request", wanted, is_required)
        elif content.members or content.whole.is_open or (is_required and is_json(content.media)):
            # Specs often forget to mark a body as required; only a plain "no" frees its members.
            may_be_absent = parse_flag(body.get("required")) is False or content.whole.is_nullable
            self._add_members(content, may_be_absent and not is_required)
        else:
            return
        self._options["omit_empty_body"] = not is_required
        self._options["headers"]["Content-Type"] = as_literal(content.declared)

    def _add_members(self, content: Content, may_be_absent: bool) -> None:
        body = self._options["body"] = {}
        in_json, members = is_json(content.media), content.members or {}
        for name, (member, encoding) in members.items():
            wanted = Wanted(member, "", in_json)
            is_required = name in content.whole.required and not may_be_absent
            # The fields of a form are parameters in Swagger 2.0.
            is_parameter = self._operation.spec.is_swagger and not in_json
            default = _find_usable_default(name, member) if is_required and is_parameter else None
            body[as_literal(name)] = self._add_argument(
                name, "body", wanted, is_required and default is None, default=default, **encoding
            )
        if content.whole.is_open:
            values = content.whole.more_members or True
            extra = self._graph.of({"type": "object", "additionalProperties": values})
            wanted = Wanted(extra, "Any further members of the body.", in_json)
            read_only = [str(name) for name in content.whole.properties if str(name) not in members]
            self._add_argument(
                "extra_members", "body", wanted, False, spread=True, forbidden=read_only or None
            )


def _is_argument(parameter: dict[str, Any], supplied: Container[tuple[str, str]]) -> bool:
    place, name = parameter["in"], parameter["name"]
    if place == "header":
        return (place, name.lower()) not in supplied and name.lower() not in _NOT_ARGUMENTS
    return (place, name) not in supplied


def _find_usable_default(name: str, node: SchemaNode) -> Any:
    """Gives the default if it can be sent. A credential's default is only ever an example."""
    if node.default is None or node.branches or node.is_file or names_a_credential(name):
        return None
    try:
        default = coerce(plain(node.default), node.keywords, False)
    except ValueError:
        return None
    items = default if isinstance(default, list) else [default]
    is_plain = items and all(
        as_text(item) and as_text(item).isprintable() and not isinstance(item, dict | list)
        for item in items
    )
    return default if is_plain and validator_for(node.keywords).is_valid(default) else None
