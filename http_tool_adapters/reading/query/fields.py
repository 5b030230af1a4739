"""Resolves the dotted names that `sort`, `group` and `fields` take."""

import re
from collections.abc import Sequence
from typing import Any

from http_tool_adapters.data.values import Keys, clip, listing
from http_tool_adapters.errors import ArgumentError
from http_tool_adapters.response.base64_fields import decode, find_marked_key
from http_tool_adapters.response.hints import explain_missing_field
from http_tool_adapters.response.main_list import NODE
from http_tool_adapters.response.places import MISSING, column, field, may_have, names_in, sample

EVERY_FIELD = "*"
OWN_VALUE = "value"  # the name of a row that is not an object


def resolve(argument: str, name: str, rows: Sequence[Any]) -> Keys:
    """The keys that a name stands for. Raises ArgumentError if no row has it."""
    dotted = re.sub(r"\[(-?\d+)]", r".\1", re.sub(r"\[\*?]", "", name.strip()))
    dotted = dotted.removeprefix("$.").removeprefix(".")
    some = sample(rows)
    for row in some:
        if keys := _split_name(row, name) or _split_name(row, dotted):
            return keys
    if name == OWN_VALUE and not all(isinstance(row, dict) for row in some):
        return ()
    for keys in dict.fromkeys([tuple(dotted.split(".")), (name,)]):
        if may_have(rows, keys):
            return keys
    if may_have(rows, (NODE, *dotted.split("."))):
        return (NODE, *dotted.split("."))
    raise ArgumentError(f"{argument}: {explain_missing_field(dotted, rows)}")


def _split_name(value: Any, name: str) -> Keys | None:
    """A key may have dots of its own, so each dot is tried as the end of one."""
    if not value or not isinstance(value, dict | list):
        return None
    if field(value, (name,)) not in (MISSING, []):
        return (name,)
    for dot in re.finditer(r"\.", name):
        key = name[: dot.start()]
        if rest := _split_name(field(value, (key,)), name[dot.end() :]):
            return (key, *rest)
        if isinstance(value, list):
            break
    return None


def resolve_fields(names: Sequence[str] | None, rows: Sequence[Any]) -> dict[str, Keys]:
    """The keys of each name in `fields`; none if it asks for whole rows."""
    if not names or EVERY_FIELD in names:
        return {}
    return {name: resolve("fields", name, rows) for name in names}


def read_column(rows: Sequence[Any], keys: Keys) -> list[Any]:
    """The values to sort, group or total. An XML element with attributes counts as its text."""
    return [_text_of(value) if type(value) is dict else value for value in column(rows, keys)]


def _text_of(element: dict[str, Any]) -> Any:
    return None if element.get("@nil") in ("true", "1") else element.get("#text", element)


def refuse_objects(argument: str, name: str, values: list[Any]) -> None:
    """Raises ArgumentError if a field to sort or group by holds only objects."""
    values = [value for value in values if value and value is not MISSING]
    if values and all(type(value) is dict for value in values):
        inner = listing([f"{name}.{each}" for each in names_in(sample(values), "")], 200)
        raise ArgumentError(
            f"{argument}: {clip(name, 80)} is an object; name a field in it: {inner}"
        )


def read_field(row: Any, keys: Keys) -> Any:
    """A row's field, decoded if it is marked as base64."""
    value = field(row, keys)
    if keys and isinstance(value, str) and find_marked_key(field(row, keys[:-1])) == keys[-1]:
        return decode(value)
    return value


def pick_fields(row: Any, fields: dict[str, Keys]) -> Any:
    """The named fields of a row, or the whole row if none is named."""
    values = {name: read_field(row, keys) for name, keys in fields.items()}
    return {name: v for name, v in values.items() if v is not MISSING} if fields else row
