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
from http_tool_adapters.formats.openapi.shapes import Shape, Shapes
from http_tool_adapters.formats.openapi.spec import Spec

_TEXT = {"type": "string"}
_FILE = {"type": "string", "format": "binary"}
_ANYTHING: dict[str, Any] = {}
_MAY_BE_JSON = ("*/*", "application/*", "application/*+json")


@dataclass(slots=True)
class Content:
    declared: str  # the Content-Type to send
    media: str
    whole: Shape
    description: str
    encodings: Mapping[str, Any]
    members: dict[str, Shape] | None = None  # None if the body is one argument

    def part_type(self, name: str) -> str:
        return media_type(str((self.encodings.get(name) or {}).get("contentType", "")))


def choose_content(spec: Spec, shapes: Shapes, offered: Mapping[str, Any]) -> Content:
    def read(declared: str) -> Content:
        return _content(shapes, declared, spec.follow(offered[declared] or {}))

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


def _content(shapes: Shapes, declared: str, given: Mapping[str, Any]) -> Content:
    shape, media = shapes.of(given.get("schema") or _ANYTHING), media_type(declared)
    if "*" in media:
        declared = media = JSON if media in _MAY_BE_JSON and not shape.is_file else BINARY
    if not (is_json(media) or media == FORM or media.startswith("multipart/")):
        names = (
            f" Its members: {', '.join(map(str, shape.properties))}." if shape.properties else ""
        )
        description = f"{shape.description} As {media}.{names}".lstrip()
        whole = shapes.of(_TEXT if is_text(media) else _FILE)
        return Content(declared, media, whole, description, {})
    encodings = {} if is_json(media) else given.get("encoding") or {}
    content = Content(declared, media, shape, shape.description, encodings)
    if shape.types in ([], ["object"]):
        content.members = _members(shapes, content)
    return content


def _members(shapes: Shapes, content: Content) -> dict[str, Shape] | None:
    shape, is_multipart = content.whole, content.media == MULTIPART
    if shape.branches and not is_multipart:
        return None
    # Only a flat argument can be a file, so the alternatives of a multipart body are joined.
    holders = [*map(shapes.of, shape.branches), shape]
    if not any(holder.properties or holder.is_closed for holder in holders):
        return None
    members = {
        name: member for holder in holders for name, member in shapes.members(holder).items()
    }
    members |= {
        n: shapes.of(_ANYTHING) for n in shape.required if n not in {*members, *shape.properties}
    }
    for name, member in members.items():
        part_type = is_multipart and (content.part_type(name) or member.media)
        if part_type and not is_text(part_type) and member.types in ([], ["string"]):
            members[name] = member if member.is_file else shapes.of(_FILE)
    return members
