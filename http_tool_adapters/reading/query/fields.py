"""Dotted names of fields, as `sort` and `fields` take them."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from http_tool_adapters.data.values import Keys, clip
from http_tool_adapters.errors import ArgumentError
from http_tool_adapters.reading.bulk import sample
from http_tool_adapters.reading.query.encoded import decode, marked_key
from http_tool_adapters.reading.query.places import suggestion
from http_tool_adapters.response.places import names_in

MISSING: Any = object()
# The name of a row that is not an object.
OWN_VALUE = "value"
_INDEX = re.compile(r"-?[0-9]{1,9}")


def field(row: Any, keys: Keys) -> Any:
    for key in keys:
        row = row.get(key, MISSING) if type(row) is dict else _in_list(row, key)
    return row


def column(rows: Iterable[Any], keys: Keys) -> list[Any]:
    """`field` of every row, without a call for each."""
    for key in keys:
        rows = [row.get(key, MISSING) if type(row) is dict else _in_list(row, key) for row in rows]
    return list(rows)


def _in_list(value: Any, key: str) -> Any:
    """An item by its index, or else that field of every item."""
    if not isinstance(value, list):
        return MISSING
    if _INDEX.fullmatch(key):
        return value[int(key)] if -len(value) <= int(key) < len(value) else MISSING
    found = [member for member in column(value, (key,)) if member is not MISSING]
    return found if found or not value else MISSING


def readable_field(row: Any, keys: Keys) -> Any:
    """As `field`, with marked base64 decoded."""
    value = field(row, keys)
    if keys and isinstance(value, str) and marked_key(field(row, keys[:-1])) == keys[-1]:
        return decode(value)
    return value


def resolve(argument: str, name: str, rows: Sequence[Any]) -> Keys:
    """The keys that a name stands for. Raises ArgumentError if no row has it."""
    dotted = re.sub(r"\[(-?\d+)]", r".\1", re.sub(r"\[\*?]", "", name.strip()))
    dotted = dotted.removeprefix("$.").removeprefix(".")
    some = sample(rows, 20)
    for row in some:
        if keys := _keys(row, name) or _keys(row, dotted):
            return keys
    if name == OWN_VALUE and not all(isinstance(row, dict) for row in some):
        return ()
    for keys in dict.fromkeys([tuple(dotted.split(".")), (name,)]):
        if may_have(rows, keys):
            return keys
    raise no_field(argument, dotted, rows)


def no_field(argument: str, name: str, rows: Sequence[Any]) -> ArgumentError:
    names = names_in(sample(rows, 20), "") or [OWN_VALUE]
    return ArgumentError(f"{argument}: no field {clip(name, 80)}; {suggestion(name, names)}")


def may_have(rows: Sequence[Any], keys: Keys) -> bool:
    """Where the field's holder is null or empty in every row, its name may well be right."""
    holders = [holder for holder in column(rows, keys[:-1]) if holder is not MISSING]
    filled = [holder for holder in holders if holder not in (None, [], {})]
    if not filled:
        return not rows or (bool(holders) and len(keys) > 1)
    return any(value is not MISSING for value in column(filled, keys[-1:]))


def _keys(value: Any, name: str) -> Keys | None:
    """A key may have dots of its own, so each dot is tried as the end of one."""
    if not value or not isinstance(value, dict | list):
        return None
    if field(value, (name,)) not in (MISSING, []):
        return (name,)
    for dot in re.finditer(r"\.", name):
        key = name[: dot.start()]
        if rest := _keys(field(value, (key,)), name[dot.end() :]):
            return (key, *rest)
        if isinstance(value, list):
            break
    return None
