"""Places in an answer: reading a dotted name from rows, and writing a place as a path."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from itertools import islice
from typing import Any

from http_tool_adapters.data.values import Keys, dump

MISSING: Any = object()
_INDEX = re.compile(r"-?[0-9]{1,9}")
_MAX_NAMES = 400


def field(row: Any, keys: Keys) -> Any:
    """Gives the value at the keys, or MISSING. In a list, a name is read from every item."""
    for key in keys:
        row = row.get(key, MISSING) if type(row) is dict else _step_into_list(row, key)
    return row


def column(rows: Iterable[Any], keys: Keys) -> list[Any]:
    """Gives the `field` of every row, without the cost of a call for each."""
    for key in keys:
        rows = [
            row.get(key, MISSING) if type(row) is dict else _step_into_list(row, key)
            for row in rows
        ]
    return list(rows)


def _step_into_list(value: Any, key: str) -> Any:
    if not isinstance(value, list):
        return MISSING
    if _INDEX.fullmatch(key):
        return value[int(key)] if -len(value) <= int(key) < len(value) else MISSING
    found = [member for member in column(value, (key,)) if member is not MISSING]
    return found if found or not value else MISSING


def may_have(rows: Sequence[Any], keys: Keys) -> bool:
    """Whether some row has the field, or what would hold it is null or empty in all of them."""
    holders = [holder for holder in column(rows, keys[:-1]) if holder is not MISSING]
    filled = [holder for holder in holders if holder not in (None, [], {})]
    if not filled:
        return not rows or (bool(holders) and len(keys) > 1)
    return any(value is not MISSING for value in column(filled, keys[-1:]))


def sample(rows: Sequence[Any], size: int = 20) -> list[Any]:
    """Picks rows from all over the list, at uneven steps so that alternating kinds are met."""
    if len(rows) <= size:
        return list(rows)
    return [rows[i] for i in sorted({int(n * 0.618034 % 1 * len(rows)) for n in range(size)})]


def path_text(keys: Iterable[str | int]) -> str:
    return "".join(map(path_step, keys)).removeprefix(".") or "$"


def path_step(key: str | int) -> str:
    if isinstance(key, int):
        return f"[{key}]"
    if re.fullmatch(r"[^\W\d][\w-]*", key):
        return f".{key}"
    return f"['{key}']" if re.fullmatch(r"[^'\\\0-\x1f]*", key) else f"[{dump(key)}]"


def find_path(root: Any, target: Any) -> str | None:
    """Finds the plain path to this very object, however it was filtered or sorted."""
    holders, parents = [root], [0]
    for index, holder in enumerate(holders):
        if holder is target:
            keys = []
            while index:
                child, index = holders[index], parents[index]
                parent = holders[index]
                members = parent.items() if isinstance(parent, dict) else enumerate(parent)
                keys.append(next(key for key, member in members if member is child))
            return path_text(reversed(keys))
        if type(holder) is dict or type(holder) is list:
            for child in holder.values() if type(holder) is dict else holder:
                if child is target or type(child) is dict or type(child) is list:
                    holders.append(child)
                    parents.append(index)
    return None


def names_in(values: Iterable[Any], into_list: str) -> list[str]:
    """Lists the values' dotted names, shallowest first. `into_list` is a step into a list."""
    names: dict[str, None] = {}
    pending = [("", value) for value in values]
    for prefix, value in islice(pending, 5 * _MAX_NAMES):
        if isinstance(value, list) and value:
            pending.append((prefix + into_list, value[0]))
        elif isinstance(value, dict) and len(names) < _MAX_NAMES:
            for key, child in islice(value.items(), _MAX_NAMES // 2):
                name = f"{prefix}.{key}".removeprefix(".")
                names[name] = None
                if isinstance(child, dict | list):
                    pending.append((name, child))
    return [name for name in names if len(name) < 100]


def nearest(wanted: str, names: list[str]) -> list[str]:
    """Lists the names that end in the same word, then those that are spelled much like it."""
    last = wanted.rpartition(".")[2].casefold()
    alike = [name for name in names if last and last in name.rpartition(".")[2].casefold()]
    return list(dict.fromkeys(alike[:3] + get_close_matches(wanted[:100], names, 3, 0.7)))
