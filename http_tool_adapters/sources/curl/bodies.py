"""The text that -d, --json and --url-query give, and the parts that -F gives."""

import re
from itertools import groupby
from typing import Any
from urllib.parse import quote_plus

from http_tool_adapters.data.placeholders import Template
from http_tool_adapters.errors import DefinitionError
from http_tool_adapters.sources.curl.flags import DATA, FORMS, Flags

_WORD = r'\s*+(?:"(?P<quoted>(?:[^"\\]|\\.)*+)"\s*+(?![^;])|(?P<bare>[^;]*+))'
_CONTENT = re.compile(_WORD, re.S)
# A type goes on through its own parameters, as in `;type=text/plain;charset=utf-8`.
_ATTRIBUTE = re.compile(
    r";\s*+(?:type=(?P<type>[^;]++(?:;(?!\s*+(?:filename|headers|encoder)=)[^;]++)*+)"
    rf"|filename={_WORD}|\Z)",
    re.S | re.I,
)


def join_data(flags: Flags) -> str | None:
    pieces: list[str] = []
    for flag, value in flags.given:
        if flag in DATA:
            pieces += ["&" if pieces and flag != "json" else "", _read_data(flags, flag, value)]
    return "".join(pieces) if pieces else None


def list_url_queries(flags: Flags) -> list[str]:
    return [
        value[1:] if value.startswith("+") else _urlencode(flags, "url-query", value)
        for value in flags.values("url-query")
    ]


def _read_data(flags: Flags, flag: str, value: str) -> str:
    if flag == "data-urlencode":
        return _urlencode(flags, flag, value)
    if flag == "data-raw" or not value.startswith("@"):
        return value
    text = flags.read(flag, value[1:])
    return text if flag in ("data-binary", "json") else re.sub("[\r\n]", "", text)


def _urlencode(flags: Flags, flag: str, value: str) -> str:
    name, content = Template.parse(value).partition("=")
    if content is None:
        name, file = name.partition("@")
        if file is None:
            return str(name.map_literals(quote_plus))
        content = Template.parse(flags.read(flag, str(file)))
    encoded = str(content.map_literals(quote_plus))
    return f"{name}={encoded}" if name.parts else encoded


def read_form(flags: Flags, is_multipart: bool) -> dict[str, Any]:
    """Gives the body as a mapping, unless that would lose the order, a type or a file name."""
    parameters: dict[str, Any] = {}
    parts = [
        _read_part(flags, flag, text, parameters) for flag, text in flags.given if flag in FORMS
    ]
    names = [name for name, _, _ in parts]
    has_attributes = any(attributes for _, _, attributes in parts)
    if has_attributes and not is_multipart:
        raise DefinitionError("-F/--form sends parts; remove the Content-Type that says otherwise")
    by_name: dict[str, list[str]] = {}
    for name, value, _ in parts:
        by_name.setdefault(name, []).append(value)
    body: object = {name: values if values[1:] else values[0] for name, values in by_name.items()}
    if has_attributes or (is_multipart and len(list(groupby(names))) > len(by_name)):
        body = [{name: value} | attributes for name, value, attributes in parts]
    return {"body": body, "parameters": parameters or None}


def _read_part(
    flags: Flags, flag: str, text: str, parameters: dict[str, Any]
) -> tuple[str, str, dict[str, str]]:
    """Reads a part's name, value and attributes. A file argument is added to `parameters`."""
    name, equals, value = text.partition("=")
    if not equals:
        raise DefinitionError("-F/--form must be name=value")
    if flag == "form-string":
        return name, value, {}
    source = value[0] if value.startswith(("@", "<")) else ""
    content, attributes = _split_attributes(value.removeprefix(source))
    placeholder = Template.parse(content).only_placeholder
    if source == "@" and placeholder and placeholder.is_argument:
        typed = {"contentMediaType": attributes.pop("$type")} if "$type" in attributes else {}
        parameters[placeholder.key] = {"format": "binary"} | typed
        return name, str(placeholder), attributes
    if source == "@":
        attributes = {"$filename": content} | attributes
    return name, flags.read(flag, content) if source else content, attributes


def _split_attributes(value: str) -> tuple[str, dict[str, str]]:
    """Splits a part's content from the attributes that follow it."""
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
            attributes["$filename"] = _unquote_word(attribute)
        position = attribute.end()
    return _unquote_word(content), attributes


def _unquote_word(match: re.Match[str]) -> str:
    if match["quoted"] is None:
        return match["bare"].strip()
    return re.sub(r'\\(["\\])', r"\1", match["quoted"])
