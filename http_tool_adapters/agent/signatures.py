"""An operation in one line: enough for a model to call it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from http_tool_adapters.data.schema.json_schema import branches_of, types_of
from http_tool_adapters.data.values import clip, dump
from http_tool_adapters.definition.model import Definition
from http_tool_adapters.definition.schema.file_arguments import is_base64, is_upload
from http_tool_adapters.definition.schema.parameters import FREE, Parameter
from http_tool_adapters.search.entry import SENTENCE_END, first_sentence
from http_tool_adapters.search.wording import COMMON_VERBS, FILLER, nouns

_SHORT_TYPES = {"string": "str", "integer": "int", "boolean": "bool", "number": "float"}
_TELLING_FORMATS = ("date", "date-time")
_MAX_TYPES = 4
_MAX_OPTIONAL = 60
_NEVER_CUT = 2
_MAX_DEFAULT = 40
_MAX_QUOTE = 160
_MAX_PATHS = 500  # characters of a description that is given whole, for its paths
_EMPTY_WORDS = frozenset(nouns(" ".join(FILLER | COMMON_VERBS)))


class Detail(NamedTuple):
    """How much is written out."""

    depth: int  # levels of objects, and one less in an optional argument
    choices: int = 12
    members: int = 10
    plain_text: bool = False  # whether text goes without its type
    fields: int = 0  # of the answer
    summary: int = 110  # its characters


_BRIEF = Detail(1, plain_text=True, summary=70)
_FIELDS_OF_A_WRITE = 3


def signature_of(definition: Definition, room: int, most: int = 0, query: str = "") -> str:
    """The most detailed form that fits `room`, or else a brief one; `…` marks what is missing.

    A model cannot guess the names of arguments, so the brief form may take `most` characters for
    them, and then keeps those that the query speaks of. Required arguments are never left out.
    """
    subjects = set(nouns(query)) - _EMPTY_WORDS
    asked = subjects - set(nouns(definition.name))
    for arguments, detail, limit in _forms(definition, room, max(room, most), asked):
        line = _write(definition, arguments, detail)
        if len(line) <= limit:
            break
    if room and (paths := _describe_free_paths(definition)):
        return f"{line}. {paths}"
    return line + _quote(definition, subjects) if subjects.isdisjoint(nouns(line)) else line


def _forms(
    definition: Definition, room: int, most: int, asked: set[str]
) -> Iterator[tuple[list[Parameter], Detail, int]]:
    parameters = sorted(definition.signature.parameters.values(), key=lambda p: not p.required)
    needed = sum(parameter.required for parameter in parameters)
    if len(parameters) <= needed + _MAX_OPTIONAL:
        if room:
            yield parameters, Detail(3, fields=8), room // 2
            for depth in (3, 2, 1):
                yield parameters, Detail(depth, plain_text=True, fields=8), room
            for depth in (2, 1):
                yield parameters, _BRIEF._replace(depth=depth, fields=6), most
        yield parameters, _BRIEF, most
    # To cut one or two would save next to nothing, and might cost a turn.
    if len(parameters) > needed + _NEVER_CUT:
        parameters.sort(key=lambda p: (not p.required, *_rank_optional(p, asked)))
        for count in reversed(range(needed, min(len(parameters), needed + _MAX_OPTIONAL))):
            yield parameters[:count], _BRIEF, most


def _describe_free_paths(definition: Definition) -> str:
    """What follows a short description's summary, if only that can tell which paths there are."""
    is_free = any(parameter.style == FREE for parameter in definition.signature.parameters.values())
    rest = " ".join(definition.description.partition("\n")[2].split())
    return rest if is_free and len(rest) <= _MAX_PATHS else ""


def _quote(definition: Definition, subjects: set[str]) -> str:
    """Why a tool matched, where its signature does not show it: a free path's may name the path."""
    sentences = SENTENCE_END.split(definition.description)
    quoted = [sentence for sentence in sentences if not subjects.isdisjoint(nouns(sentence))]
    return f". {clip('. '.join(quoted), _MAX_QUOTE)}" if quoted else ""


def _rank_optional(parameter: Parameter, asked: set[str]) -> tuple[int, bool, bool]:
    """First those asked for, then those that are sent unasked, then `size` before `size__gte`."""
    if parameter.required:
        return 0, False, False
    said = nouns(parameter.name)
    return -len(asked.intersection(said)), "default" not in parameter.schema, len(said) > 2


