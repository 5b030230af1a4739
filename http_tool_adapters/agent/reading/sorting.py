"""The `sort` argument."""

import re
from collections.abc import Sequence
from typing import Any

from http_tool_adapters.agent.reading.bulk import Keys, sample
from http_tool_adapters.agent.reading.fields import MISSING, column
from http_tool_adapters.agent.reading.shown import listing
from http_tool_adapters.definition.values import clip
from http_tool_adapters.errors import ArgumentError
from http_tool_adapters.response.places import names_in

_NUMBER = re.compile(r"-?[0-9]{1,40}(\.[0-9]{0,40}([eE][-+]?[0-9]{1,3})?|[eE][-+][0-9]{1,3})?")
_VERSION = re.compile(r"(v|[0-9]+\.)[0-9]+\.[0-9]")


def parse_sort(sort: str) -> tuple[str, bool]:
    """The field's name, and whether the largest comes first."""
    sort = sort.strip()
    return sort[1:].strip() if sort[0] in "+-" else sort, sort[0] == "-"


def order(rows: Sequence[Any], keys: Keys, descending: bool) -> tuple[list[int], bool]:
    """Positions, and whether any value was judged by its size.

    Numbers come first, then text, then lists and objects, then rows with no value. That order of
    kinds holds in both directions, and equal rows stay as they were.
    """
    values = column(rows, keys)
    kinds = set(map(type, values))
    if kinds <= {int, float, bool}:
        return sorted(range(len(values)), key=values.__getitem__, reverse=descending), False
    if dict in kinds:
        _refuse_objects(".".join(keys), [v for v in values if v and v is not MISSING])
    strings = [value for value in values if type(value) is str]
    # Among enough versions, 1.10 is one too, and not a number.
    has_versions = 3 * sum(map(bool, map(_VERSION.match, strings))) >= len(strings)
    numbers, texts, sized, absent = groups = tuple(list[int]() for _ in range(4))
    for index, value in enumerate(values):
        if value is None or value is MISSING or value == "":
            absent.append(index)
        elif type(value) is not str:
            is_sized = isinstance(value, list | dict)
            (sized if is_sized else numbers).append(index)
            values[index] = len(value) if is_sized else value
        elif not has_versions and value[0] in "-0123456789" and _NUMBER.fullmatch(value):
            numbers.append(index)  # Prices and large IDs often come as text.
            values[index] = int(value) if value.lstrip("-").isdecimal() else float(value)
        else:
            texts.append(index)
            values[index] = _padded(value) if has_versions else value.casefold()
    for group in groups[:3]:
        group.sort(key=values.__getitem__, reverse=descending)
    return numbers + texts + sized + absent, bool(sized)


def _refuse_objects(name: str, values: list[Any]) -> None:
    """By their size, objects of one kind would be in no order at all."""
    if values and all(type(value) is dict for value in values):
        inner = listing([f"{name}.{each}" for each in names_in(sample(values, 20), "")], 200)
        raise ArgumentError(f"sort: {clip(name, 80)} is an object; name a field in it: {inner}")


def _padded(version: str) -> str:
    """So that 1.10 comes after 1.9, and after 1.10-beta, since ! comes before #."""
    plain = version[:100].casefold().removeprefix("v").replace("-", "!")
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(10), plain) + "#"
