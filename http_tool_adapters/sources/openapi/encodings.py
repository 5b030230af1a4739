"""How a parameter or a member of a form is spelled, as keywords of the tool's `parameters`."""

import re
from collections.abc import Mapping
from typing import Any

from http_tool_adapters.data.media import is_json, is_text, media_type
from http_tool_adapters.definition.schema.parameters import FREE, STYLES
from http_tool_adapters.sources.openapi.keywords import parse_flag
from http_tool_adapters.sources.openapi.schema_graph import SchemaGraph, SchemaNode

TEXT = {"type": "string"}
FILE = {"type": "string", "format": "binary"}
_STYLES = tuple(style for style in STYLES if style != FREE)  # no spec may make a path free
_STYLE_FIELDS = ("style", "explode", "allowReserved")
_ONE_TYPE = re.compile(r"[\w.+-]+/[\w.+-]+(\s*;[ !#-~]*(\"[ !#-~]*\")?)?", re.ASCII)

Keywords = dict[str, Any]


def style_keywords(given: Mapping[str, Any], node: SchemaNode, spreads: bool) -> Keywords:
    """Gives the style keywords that matter. With `spreads`, an object explodes by default."""
    keywords: Keywords = {"allowReserved": parse_flag(given.get("allowReserved")) or None}
    style = given.get("style") if given.get("style") in _STYLES else None
    is_scalar = node.types and not {"array", "object"} & set(node.types)
    if is_scalar and style not in ("label", "matrix"):
        return keywords
    return keywords | {
        "style": style or ("form" if spreads and "array" not in node.types else None),
        "explode": parse_flag(given.get("explode")),
    }


def form_field(given: Mapping[str, Any], member: SchemaNode) -> Keywords:
    """Gives the style keywords of a URL-encoded form's member, from its Encoding Object."""
    if _has_style(given):
        return style_keywords(given, member, spreads=True)
    is_json_text = any(
        is_json(media_type(offer)) for offer in _split_offers(given.get("contentType"))
    )
    return {"style": "json"} if is_json_text and member.types != ["string"] else {}


def form_part(
    graph: SchemaGraph, version: str, given: Mapping[str, Any], member: SchemaNode
) -> tuple[SchemaNode, Keywords]:
    """Gives what a model writes for a member of a multipart body, and how that is sent."""
    is_list = "array" in member.types
    value = graph.of(member.items) if is_list and member.items is not None else member
    offers = _split_offers(given.get("contentType") or value.media)
    concrete = [offer for offer in offers if _ONE_TYPE.fullmatch(offer)]
    if _is_file(version, value, offers):
        # Of several types, the file's name picks one. So it does of "any bytes" in a schema.
        is_told = len(offers) == len(concrete) == 1 and (
            "contentType" in given or not value.is_file or "octet-stream" not in value.media
        )
        file = member if value.is_file else _replace_value(graph, member, FILE)
        return file, {"contentMediaType": concrete[0] if is_told else None}
    # OpenAPI 3.0 has no styles for parts, but authors who name one, or join a list, mean it.
    is_meant = version != "3.0" or (not offers and (is_list or "style" in given))
    if _has_style(given) and is_meant:
        return member, style_keywords(given, member, spreads=True) | {"allowReserved": None}
    if not concrete:
        return member, {}
    chosen = max(concrete, key=lambda offer: is_json(media_type(offer)))
    keywords: Keywords = {"contentMediaType": chosen}
    if is_json(media := media_type(chosen)):
        # Only 3.2 says that each item is a part; before it, services expect the list whole.
        is_whole = value.types != ["string"] or is_list
        if is_whole and not (is_list and version >= "3.2"):
            keywords["style"] = "json"
    elif "object" in value.types and is_text(media) and media != "text/plain":
        return _replace_value(graph, member, TEXT, describe_media(value, media)), keywords
    return member, keywords


def describe_media(node: SchemaNode, media: str) -> str:
    """Describes a value that the model must write out itself, in this media type."""
    names = f" Its members: {', '.join(map(str, node.properties))}." if node.properties else ""
    return f"As {media}.{names}"


def _has_style(given: Mapping[str, Any]) -> bool:
    return any(given.get(field) is not None for field in _STYLE_FIELDS)


def _split_offers(content_types: Any) -> list[str]:
    return [offer.strip() for offer in str(content_types or "").split(",") if offer.strip()]


def _is_file(version: str, value: SchemaNode, offers: list[str]) -> bool:
    if value.is_file:
        return True
    if value.is_encoded or value.types not in ([], ["string"]):
        return False
    if offers:
        return not is_text(media_type(offers[0]))
    # From 3.1 on, raw bytes are what has no type.
    return version >= "3.1" and not value.types and not value.branches


def _replace_value(
    graph: SchemaGraph, member: SchemaNode, value: dict[str, Any], remark: str = ""
) -> SchemaNode:
    """Gives the member with another schema for its value, or for each of its items."""
    schema = {"type": "array", "items": value} if "array" in member.types else value
    return graph.of(schema | {"description": f"{member.description} {remark}".strip()})