def _write(definition: Definition, shown: Sequence[Parameter], detail: Detail) -> str:
    arguments = [write_argument(p.name, p.schema, p.required, detail) for p in shown]
    listed = _join(arguments, len(shown) < len(definition.signature.parameters))
    returns = _write_returns(definition, detail.fields)
    return f"{definition.name}({listed}){returns} # {_write_summary(definition, detail)}"


def _join(items: list[str], has_more: bool, separator: str = ", ") -> str:
    return separator.join([*items, "…"] if has_more else items)


def write_argument(name: str, schema: Any, is_required: bool, detail: Detail) -> str:
    """Such as `limit?:int=20`."""
    inner = detail if is_required else detail._replace(depth=detail.depth - 1)
    text = _write_member(name, schema, is_required, inner)
    default = schema.get("default")
    return text if default is None else f"{text}={clip(_write_value(default), _MAX_DEFAULT)}"


def _write_member(name: str, schema: Any, is_required: bool, detail: Detail) -> str:
    kind, name = _write_type(schema, detail), name if is_required else f"{name}?"
    return name if detail.plain_text and kind == "str" else f"{name}:{kind}"


def _write_value(value: Any) -> str:
    return f"'{value}'" if isinstance(value, str) else dump(value)


def _write_type(schema: Any, detail: Detail) -> str:
    if not isinstance(schema, dict):
        return "any"
    if is_upload(schema):
        return "file"
    listed = [schema["const"]] if "const" in schema else schema.get("enum", ())
    if choices := [choice for choice in listed if choice is not None]:
        shown = list(map(_write_value, choices[: detail.choices]))
        return _join(shown, len(choices) > len(shown), "|")
    if is_base64(schema):
        return "file"
    names = [_write_named_type(name, schema, detail) for name in types_of(schema) if name != "null"]
    branches = [branch for branch in branches_of(schema) if types_of(branch) != ["null"]]
    # A choice may also be written as a branch for each constant.
    has_constants = bool(branches) and all("const" in branch for branch in branches)
    if has_constants:
        return _write_type({"enum": [branch["const"] for branch in branches]}, detail)
    if not names or ("properties" not in schema and names == ["object"]):
        names = [_write_type(branch, detail) for branch in branches] or names
    names = list(dict.fromkeys(names))
    is_anything = len(names) > _MAX_TYPES and {"str", "bool", "object"} <= set(names)
    return "any" if is_anything or not names else "|".join(names)


def _write_named_type(name: str, schema: Mapping[str, Any], detail: Detail) -> str:
    if name == "array":
        return f"[{_write_type(schema.get('items'), detail)}]"
    if name == "object" and detail.depth > 0 and schema.get("properties"):
        required, inner = schema.get("required", ()), detail._replace(depth=detail.depth - 1)
        members = sorted(schema["properties"].items(), key=lambda m: m[0] not in required)
        shown = [
            _write_member(key, member, key in required, inner)
            for key, member in members[: max(detail.members, len(required))]
        ]
        return "{" + _join(shown, len(members) > len(shown)) + "}"
    if name == "string" and schema.get("format") in _TELLING_FORMATS:
        return str(schema["format"])
    return _SHORT_TYPES.get(name, name)


def _write_returns(definition: Definition, count: int) -> str:
    """Fields that are in the same list are written together: `items[]{id,name}`."""
    if definition.guide:
        return f" -> {definition.guide.result_type()}"
    groups: dict[str, list[str]] = {}
    is_shaped = definition.shaping.path or definition.shaping.fields
    fields = () if is_shaped else definition.options.get("returns", ())
    count = count if definition.is_always_safe else min(count, _FIELDS_OF_A_WRITE)
    # A list inside a row says less about the row than its own fields do.
    for field in sorted(fields, key=lambda field: field.count("[]") > 1)[:count]:
        holder, mark, name = field.partition("[].")
        groups.setdefault(holder + "[]" if mark else "", []).append(name or holder)
    written = [f"{holder}{{{','.join(names)}}}" for holder, names in groups.items()]
    ending = "…" if fields[count:] else ""
    return f" -> {' '.join(written)}{ending}" if written else ""


def _write_summary(definition: Definition, detail: Detail) -> str:
    summary = clip(first_sentence(definition.description), detail.summary)
    method = str(definition.method)
    if definition.guide or definition.method.placeholders:
        method = "read" if definition.is_always_safe else "write"
    if detail.plain_text and set(nouns(summary)) - FILLER <= set(nouns(definition.name)):
        return method if summary.isascii() else f"{method}: {summary}"  # the name says as much
    return summary if summary.startswith(f"{method} ") else f"{method}: {summary}"
