"""Turns `{"columns": [...], "rows": [[...]]}` and its like into objects by the columns."""

from collections import Counter
from itertools import repeat
from operator import eq
from typing import Any

from http_tool_adapters.data.conventions import CELL_LISTS, COLUMN_LISTS, COLUMN_NAMES, words
from http_tool_adapters.data.values import Keys, replace_at, value_at
from http_tool_adapters.response.main_list import walk_parts

# In characters. Each row repeats the names, so a small table can be huge as JSON.
_MAX_REPEATED = 200_000_000
_MAX_DEPTH = 5
_MAX_TABLES = 10

Place = tuple[str | int, ...]


def distinct_names(header: list[str]) -> list[str]:
    """An empty name becomes `column_3`, and a repeated one `name_2`."""
    given = [name.strip() or f"column_{n}" for n, name in enumerate(header, 1)]
    taken, uses, names = set(given), Counter[str](), []
    for name in given:
        uses[name] += 1
        if uses[name] > 1:
            while f"{name}_{uses[name]}" in taken:
                uses[name] += 1
            taken.add(name := f"{name}_{uses[name]}")
        names.append(name)
    return names


def is_too_large(names: list[str], rows: list[Any]) -> bool:
    return sum(map(len, names)) * len(rows) > _MAX_REPEATED


def to_objects(names: list[str], rows: list[Any]) -> list[dict[str, Any]]:
    return list(map(dict, map(zip, repeat(names), rows)))


def name_columns(value: Any, place: Place = ()) -> tuple[Any, list[Place]]:
    """Returns the value with objects for the rows of its tables, and the places of those rows."""
    parts: dict[Keys, Any] = {k: v for k, v in walk_parts(value) if isinstance(v, list | dict)}
    headers = {keys: names for keys in parts if keys and (names := _read_names(keys, parts[keys]))}
    places: list[Place] = []
    # Lists with rows have the first claim on the columns.
    for keys, part in sorted(parts.items(), key=lambda item: not item[1]):
        fitting = [at for at, names in headers.items() if _is_table(at, names, keys, part)]
        if fitting:
            at = max(fitting, key=lambda other: sum(map(eq, other, keys)))  # the nearest
            names = headers.pop(at)
            named, found = to_objects(distinct_names(names), part), [(*place, *keys)]
            if part and parts[at] == names:  # The rows now say all that bare names did.
                others = {k: v for k, v in value_at(value, at[:-1]).items() if k != at[-1]}
                value = replace_at(value, at[:-1], others)
        else:
            named, found = _name_in_members(part, (*place, *keys))
        if found:
            value, places = replace_at(value, keys, named), places + found
    return value, places


def _name_in_members(part: Any, place: Place) -> tuple[Any, list[Place]]:
    """Looks in a few results or series. A table in one row among many is a detail of that row."""
    places: list[Place] = []
    if len(part) <= _MAX_TABLES and len(place) < _MAX_DEPTH:
        for step, member in part.items() if isinstance(part, dict) else enumerate(part):
            named, found = name_columns(member, (*place, step))
            if found:
                part = part if places else part.copy()
                part[step] = named
                places += found
    return part, places


def _read_names(keys: Keys, columns: Any) -> list[str] | None:
    """Returns the names in a list of columns, or None if it is something else."""
    if type(columns) is not list or "_".join(words(keys[-1])) not in COLUMN_LISTS:
        return None
    names: list[Any] = [
        next((c[key] for key in COLUMN_NAMES if key in c), None) if type(c) is dict else c
        for c in columns
    ]
    return names if all(type(name) is str for name in names) else None


def _is_table(names_at: Keys, names: list[str], rows_at: Keys, rows: Any) -> bool:
    """Whether a list has the cells for these columns. Empty ones may be left off a row's end."""
    if type(rows) is not list or not all(type(row) is list for row in rows):
        return False
    is_beside = bool(rows) and names_at[:-1] == rows_at[:-1]
    is_placed = is_beside or "_".join(words(rows_at[-1])) in CELL_LISTS
    width = max(map(len, rows), default=len(names))
    return is_placed and width == len(names) and not is_too_large(names, rows)
