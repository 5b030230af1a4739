"""A body template. Its Content-Type picks the encoding, and so how values are escaped."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple
from urllib.parse import quote_plus

from http_tool_adapters.data.media import FORM, JSON, charset_of, is_json, media_type
from http_tool_adapters.data.placeholders import Placeholder, Template
from http_tool_adapters.data.values import as_text, dump
from http_tool_adapters.definition.schema.parameters import spread_arguments
from http_tool_adapters.definition.templates.header_templates import header_value
from http_tool_adapters.definition.templates.json_text import (
    Container,
    Node,
    json_fault,
    parse_json,
    split_at_strings,
)
from http_tool_adapters.definition.templates.pairs import Pair, pairs_from_mapping, pairs_from_text
from http_tool_adapters.errors import DefinitionError

_DEFAULT_TYPES = {"json": JSON, "xml": "application/xml"}
_XML_MARKUP = re.compile(r"""<!\[CDATA\[.*?]]>|<!--.*?-->|<(?:"[^"]*"|'[^']*'|[^>])*+>?""", re.S)
_QUOTED = re.compile(r""""[^"]*"|'[^']*'""")
_PART_TYPE = re.compile(r"[\w.+-]+/[\w.+-]+(?: *;(?!.*\$[{<])[ -~]*)?", re.A)
_MARK = "\ud800"  # a lone surrogate, which no checked option can hold


class PartTemplate(NamedTuple):
    """One field of a multipart body."""

    pair: Pair
    content_type: str = ""
    filename: Template = Template.parse("")
    document: "Body | None" = None  # the value again, if its type decides how it is escaped


@dataclass(frozen=True, slots=True)
class Body:
    """Exactly one of `whole`, `documents`, `pairs` and `text` holds the template."""

    encoding: str  # json, json-lines, form, multipart, xml or plain
    content_type: str
    placeholders: tuple[Placeholder, ...]
    omit_empty: bool
    whole: Placeholder | None = None  # the body is this one value
    documents: tuple[Node, ...] = ()
    pairs: tuple[Pair, ...] = ()
    parts: tuple[PartTemplate, ...] = ()  # the pairs again, if the body is multipart
    text: Template | None = None
    # The text again if it is JSON under another type. Every second piece is a JSON string.
    json_pieces: tuple[Template, ...] = ()
    spread: Placeholder | None = None  # an object whose members follow the listed ones

    @property
    def has_reference(self) -> bool:
        return any(not placeholder.is_argument for placeholder in self.placeholders)


def encoding_of(options: Mapping[str, Any]) -> str:
    body = options.get("body", "")
    media = media_type(header_value(options.get("headers", {}), "content-type"))
    start = body.lstrip() if isinstance(body, str) else "{"
    if media == FORM:
        # `curl -d '{...}'` labels JSON as a form, and services read it as JSON all the same.
        is_object = isinstance(body, str) and start[:1] == "{" and not json_fault(body)
        return "json" if is_object else "form"
    if media.startswith("multipart/"):
        return "multipart"
    if re.search(r"ndjson|jsonl", media):
        return "json-lines"
    if is_json(media):
        return "json"
    if re.search(r"[/+](xml|html)$", media) or (not media and start.startswith("<?xml")):
        return "xml"
    if not isinstance(body, str):
        return "json"
    if media or start[:1] not in ("{", "["):
        return "plain"
    return "json" if re.match(r'\[?\s*{\s*"', start) or not json_fault(body) else "plain"


def parse_body(options: Mapping[str, Any], encoding: str) -> Body:
    body, spread = _parse_listed_members(options, encoding), spread_arguments(options)
    return _add_spread(body, Placeholder(spread[0], "argument")) if spread else body


def _add_spread(body: Body, spread: Placeholder) -> Body:
    if body.text is not None and body.encoding == "json":
        body = replace(body, text=None, documents=_parse_json_documents(str(body.text), "json"))
    elif body.text is not None and body.encoding == "form":
        body = replace(body, text=None, pairs=pairs_from_text(body.text))
    if body.encoding == "json" and media_type(body.content_type) != FORM:
        has_members = any(isinstance(n, Container) and n.opening == "{" for n in body.documents)
    else:
        has_members = body.encoding in ("form", "multipart") and not (body.whole or body.text)
    if not has_members:
        raise DefinitionError(f"must be a JSON object or a form, to take {spread.key}'s members")
    return replace(body, spread=spread, placeholders=(*body.placeholders, spread))


