"""The `sort` argument."""

from collections.abc import Sequence
from typing import Any

from http_tool_adapters.agent.reading.bulk import Keys
from http_tool_adapters.agent.reading.fields import MISSING, column


def parse_sort(sort: str) -> tuple[str, bool]:
    """The field's name, and whether the largest comes first."""
    sort = sort.strip()
    return sort[1:].strip() if sort[0] in "+-" else sort, sort[0] == "-"


def order(rows: Sequence[Any], keys: Keys, descending: bool) -> list[int]:
    """Positions: numbers, then text, then lists and objects by size, then rows with no value.

    That order of kinds holds in both directions, and equal rows stay as they were.
    """
    values = column(rows, keys)
    kinds = set(map(type, values))
    positions = range(len(values))
    if kinds <= {int, float, bool}:
        return sorted(positions, key=values.__getitem__, reverse=descending)
    numbers, texts, sized, absent = groups = tuple(list[int]() for _ in range(4))
    for index, value in enumerate(values):
        if value is None or value is MISSING or value == "":
            absent.append(index)
        elif type(value) is not str:
            is_sized = isinstance(value, list | dict)
            (sized if is_sized else numbers).append(index)
            values[index] = len(value) if is_sized else value
        elif value[0] in "-0123456789" and (number := _number(value)) is not None:
            numbers.append(index)
            values[index] = number
        else:
            texts.append(index)
            values[index] = value.casefold()
    for group in groups[:3]:
        group.sort(key=values.__getitem__, reverse=descending)
    return numbers + texts + sized + absent


def _number(text: str) -> float | None:
    """Prices and large IDs often come as text."""
    digits = text.removeprefix("-")
    if len(digits) > 40 or not digits.replace(".", "", 1).isdecimal():
        return None
    return float(text) if "." in digits else int(text)
