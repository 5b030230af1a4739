"""An operation in one line: enough for a model to call it."""

import re
from collections.abc import Mapping
from typing import Any

from http_tool_adapters.data.schema.json_schema import branches_of, types_of
from http_tool_adapters.data.values import clip, dump
from http_tool_adapters.definition.model import Definition
from http_tool_adapters.definition.schema.file_arguments import is_base64, is_upload

_SHORT_TYPES = {"string": "str", "integer": "int", "boolean": "bool", "number": "float"}
_TELLING_FORMATS = ("date", "date-time")
_MAX_CHOICES, _MAX_MEMBERS = 12, 10
_MAX_SUMMARY = 110


def signature_of(definition: Definition, room: int) -> str:
    """The most detailed form that takes at most `room` characters; `…` marks what is missing."""
    parameters = sorted(definition.signature.parameters.values(), key=lambda p: not p.required)
    needed = sum(parameter.required for parameter in parameters)

    def line(depth: int, count: int, fields: int) -> str:
        arguments = [
            _member(p.name, p.schema, p.required, depth if p.required else depth - 1)
            for p in parameters[:count]
        ]
        listed = ", ".join([*arguments, "…"] if parameters[count:] else arguments)
        return f"{definition.name}({listed}){_returns(definition, fields)} # {_summary(definition)}"

    everything = len(parameters)
    # The names of arguments are given up last, since a model cannot guess them.
    forms = [(3, everything, 10), (2, everything, 8), (1, everything, 4), (1, everything, 0)]
    forms += [(1, count, 0) for count in range(min(everything, needed + 40) - 1, needed - 1, -1)]
    lines = (line(*form) for form in forms)
    fitting = next((text for text in lines if len(text) <= room), None)
    return fitting or clip(line(0, needed, 0), room)


def _member(name: str, schema: Any, is_required: bool, depth: int) -> str:
    return f"{name}{'' if is_required else '?'}:{_type(schema, depth)}"


def _type(schema: Any, depth: int) -> str:
    """`depth` is how many levels of objects are written out."""
    if not isinstance(schema, dict):
        return "any"
    if is_upload(schema):
        return "file"
    if choices := [choice for choice in schema.get("enum", ()) if choice is not None]:
        shown = [f"'{c}'" if isinstance(c, str) else dump(c) for c in choices[:_MAX_CHOICES]]
        return "|".join([*shown, "…"] if choices[_MAX_CHOICES:] else shown)
    if is_base64(schema):
        return "file"
    names = [_named_type(name, schema, depth) for name in types_of(schema) if name != "null"]
    if not names or ("properties" not in schema and names == ["object"]):
        branches = [branch for branch in branches_of(schema) if types_of(branch) != ["null"]]
        names = [_type(branch, depth) for branch in branches] or names
    return "|".join(dict.fromkeys(names)) or "any"


def _named_type(name: str, schema: Mapping[str, Any], depth: int) -> str:
    if name == "array":
        return f"[{_type(schema.get('items'), depth)}]"
    if name == "object" and depth > 0 and schema.get("properties"):
        required = schema.get("required", ())
        members = sorted(schema["properties"].items(), key=lambda m: m[0] not in required)
        shown = [
            _member(key, inner, key in required, depth - 1) for key, inner in members[:_MAX_MEMBERS]
        ]
        return "{" + ", ".join([*shown, "…"] if members[_MAX_MEMBERS:] else shown) + "}"
    if name == "string" and schema.get("format") in _TELLING_FORMATS:
        return str(schema["format"])
    return _SHORT_TYPES.get(name, name)


def _returns(definition: Definition, count: int) -> str:
    """Fields that are in the same list are written together: `items[]{id,name}`."""
    groups: dict[str, list[str]] = {}
    is_shaped = definition.shaping.path or definition.shaping.fields
    fields = () if is_shaped else definition.options.get("returns", ())
    # A list inside a row says less about the row than its own fields do.
    for field in sorted(fields, key=lambda field: field.count("[]") > 1)[:count]:
        holder, mark, name = field.partition("[].")
        groups.setdefault(holder + "[]" if mark else "", []).append(name or holder)
    written = [f"{holder}{{{','.join(names)}}}" for holder, names in groups.items()]
    ending = "…" if fields[count:] else ""
    return f" -> {' '.join(written)}{ending}" if written else ""


def _summary(definition: Definition) -> str:
    summary = clip(re.split(r"\n|(?<=\w{4})\. ", definition.description)[0], _MAX_SUMMARY)
    method = str(definition.method)
    return summary if summary.startswith(method) else f"{method}: {summary}"
