"""A form's fields: what the browser draws, and the arguments that its entries stand for.

An entry is what one field showed: `{"text": ...}`, `{"json": ...}`, `{"files": [...]}` or
`{"members": {...}}`. The browser parses nothing, so `1.10` and a 20-digit ID arrive as typed.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from http_tool_adapters.data.rounding import parse_exact_float
from http_tool_adapters.data.values import as_text, clip, dump
from http_tool_adapters.definition.schema.file_arguments import File, encode_file
from http_tool_adapters.errors import ArgumentError
from http_tool_adapters.notebook.members import Member, label_choices

Entry = Mapping[str, Any]

# Deeper objects are written as JSON, or a large schema would make thousands of fields.
_MAX_DEPTH = 3
_MAX_FIELDS = 200
_MAX_CHOICES = 500
_QUOTED = 20
_AS_TEXT = "\nTo send it as text, tick JSON and put it in double quotes."


def describe_fields(members: Sequence[Member]) -> list[dict[str, Any]]:
    depth = next(d for d in range(_MAX_DEPTH, -1, -1) if not d or _count(members, d) <= _MAX_FIELDS)
    return [
        _describe(member, depth)
        | {
            "initial": _initial(member, _kind(member, depth)),
            "initialJson": _initial(member, "json"),
        }
        for member in members
    ]


def _count(members: Sequence[Member], depth: int) -> int:
    return len(members) + sum(_count(member.members, depth - 1) for member in members if depth)


def _describe(member: Member, depth: int) -> dict[str, Any]:
    kind = _kind(member, depth)
    field = {
        "name": member.name,
        "kind": kind,
        "required": member.required,
        "type": member.type_name,
        "types": member.types,
        "about": " ".join([member.description, *member.limits]).strip(),
    }
    if kind == "choice":
        choices = _choices(member)
        field["choices"] = list(zip(map(dump, choices), label_choices(choices), strict=True))
    elif kind == "group":
        field["members"] = [_describe(inner, depth - 1) for inner in member.members]
    if kind in ("group", "json"):
        field["example"] = clip(_example(member, 2), 300)
    return field


def _kind(member: Member, depth: int) -> str:
    types = set(member.types) - {"null"}
    if member.is_file:
        return "file"
    if member.is_base64:
        return "base64"
    if member.item and member.item.is_file:
        return "files"
    if 0 < len(_choices(member)) <= _MAX_CHOICES:
        return "choice"
    if depth and types == {"object"} and member.members:
        return "group"
    if types and types <= {"object", "array"}:
        return "json"
    return "number" if types and types <= {"integer", "number"} else "text"


def _choices(member: Member) -> list[Any]:
    if member.choices or set(member.types) - {"null"} != {"boolean"}:
        return member.choices
    return [True, False]


def _initial(member: Member, kind: str) -> str:
    default = member.schema.get("default")
    if default is None or kind in ("group", "file", "files"):
        return ""
    return dump(default) if kind in ("choice", "json") else as_text(default)


def _example(member: Member, depth: int) -> str:
    """The shape of its JSON, such as `[{"id": integer}]`."""
    if depth and member.item:
        return f"[{_example(member.item, depth)}]"
    if depth and member.members:
        inner = (f"{dump(m.name)}: {_example(m, depth - 1)}" for m in member.members[:20])
        return "{" + ", ".join(inner) + "}"
    return member.type_name


def read_entries(
    members: Sequence[Member], entries: Entry, contents: Sequence[bytes], prefix: str = ""
) -> dict[str, Any]:
    """Return the values by name. A field that was left empty has no entry. Raises ArgumentError."""
    needed = (member.name for member in members if _is_needed_object(member))
    given: Entry = {**{name: {"members": {}} for name in needed}, **entries}
    return {
        member.name: _read(member, given[member.name], contents, prefix + member.name)
        for member in members
        if member.name in given
    }


def _is_needed_object(member: Member) -> bool:
    """Whether it is an object that must be sent even with none of its members."""
    return member.required and set(member.types) - {"null"} == {"object"} and not member.is_file


def _read(member: Member, entry: Entry, contents: Sequence[bytes], place: str) -> Any:
    if "members" in entry:
        return read_entries(member.members, entry["members"], contents, f"{place}.")
    if "files" in entry:
        schema = (member.item or member).filled.schema
        files = [encode_file(File(contents[f["index"]], f["name"]), schema) for f in entry["files"]]
        return files if member.item else files[0]
    if "json" in entry:
        return _parse(entry["json"], place)
    text, types = entry["text"], set(member.types)
    if text == _initial(member, "text"):  # which may not tell its type: 5 or "5"
        return member.schema.get("default", text)
    may_be_structure = not types or not types.isdisjoint(("object", "array"))
    if may_be_structure and text.lstrip().startswith(("{", "[")):
        return _parse(text, place, _AS_TEXT if not types or "string" in types else "")
    # The tool converts "5" to 5 where it wants a number, as it does for a model.
    return text if types else _as_any_type(text)


def _as_any_type(text: str) -> Any:
    try:
        return json.loads(text, parse_float=parse_exact_float)
    except (ValueError, RecursionError):
        return text


def _parse(text: str, place: str, advice: str = "") -> Any:
    try:
        return json.loads(text, parse_float=parse_exact_float)
    except json.JSONDecodeError as error:
        before = text[max(error.pos - _QUOTED, 0) : error.pos]
        passage = " ".join(f"{before}▶{text[error.pos : error.pos + _QUOTED]}".split())
        raise ArgumentError(
            f"{place}: is not JSON at line {error.lineno}, column {error.colno} "
            f"({error.msg.removesuffix(' at')}): {passage}{advice}"
        ) from None
    except (ValueError, RecursionError):
        raise ArgumentError(f"{place}: is nested too deeply, or has too long a number") from None
