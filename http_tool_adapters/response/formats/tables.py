"""Turns `{"columns": [...], "rows": [[...]]}` and its like into objects by the columns."""

from collections import Counter
from itertools import islice, repeat
from typing import Any

from http_tool_adapters.data.conventions import COLUMN_LISTS, COLUMN_NAMES, words

# In characters. Each row repeats the names, so a small table can be huge as JSON.
_MAX_REPEATED = 200_000_000
_MAX_DEPTH = 5
_MAX_MEMBERS = 40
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
    if isinstance(value, dict) and (table := _find_table(value)):
        columns, key, names = table
        if is_too_large(names, value[key]):
            return value, []
        rows = to_objects(distinct_names(names), value[key])
        # The rows now say all that a list of bare names did.
        kept = {k: v for k, v in value.items() if k != columns or v != names or not rows}
        return kept | {key: rows}, [(*place, key)]
    places: list[Place] = []
    # A table in one row among many is a detail of that row.
    is_envelope = isinstance(value, dict) or (isinstance(value, list) and len(value) <= _MAX_TABLES)
    if is_envelope and len(place) < _MAX_DEPTH:
        members = value.items() if isinstance(value, dict) else enumerate(value)
        for step, member in islice(members, _MAX_MEMBERS):
            if isinstance(member, dict | list):
                named, found = name_columns(member, (*place, step))
                if found:
                    value = value if places else value.copy()
                    value[step] = named
                    places += found
    return value, places


def _find_table(holder: dict[str, Any]) -> tuple[str, str, list[str]] | None:
    """The key of the columns, the key of the rows, and the columns' names."""
    lists = {k: v for k, v in islice(holder.items(), _MAX_MEMBERS) if type(v) is list}
    for key, columns in lists.items() if len(lists) > 1 else ():
        if "_".join(words(key)) in COLUMN_LISTS and columns:
            names = list(map(_column_name, columns))
            # Without rows, their list is known only by being the one that is empty.
            for other in sorted(lists, key=lambda name: not lists[name]):
                rows = lists[other]
                is_table = _are_cells(rows, len(names))
                if is_table and (rows or len(lists) == 2) and None not in names:
                    return key, other, [name or "" for name in names]
    return None


def _are_cells(rows: list[Any], width: int) -> bool:
    """Some services leave out the empty cells at the end of a row."""
    return all(type(row) is list for row in rows) and max(map(len, rows), default=width) == width


def _column_name(column: Any) -> str | None:
    if isinstance(column, dict):
        column = next((column[key] for key in COLUMN_NAMES if key in column), None)
    return column if isinstance(column, str) else None
