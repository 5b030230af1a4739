"""The options that say how an answer is reduced."""

from collections.abc import Sequence
from dataclasses import dataclass

from http_tool_adapters.data.paths.json_path import JsonPath, parse_path
from http_tool_adapters.data.placeholders import Template
from http_tool_adapters.errors import DefinitionError

# Field name to the fields kept inside it; None keeps it whole.
FieldTree = dict[str, "FieldTree | None"]


@dataclass(frozen=True, slots=True)
class Shaping:
    """What is kept of an answer, and how much of it a model sees."""

    format: str | None = None
    path: JsonPath | None = None
    fields: FieldTree | None = None
    headers: tuple[str, ...] = ()
    select: bool = False
    html_to_markdown: bool = False
    budget: int | None = None
    decodes_base64: bool = False  # whether its reader does, so that it must be masked inside


def parse_response_path(source: str) -> JsonPath | None:
    if Template.parse(source).has_reference:
        raise DefinitionError("cannot hold a reference")
    return parse_path(source) if source.strip() else None


def parse_fields(fields: Sequence[str]) -> FieldTree | None:
    tree: FieldTree = {}
    for field in fields:
        # Lists are looked through anyway, so `tags[*].name` is `tags.name`.
        *parents, last = fixed_keys(field.replace("[*]", "")) or [""]
        if not last:
            raise DefinitionError(f"{field!r} must be a field's name, such as owner.login")
        level: FieldTree | None = tree
        for parent in parents:
            level = None if level is None else level.setdefault(parent, {})
        if level is not None:
            level[last] = None
    return tree or None


def fixed_keys(source: str) -> list[str] | None:
    keys = parse_path(source).keys
    if keys is None or any(key.placeholders for key in keys):
        return None
    return [key.literal for key in keys]
