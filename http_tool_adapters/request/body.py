"""Fills in a body template. No value can change the structure of JSON, a form or XML."""

import json
import re
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import quote_plus

from http_tool_adapters.data.media import BINARY, FORM, JSON, charset_of, is_json, media_type
from http_tool_adapters.data.placeholders import Placeholder, Template, UnfitValueError, Values
from http_tool_adapters.data.values import as_text, dump
from http_tool_adapters.definition.schema.parameters import FREE
from http_tool_adapters.definition.templates.body_template import Body
from http_tool_adapters.definition.templates.json_text import (
    Container,
    Member,
    Node,
    is_json_container,
)
from http_tool_adapters.errors import ArgumentError
from http_tool_adapters.request.headers import HeaderField
from http_tool_adapters.request.multipart import (
    Part,
    decode_file,
    encode_members,
    encode_parts,
    render_parts,
)
from http_tool_adapters.request.styles import Parameters, join_fields, render_pairs, spread_members

PLAIN = "text/plain; charset=utf-8"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# White space too, which a parser would otherwise normalise.
_XML_ESCAPES = str.maketrans(
    {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"} | {c: f"&#{ord(c)};" for c in "'\r\n\t"}
)


class Content(NamedTuple):
    """A body, encoded."""

    data: bytes
    content_type: str  # used unless a header gives one
    type_is_fixed: bool = False  # even then, since the data depends on it
    has_reference: bool = False

    def suits(self, label: HeaderField | None) -> bool:
        """Whether it can go under a Content-Type that a header gives."""
        if label is None:
            return False
        return not self.type_is_fixed or (
            self.content_type == JSON and is_json(media_type(label.value))
        )


def render_body(body: Body, values: Values, parameters: Parameters) -> Content | None:
    if body.omit_empty and not any(placeholder.key in values for placeholder in body.placeholders):
        return None
    if body.whole:
        content = (
            _render_whole(body, body.whole, values, parameters)
            if body.whole.key in values
            else None
        )
    elif body.text:
        content = _encode(body, _render_text(body, body.text, values), PLAIN)
    elif body.encoding == "form":
        fields = [field for _, field in render_pairs(body.pairs, values, parameters, quote_plus)]
        content = _encode(body, join_fields(fields), FORM)
    elif body.encoding == "multipart":
        render = partial(_render_document, values=values, parameters=parameters)
        content = _encode_multipart(body, list(render_parts(body, values, parameters, render)))
    else:
        ending = "\n" if body.encoding == "json-lines" else ""
        text = "".join(_render_json(node, values) + ending for node in body.documents)
        content = _encode(body, text, JSON)
    return content and content._replace(has_reference=body.has_reference)


def _render_document(body: Body, values: Values, parameters: Parameters) -> bytes:
    content = render_body(body, values, parameters)
    return content.data if content else b""


def _encode(body: Body, text: str, content_type: str) -> Content:
    charset = charset_of(body.content_type)
    try:
        return Content(text.encode(charset), body.content_type or content_type)
    except UnicodeError:
        raise ArgumentError(f"the body has characters that {charset} cannot express") from None


def _render_whole(
    body: Body, placeholder: Placeholder, values: Values, parameters: Parameters
) -> Content | None:
    value, parameter = values[placeholder.key], parameters.get(placeholder.key)
    if parameter and parameter.style == FREE and isinstance(value, str):
        return encode_text(value)
    if body.encoding == "json" and placeholder.is_argument:
        return _encode(body, dump(value), JSON)
    if value is None:
        return None
    if parameter and parameter.file_type is not None and isinstance(value, dict):
        return Content(decode_file(placeholder, value), parameter.file_type or BINARY)
    if body.encoding == "form" and isinstance(value, dict):
        return _encode(body, join_fields(spread_members(placeholder, value, quote_plus)), FORM)
    if body.encoding == "multipart" and isinstance(value, dict):
        return _encode_multipart(body, list(encode_members(value, parameter)))
    if body.encoding == "json-lines" and isinstance(value, list):
        return _encode(body, "".join(f"{dump(item)}\n" for item in value), JSON)
    return _encode(body, as_text(value), JSON if isinstance(value, dict | list) else PLAIN)


def encode_text(text: str) -> Content:
    """Encodes a body that the caller wrote as text, and labels it as JSON if it is that."""
    return Content(text.encode(), JSON if is_json_container(text) else PLAIN)


def _render_text(body: Body, text: Template, values: Values) -> str:
    def escape(placeholder: Placeholder, value: Any) -> str:
        return _escape_xml(placeholder, value) if body.encoding == "xml" else as_text(value)

    def escape_in_string(placeholder: Placeholder, value: Any) -> str:
        escaped = escape(placeholder, value)
        # A literal credential was lifted from this text as written, escapes and all.
        return escaped if placeholder.kind == "literal" else dump(escaped)[1:-1]

    return "".join(
        piece.render(values, escape_in_string if index % 2 else escape)
        for index, piece in enumerate(body.json_pieces or [text])
    )


def _escape_xml(placeholder: Placeholder, value: Any) -> str:
    text = as_text(value)
    if _NOT_IN_XML.search(text):
        raise UnfitValueError(placeholder, "has a control character, which XML cannot hold")
    return text.translate(_XML_ESCAPES)


def _render_json(node: Node, values: Values) -> str:
    if isinstance(node, Placeholder):
        return dump(values.get(node.key))
    if isinstance(node, Template):
        return node.render(values, lambda _, value: dump(as_text(value))[1:-1])
    kept = [
        m for m in node.members if not isinstance(m.value, Placeholder) or m.value.key in values
    ]
    _check_keys(node, kept, values)
    texts = []
    for before, key, value, after in kept:
        name = _render_json(key, values) if key else ""
        texts.append(f"{before}{name}{_render_json(value, values)}{after}")
    return f"{node.opening}{','.join(texts)}{node.closing}"


def _check_keys(node: Container, kept: list[Member], values: Values) -> None:
    """Refuses a key from a value if it could pass for another member."""
    for member in kept:
        if member.key and member.key.placeholders:
            texts = (_render_json(m.key, values) for m in node.members if m.key)
            keys = [json.loads(text.rstrip()[:-1]) for text in texts]
            if keys.count(keys[node.members.index(member)]) > 1:
                source = member.key.placeholders[0]
                raise UnfitValueError(source, "names a member that the body already has")


def _encode_multipart(body: Body, parts: list[Part]) -> Content | None:
    return Content(*encode_parts(parts, body.content_type), type_is_fixed=True) if parts else None
