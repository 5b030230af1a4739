"""The parts that -F and --form-string give."""

import re
from itertools import groupby
from typing import Any, NamedTuple

from http_tool_adapters.data.placeholders import Template
from http_tool_adapters.errors import DefinitionError
from http_tool_adapters.sources.curl.flags import FORMS, Flags

_WORD = r'\s*+(?:"(?P<quoted>(?:[^"\\]|\\.)*+)"\s*+(?![^;])|(?P<bare>[^;]*+))'
_CONTENT = re.compile(_WORD, re.S)
# A type goes on through its own parameters, as in `;type=text/plain;charset=utf-8`.
_ATTRIBUTE = re.compile(
    r";\s*+(?:type=(?P<type>[^;]++(?:;(?!\s*+(?:filename|headers|encoder)=)[^;]++)*+)"
    rf"|filename={_WORD}|\Z)",
    re.S | re.I,
)


class _Field(NamedTuple):
    """One part of the form."""

    name: str
    value: str
    attributes: dict[str, str]  # $type and $filename
    parameters: dict[str, Any]  # declares the argument, if the part is a file


def form_options(flags: Flags, is_multipart: bool) -> dict[str, Any]:
    fields = [_field(flags, flag, value) for flag, value in flags.given if flag in FORMS]
    parameters = {key: schema for field in fields for key, schema in field.parameters.items()}
    return {"body": _body(fields, is_multipart), "parameters": parameters or None}


def _body(fields: list[_Field], is_multipart: bool) -> object:
    """A mapping, unless that would lose the order, a type or a file name."""
    by_name: dict[str, list[str]] = {}
    for field in fields:
        by_name.setdefault(field.name, []).append(field.value)
    has_attributes = any(field.attributes for field in fields)
    if has_attributes and not is_multipart:
        raise DefinitionError("-F/--form sends parts; remove the Content-Type that says otherwise")
    is_interleaved = len(list(groupby(field.name for field in fields))) > len(by_name)
    if has_attributes or (is_interleaved and is_multipart):
        return [{field.name: field.value} | field.attributes for field in fields]
    return {name: values if values[1:] else values[0] for name, values in by_name.items()}


def _field(flags: Flags, flag: str, text: str) -> _Field:
    name, equals, value = text.partition("=")
    if not equals:
        raise DefinitionError("-F/--form must be name=value")
    if flag == "form-string":
        return _Field(name, value, {}, {})
    source = value[0] if value.startswith(("@", "<")) else ""
    content, attributes = _split(value.removeprefix(source))
    placeholder = Template.parse(content).only_placeholder
    if source == "@" and placeholder and placeholder.is_argument:
        schema = {"format": "binary"}
        if "$type" in attributes:
            schema["contentMediaType"] = attributes.pop("$type")
        return _Field(name, str(placeholder), attributes, {placeholder.key: schema})
    if source == "@":
        attributes = {"$filename": content} | attributes
    return _Field(name, flags.read(flag, content) if source else content, attributes, {})


def _split(value: str) -> tuple[str, dict[str, str]]:
    """The content, and the attributes that follow it."""
    content = _CONTENT.match(value)
    assert content  # the pattern also matches nothing
    attributes, position = {}, content.end()
    while position < len(value):
        if not (attribute := _ATTRIBUTE.match(value, position)):
            raise DefinitionError(
                "-F/--form takes only ;type= and ;filename=; for a plain ; use --form-string"
            )
        if attribute["type"]:
            attributes["$type"] = attribute["type"].strip()
        elif attribute.lastgroup:
            attributes["$filename"] = _word(attribute)
        position = attribute.end()
    return _word(content), attributes


def _word(match: re.Match[str]) -> str:
    if match["quoted"] is None:
        return match["bare"].strip()
    return re.sub(r'\\(["\\])', r"\1", match["quoted"])
