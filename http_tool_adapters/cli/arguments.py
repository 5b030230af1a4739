"""From `name=value` words to a tool's arguments. The tool itself converts numbers and booleans.

Only here does `@path` read a file: these words are the user's own, never a model's.
"""

import json
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from http_tool_adapters.cli.messages import UsageError
from http_tool_adapters.data.rounding import parse_exact_float
from http_tool_adapters.data.schema.json_schema import Schema, types_of
from http_tool_adapters.definition.schema.file_arguments import is_base64, is_upload


class _Word(NamedTuple):
    """One `name=value`. `rest` is the part of a dotted name that is still to be placed."""

    name: str
    rest: str
    text: str
    is_json: bool


def parse_arguments(words: Sequence[str], schema: Schema) -> dict[str, Any]:
    parsed = []
    for number, word in enumerate(words, 1):
        left, equals, text = word.partition("=")
        name = left.removesuffix(":")
        if not name or not equals:
            raise UsageError(f"argument {number} must be name=value; quote a value with spaces")
        parsed.append(_Word(name, name, text, is_json=name != left))
    if sum(word.text == "@-" for word in parsed) > 1:
        raise UsageError("only one argument can be @-; put the others in files")
    return _build_object(parsed, schema)


def _build_object(words: Sequence[_Word], schema: Schema) -> dict[str, Any]:
    known = schema_members(schema)
    groups: dict[str, list[_Word]] = {}
    for word in words:
        # A dot may be part of a name, as in "page.size".
        starts = [name for name in known if f"{word.rest}.".startswith(f"{name}.")]
        is_argument = word.rest == word.name  # which the tool may know by another spelling
        unknown = word.rest if is_argument else word.rest.partition(".")[0]
        key = max(starts, key=len, default=unknown)
        groups.setdefault(key, []).append(word._replace(rest=word.rest[len(key) + 1 :]))
    return {key: _build_member(group, known.get(key, {})) for key, group in groups.items()}


def _build_member(words: Sequence[_Word], schema: Schema) -> Any:
    first, kinds = words[0], schema_types(schema)
    if any(word.rest for word in words):
        if not all(word.rest for word in words):
            raise UsageError(f"{first.name}: give the object whole or by members, not both")
        return _build_object(words, schema)
    if len(words) > 1 and kinds and "array" not in kinds:
        raise UsageError(f"{first.name}: is given {len(words)} times, but takes one value")
    if len(words) > 1:
        return [_parse_value(word, schema_items(schema)) for word in words]
    if kinds == ["array"] and not first.is_json:
        value = _parse_value(first, schema_items(schema), may_be_list=True)
        return value if isinstance(value, list) else [value]
    return _parse_value(first, schema)


def _parse_value(word: _Word, schema: Schema, may_be_list: bool = False) -> Any:
    text = word.text.removeprefix("@")
    if word.text.startswith("@") and not text.startswith("@"):
        content = _read(word.name, text)
        if _takes_file(schema) and not word.is_json:
            return {"content": content, "filename": "" if text == "-" else Path(text).name}
        try:
            text = content.decode("utf-8-sig")
        except UnicodeDecodeError:
            raise UsageError(f"{word.name}: takes text; save the file as UTF-8") from None
    kinds, start = schema_types(schema), text.lstrip()[:1]
    takes_text = not kinds or "string" in kinds
    if word.is_json or (start == "[" and may_be_list) or (start in ("{", "[") and not takes_text):
        return _parse_json(word.name, text)
    if start in ("{", "[") and (not kinds or ("object" if start == "{" else "array") in kinds):
        with suppress(UsageError):
            return _parse_json(word.name, text)
    if is_upload(schema) and not takes_text:
        raise UsageError(f"{word.name}: takes a file; write {word.name}=@path")
    return text


def _takes_file(schema: Schema) -> bool:
    described = {"description": schema.get("description", "")}
    return any(is_upload(one) or is_base64(described | one) for one in list_branches(schema))


def _read(name: str, path: str) -> bytes:
    try:
        return sys.stdin.buffer.read() if path == "-" else Path(path).expanduser().read_bytes()
    except (OSError, RuntimeError) as error:  # the latter for ~ and an unknown user
        why = getattr(error, "strerror", error)
        raise UsageError(
            f"{name}: the file cannot be read ({why}); for text that starts with @, write @@"
        ) from None


def _parse_json(name: str, text: str) -> Any:
    try:
        return json.loads(text, parse_float=parse_exact_float)
    except ValueError as error:
        raise UsageError(f"{name}: is not JSON ({error}); put it in single quotes") from None
    except RecursionError:
        raise UsageError(f"{name}: is nested too deeply") from None


def list_branches(schema: Any) -> list[Schema]:
    """Lists the schema and the branches of its unions."""
    if not isinstance(schema, dict):
        return []
    branches = [*schema.get("anyOf", ()), *schema.get("oneOf", ()), *schema.get("allOf", ())]
    return [schema, *(inner for branch in branches for inner in list_branches(branch))]


def schema_types(schema: Schema) -> list[str]:
    """Lists the types that the schema takes, but for null. An empty list allows all."""
    names = (name for branch in list_branches(schema) for name in types_of(branch))
    return [name for name in dict.fromkeys(names) if name != "null"]


def schema_members(schema: Schema) -> dict[str, Schema]:
    return {
        name: member if isinstance(member, dict) else {}
        for branch in list_branches(schema)
        for name, member in branch.get("properties", {}).items()
    }


def schema_items(schema: Schema) -> Schema:
    found = (branch.get("items") for branch in list_branches(schema))
    return next((item for item in found if isinstance(item, dict)), {})