def _parse_listed_members(options: Mapping[str, Any], encoding: str) -> Body:
    given = options["body"]
    text = Template.parse(given if isinstance(given, str) else dump(given))
    declared = header_value(options.get("headers", {}), "content-type")
    _check_content_type(declared, text, encoding)
    content_type = declared or _DEFAULT_TYPES.get(encoding, "")
    common = (encoding, content_type, text.placeholders, options.get("omit_empty_body", False))
    if text.only_placeholder:
        return Body(*common, whole=text.only_placeholder)
    if not isinstance(given, str) and encoding == "multipart":
        parts = _parse_parts(given)
        return Body(*common, pairs=tuple(part.pair for part in parts), parts=parts)
    if not isinstance(given, str) and encoding != "json":
        if not isinstance(given, dict) or encoding != "form":
            raise DefinitionError(f"must be text for the Content-Type {media_type(declared)}")
        return Body(*common, pairs=pairs_from_mapping(given, quote_plus))
    if not text.placeholders:
        return Body(*common, text=text)
    if encoding == "plain":
        return Body(*common, text=text, json_pieces=split_at_strings(given))
    if encoding == "form":
        return Body(*common, pairs=pairs_from_text(text))
    if encoding == "xml":
        text = _check_xml_places(text)
        return Body(*common, text=text, json_pieces=split_at_strings(str(text)))
    if encoding == "multipart":
        raise DefinitionError("a multipart body with placeholders must be a mapping")
    return Body(*common, documents=_parse_json_documents(str(text), encoding))


def _parse_parts(given: Any) -> tuple[PartTemplate, ...]:
    if isinstance(given, dict):
        return tuple(map(PartTemplate, pairs_from_mapping(given, str)))
    entries = given if isinstance(given, list) else [given]
    return tuple(part for entry in entries for part in _parse_part_entry(entry))


def _parse_part_entry(entry: Any) -> list[PartTemplate]:
    field = dict(entry) if isinstance(entry, dict) else {}
    content_type, filename = str(field.pop("$type", "")), as_text(field.pop("$filename", ""))
    if len(field) != 1:
        raise DefinitionError(
            "each part of a list is one name with its value, and perhaps $type and $filename"
        )
    if content_type and not _PART_TYPE.fullmatch(content_type):
        raise DefinitionError("$type must be a fixed media type, such as application/json")
    [(name, value)] = field.items()
    text, document = Template.parse(as_text(value)), None
    if content_type and (text.is_mixed or isinstance(value, dict | list)):
        options = {"body": value, "headers": {"Content-Type": content_type}}
        document, field = parse_body(options, encoding_of(options)), {name: ""}
    pairs = pairs_from_mapping(field, str)
    return [PartTemplate(pair, content_type, Template.parse(filename), document) for pair in pairs]


def _check_content_type(declared: str, text: Template, encoding: str) -> None:
    if text.is_mixed and Template.parse(declared.partition(";")[0]).placeholders:
        raise DefinitionError("its Content-Type decides how values are escaped, so must be fixed")
    has_arguments = any(placeholder.is_argument for placeholder in text.placeholders)
    if text.is_mixed and has_arguments and (encoding, media_type(declared)) == ("json", FORM):
        raise DefinitionError("is a JSON template, but its Content-Type says that it is a form")
    try:
        "x".encode(charset_of(declared))
    except LookupError:
        raise DefinitionError("its Content-Type names an unknown charset") from None


def _parse_json_documents(source: str, encoding: str) -> tuple[Node, ...]:
    is_lines = encoding == "json-lines"
    documents = list(filter(str.strip, source.split("\n"))) if is_lines else [source]
    for document in documents:
        if fault := json_fault(document):
            raise DefinitionError(f"is not valid JSON ({fault}); for other text, set Content-Type")
    return tuple(parse_json(document) for document in documents)


def _check_xml_places(text: Template) -> Template:
    """Makes sure that every placeholder is in text or a quoted attribute, where escapes work."""

    def check(match: re.Match[str]) -> str:
        markup = match[0]
        if markup.startswith("<![CDATA["):
            return markup.replace(_MARK, f"]]>{_MARK}<![CDATA[")
        if _MARK in (markup if markup[1:2] in "!?" else _QUOTED.sub("", markup)):
            raise DefinitionError("in XML, a placeholder must be in text or in a quoted attribute")
        return markup

    marked = "".join(part if isinstance(part, str) else _MARK for part in text.parts)
    first, *rest = _XML_MARKUP.sub(check, marked).split(_MARK)
    return Template.of(
        [first, *(part for pair in zip(text.placeholders, rest, strict=True) for part in pair)]
    )
