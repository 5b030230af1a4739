"""Fills in a multipart body. No value can add a part, or a header to one."""

import base64
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import httpx

from http_tool_adapters.data.media import JSON, MULTIPART, charset_of, media_type
from http_tool_adapters.data.placeholders import Placeholder, UnfitValueError, Values
from http_tool_adapters.data.values import as_text
from http_tool_adapters.definition.schema.parameters import Parameter
from http_tool_adapters.definition.templates.body_template import Body, PartTemplate
from http_tool_adapters.errors import ArgumentError
from http_tool_adapters.request.styles import Parameters, render_pair

NOT_IN_PART_NAME = re.compile(r'["\\\x00-\x1f\x7f]')


class Part(NamedTuple):
    """One part, filled in."""

    name: str
    content: bytes
    content_type: str = ""
    filename: str = ""


def encode_parts(parts: list[Part], content_type: str) -> tuple[bytes, str]:
    """Gives the body and its Content-Type. The boundary is random, so no value can foresee it."""
    files = [(p.name, (p.filename or None, p.content, p.content_type or None)) for p in parts]
    encoded = httpx.Request("POST", "/", files=files)
    label = encoded.headers["content-type"].replace(MULTIPART, media_type(content_type))
    return encoded.read(), label


def render_parts(
    body: Body, values: Values, parameters: Parameters, render: Callable[[Body], bytes]
) -> Iterator[Part]:
    """Fills in the parts. `render` is called for a part that is a document of its own."""
    for template in body.parts:
        filename = template.filename.render(values, _check_name)
        if template.document:
            name = template.pair.name.render(values, _check_name)
            yield Part(name, render(template.document), template.content_type, filename)
        else:
            for part in _render_field(template, body, values, parameters):
                yield part._replace(filename=filename) if filename else part


def encode_members(value: dict[str, Any], parameter: Parameter | None) -> Iterator[Part]:
    """Makes a part of each member of an object that is the whole body."""
    schemas = parameter.schema.get("properties", {}) if parameter else {}
    for name, member in value.items():
        schema = schemas.get(name)
        declared = str(schema.get("contentMediaType", "")) if isinstance(schema, dict) else ""
        yield from _encode_value(name, member, declared if declared.isprintable() else "")


def _render_field(
    template: PartTemplate, body: Body, values: Values, parameters: Parameters
) -> Iterator[Part]:
    pair = template.pair
    placeholder = pair.value and pair.value.only_placeholder
    parameter = parameters.get(placeholder.key) if placeholder else None
    value = values.get(placeholder.key) if placeholder else None
    content_type = template.content_type or (parameter.part_type if parameter else "")
    if placeholder and parameter and value is not None and parameter.file_type is not None:
        for file in value if isinstance(value, list) else [value]:
            filename = _check_name(placeholder, file.get("filename") or "file")
            content = decode_file(placeholder, file)
            yield Part(pair.name.fill(values), content, content_type, filename)
    elif (
        parameter
        and isinstance(value, dict | list)
        and parameter.style in (None, "json")
        and parameter.explode is None
    ):
        items = [value] if parameter.style == "json" else value
        yield from _encode_value(pair.name.fill(values), items, content_type)
    else:
        for name, text in render_pair(pair, body.pairs, values, parameters, str):
            if pair.name.placeholders:
                _check_name(pair.name.placeholders[0], name)
            yield _encode_text(name, text or "", content_type)


def _encode_value(name: str, value: Any, content_type: str) -> Iterator[Part]:
    for item in value if isinstance(value, list) else [value]:
        if item is not None:
            implied = JSON if isinstance(item, dict | list) else ""
            yield _encode_text(name, as_text(item), content_type or implied)


def _encode_text(name: str, text: str, content_type: str) -> Part:
    charset = charset_of(content_type)
    try:
        return Part(name, text.encode(charset), content_type)
    except (UnicodeError, LookupError):
        raise ArgumentError(f"{name} has characters that {charset} cannot express") from None


def _check_name(placeholder: Placeholder, value: Any) -> str:
    if NOT_IN_PART_NAME.search(name := as_text(value)):
        raise UnfitValueError(
            placeholder, "cannot have a quote, a backslash or a control character in its name"
        )
    return name


def decode_file(placeholder: Placeholder, file: dict[str, Any]) -> bytes:
    # Models that must fill in every member leave the unused one empty.
    text, encoded = file.get("content"), file.get("content_base64")
    if (text and encoded) or (text is None and encoded is None):
        raise UnfitValueError(placeholder, "needs either content or content_base64")
    try:
        if encoded:
            return base64.b64decode("".join(encoded.split()), validate=True)
        return (text or "").encode()
    except ValueError:
        raise UnfitValueError(placeholder, "content_base64 is not valid Base64") from None
