"""Which of the offered media types a request body takes, and whether its members are flat."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from http_tool_adapters.data.media import (
    BINARY,
    FORM,
    JSON,
    MULTIPART,
    is_json,
    is_text,
    media_type,
)
from http_tool_adapters.sources.openapi.encodings import (
    FILE,
    TEXT,
    Keywords,
    describe_media,
    form_field,
    form_part,
)
from http_tool_adapters.sources.openapi.schema_graph import SchemaGraph, SchemaNode
from http_tool_adapters.sources.openapi.spec import Spec

_ANYTHING: dict[str, Any] = {}
_MAY_BE_JSON = ("*/*", "application/*", "application/*+json")


class Member(NamedTuple):
    """A member of a body that is an argument of its own."""

    node: SchemaNode
    keywords: Keywords


class Content(NamedTuple):
    """A request body in its chosen media type."""

    declared: str  # the Content-Type to send
    media: str
    whole: SchemaNode
    description: str
    members: dict[str, Member] | None = None  # None if the body is one argument


def choose_content(spec: Spec, graph: SchemaGraph, offered: Mapping[str, Any]) -> Content:
    def read(declared: str) -> Content:
        return _read_content(graph, spec.version, declared, spec.follow(offered[declared] or {}))

    for upload in (read(declared) for declared in offered if media_type(declared) == MULTIPART):
        nodes = [member.node for member in (upload.members or {}).values()]
        if any(node.is_file or (node.items and graph.of(node.items).is_file) for node in nodes):
            return upload  # no other type can carry the file
    return read(max(offered, key=_rank_media_type))


def _rank_media_type(declared: str) -> tuple[bool, ...]:
    media = media_type(declared)
    # A merge patch is the resource's own members, which a model writes better than patch steps.
    merges = "merge-patch+json" in media
    return media == JSON, merges, is_json(media), media == FORM, media == MULTIPART, media == "*/*"


def _read_content(
    graph: SchemaGraph, version: str, declared: str, given: Mapping[str, Any]
) -> Content:
    node, media = graph.of(given.get("schema") or _ANYTHING), media_type(declared)
    if "*" in media:
        declared = media = JSON if media in _MAY_BE_JSON and not node.is_file else BINARY
    is_multipart = media.startswith("multipart/")
    if not (is_json(media) or media == FORM or is_multipart):
        text = node if node.is_encoded else graph.of(TEXT)
        description = f"{node.description} {describe_media(node, media)}".lstrip()
        return Content(declared, media, text if is_text(media) else graph.of(FILE), description)
    content = Content(declared, media, node, node.description)
    # Only a flat argument can be a file, so the alternatives of a multipart body are joined.
    if node.types not in ([], ["object"]) or (node.branches and media != MULTIPART):
        return content
    holders = [*map(graph.of, node.branches), node]
    if not any(holder.properties or holder.is_closed for holder in holders):
        return content

    def encode(name: str, member: SchemaNode) -> Member:
        encoding = {} if is_json(media) else (given.get("encoding") or {}).get(name) or {}
        if is_multipart:
            return Member(*form_part(graph, version, encoding, member))
        return Member(member, form_field(encoding, member) if encoding else {})

    members = {n: encode(n, m) for holder in holders for n, m in graph.members(holder).items()}
    for name in node.required:
        if name not in members and name not in node.properties:
            members[name] = Member(graph.of(_ANYTHING), {})
    return content._replace(members=members)
