"""Which of the offered media types a request body takes, and whether its members are flat."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from http_tool_adapters.definition.media import (
    BINARY,
    FORM,
    JSON,
    MULTIPART,
    is_json,
    is_text,
    media_type,
)
from http_tool_adapters.formats.openapi.schema_graph import SchemaGraph, SchemaNode
from http_tool_adapters.formats.openapi.spec import Spec

_TEXT = {"type": "string"}
_FILE = {"type": "string", "format": "binary"}
_ANYTHING: dict[str, Any] = {}
_MAY_BE_JSON = ("*/*", "application/*", "application/*+json")


@dataclass(slots=True)
class Content:
    """A request body in its chosen media type."""

    declared: str  # the Content-Type to send
    media: str
    whole: SchemaNode
    description: str
    encodings: Mapping[str, Any]
    members: dict[str, SchemaNode] | None = None  # None if the body is one argument

    def part_type(self, name: str) -> str:
        return media_type(str((self.encodings.get(name) or {}).get("contentType", "")))


def choose_content(spec: Spec, graph: SchemaGraph, offered: Mapping[str, Any]) -> Content:
    def read(declared: str) -> Content:
        return _content(graph, declared, spec.follow(offered[declared] or {}))

    for upload in (read(declared) for declared in offered if media_type(declared) == MULTIPART):
        if any(member.is_file for member in (upload.members or {}).values()):
            return upload  # no other type can carry the file
    return read(max(offered, key=_preference))


def _preference(declared: str) -> tuple[bool, ...]:
    media = media_type(declared)
    # A merge patch is the resource's own members, which a model writes better than patch steps.
    is_patch = "merge-patch+json" in media
    return (
        media == JSON,
        is_patch,
        is_json(media),
        media == FORM,
        media == MULTIPART,
        media == "*/*",
    )


def _content(graph: SchemaGraph, declared: str, given: Mapping[str, Any]) -> Content:
    node, media = graph.of(given.get("schema") or _ANYTHING), media_type(declared)
    if "*" in media:
        declared = media = JSON if media in _MAY_BE_JSON and not node.is_file else BINARY
    if not (is_json(media) or media == FORM or media.startswith("multipart/")):
        names = f" Its members: {', '.join(map(str, node.properties))}." if node.properties else ""
        description = f"{node.description} As {media}.{names}".lstrip()
        whole = graph.of(_TEXT if is_text(media) else _FILE)
        return Content(declared, media, whole, description, {})
    encodings = {} if is_json(media) else given.get("encoding") or {}
    content = Content(declared, media, node, node.description, encodings)
    if node.types in ([], ["object"]):
        content.members = _members(graph, content)
    return content


def _members(graph: SchemaGraph, content: Content) -> dict[str, SchemaNode] | None:
    node, is_multipart = content.whole, content.media == MULTIPART
    if node.branches and not is_multipart:
        return None
    # Only a flat argument can be a file, so the alternatives of a multipart body are joined.
    holders = [*map(graph.of, node.branches), node]
    if not any(holder.properties or holder.is_closed for holder in holders):
        return None
    members = {name: member for holder in holders for name, member in graph.members(holder).items()}
    members |= {
        n: graph.of(_ANYTHING) for n in node.required if n not in {*members, *node.properties}
    }
    for name, member in members.items():
        part_type = is_multipart and (content.part_type(name) or member.media)
        if part_type and not is_text(part_type) and member.types in ([], ["string"]):
            members[name] = member if member.is_file else graph.of(_FILE)
    return members
