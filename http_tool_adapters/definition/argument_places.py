"""Where a tool's arguments go, and under which names the service gets them."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple, Self
from urllib.parse import unquote_plus

from http_tool_adapters.data.placeholders import Placeholder, Template, argument_keys
from http_tool_adapters.definition.schema.parameters import Parameter, build_parameters
from http_tool_adapters.definition.templates.body_template import Body, encoding_of, parse_body
from http_tool_adapters.definition.templates.header_templates import Headers, parse_headers
from http_tool_adapters.definition.templates.json_text import Container, Node
from http_tool_adapters.definition.templates.pairs import Pair, query_pairs
from http_tool_adapters.definition.templates.url_template import UrlTemplate, parse_url
from http_tool_adapters.errors import DefinitionError

TEMPLATED = ("method", "url", "query", "headers", "body", "auth", "api_keys", "response_path")
_NOTHING = Template.of([])


class Field(NamedTuple):
    """A named part of a request. A nested JSON member is named as in a form: `a[b]`."""

    place: str  # path, query, header, cookie, form or json
    name: Template
    value: Template


class Places(NamedTuple):
    """A tool's arguments, and the parts of its request."""

    parameters: Mapping[str, Parameter]
    url: UrlTemplate
    body: Body | None
    fields: tuple[Field, ...]

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Self:
        """Parses checked options. Raises DefinitionError if they describe no request."""
        keys = argument_keys([options.get(option) for option in TEMPLATED])
        listed, faults = build_parameters(options, keys, takes_files=False)
        if faults:
            raise DefinitionError(*faults)
        parameters = {p.key: p for p in listed if not p.is_built_in}
        url, headers = parse_url(options.get("url", "")), parse_headers(options.get("headers", {}))
        body = parse_body(options, encoding_of(options)) if "body" in options else None
        return cls.from_parts(parameters, url, query_pairs(options.get("query", {})), headers, body)

    @classmethod
    def from_parts(
        cls,
        parameters: Mapping[str, Parameter],
        url: UrlTemplate,
        query: Iterable[Pair],
        headers: Headers,
        body: Body | None,
    ) -> Self:
        fields = [
            Field("path", Template.of([parameter.alias or parameter.key]), Template.of([found]))
            for found in url.path.placeholders
            if (parameter := parameters.get(found.key))
        ]
        fields += _read_pairs("query", (*url.query, *query), unquote_plus)
        fields += [Field("header", Template.of([h.name]), h.value) for h in headers.fields]
        fields += _read_pairs("cookie", headers.cookies, str)
        if body:
            decode = unquote_plus if body.encoding == "form" else str
            fields += _read_pairs("form", body.pairs, decode)
            fields += [field for node in body.documents for field in _read_json(node, _NOTHING)]
        return cls(parameters, url, body, tuple(fields))

    def wire_names(self) -> dict[str, set[str]]:
        """Maps each argument's key to the names of the fields that it fills alone."""
        names: dict[str, set[str]] = {key: set() for key in self.parameters}
        for field in self.fields:
            sole = field.value.only_placeholder
            if sole and sole.key in names and field.name.parts and not field.name.placeholders:
                names[sole.key].add(field.name.literal)
        return names

    def open_objects(self) -> list[Parameter]:
        """Lists the object arguments whose members are sent as separate fields."""
        in_body = [self.body.whole, self.body.spread] if self.body else []
        keys = [found.key for found in in_body if found]
        for field in self.fields:
            sole = field.value.only_placeholder
            parameter = self.parameters.get(sole.key) if sole else None
            if parameter and field.place != "json" and _is_exploded(parameter):
                keys.append(parameter.key)
        return [self.parameters[key] for key in dict.fromkeys(keys) if key in self.parameters]


def _is_exploded(parameter: Parameter) -> bool:
    if parameter.explode is None:
        return parameter.style in ("form", "cookie")
    return parameter.explode and parameter.style not in (None, "deepObject", "json")


def _read_pairs(place: str, pairs: Iterable[Pair], decode: Callable[[str], str]) -> list[Field]:
    return [Field(place, pair.name.map_literals(decode), pair.value or _NOTHING) for pair in pairs]


def _read_json(node: Node, name: Template) -> Iterator[Field]:
    if not isinstance(node, Container):
        yield Field("json", name, Template.of([node]) if isinstance(node, Placeholder) else node)
        return
    for index, member in enumerate(node.members):
        own = member.name.parts if member.key else (str(index),)
        if name.parts:
            yield from _read_json(member.value, Template.of([*name.parts, "[", *own, "]"]))
        else:  # the items of a body that is a list are each like a body
            yield from _read_json(member.value, member.name)
