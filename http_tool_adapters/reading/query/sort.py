"""The `sort` argument."""

import re
from collections.abc import Sequence
from typing import Any

from http_tool_adapters.data.times import is_date, read_times
from http_tool_adapters.data.values import NUMBER, Keys
from http_tool_adapters.reading.query.fields import read_column, refuse_objects
from http_tool_adapters.response.places import MISSING, sample

_VERSION = re.compile(r"(v|[0-9]+\.)[0-9]+\.[0-9]")
_PRE_RELEASE = re.compile("-|(?<=[0-9])(?=(a|b|rc)[0-9])")
_AMOUNT = re.compile("[^0-9]{0,8}[0-9][0-9., ]{0,30}[^0-9]{0,8}")


def parse_sort(sort: str) -> tuple[str, bool]:
    """The field's name, and whether the largest comes first."""
    sort = sort.strip()
    return sort[1:].strip() if sort[0] in "+-" else sort, sort[0] == "-"


def sort_rows(rows: Sequence[Any], keys: Keys, descending: bool) -> tuple[list[int], str | None]:
    """Positions, and a caveat where the order may not be the one that was meant.

    Numbers come first, then text, then lists and objects, then rows with no value. That order of
    kinds holds in both directions, and equal rows stay as they were.
    """
    values, about_dates = _replace_dates(read_column(rows, keys))
    kinds = set(map(type, values))
    if kinds <= {int, float, bool} and all(value == value for value in values):  # no NaN
        return sorted(range(len(values)), key=values.__getitem__, reverse=descending), None
    if dict in kinds:
        refuse_objects("sort", ".".join(keys), values)
    strings = [value for value in values if type(value) is str]
    # Among enough versions, 1.10 is one too, and not a number.
    has_versions = 3 * sum(map(bool, map(_VERSION.match, strings))) >= len(strings)
    numbers, texts, sized, absent = groups = tuple(list[int]() for _ in range(4))
    for index, value in enumerate(values):
        if value is None or value is MISSING or value == "" or value != value:
            absent.append(index)
        elif type(value) is not str:
            is_sized = isinstance(value, list | dict)
            (sized if is_sized else numbers).append(index)
            values[index] = len(value) if is_sized else value
        elif not has_versions and value[0] in "+-0123456789" and NUMBER.fullmatch(value):
            numbers.append(index)  # Prices and large IDs often come as text.
            values[index] = int(value) if value.lstrip("+-").isdecimal() else float(value)
        else:
            texts.append(index)
            values[index] = _pad_version(value) if has_versions else value.casefold()
    for group in groups[:3]:
        group.sort(key=values.__getitem__, reverse=descending)
    first_text = values[texts[0]] if texts and not has_versions else ""
    caveat = about_dates or _caveat(numbers, texts, sized, first_text)
    return numbers + texts + sized + absent, caveat


def _caveat(numbers: list[int], texts: list[int], sized: list[int], first_text: str) -> str | None:
    if sized:
        return "Lists and objects are sorted by their length"
    if not (numbers or texts):
        return "No row has a value to sort by"
    if numbers and texts:
        return "Plain numbers come first, then the rest in the order of their letters"
    return "Sorted as text, not by amount" if _AMOUNT.fullmatch(first_text) else None


def _replace_dates(values: list[Any]) -> tuple[list[Any], str | None]:
    """Gives the moment in place of each date, since as text most dates are out of order."""
    texts = dict.fromkeys(value for value in values if type(value) is str and value.strip())
    if not any(map(is_date, sample(list(texts), 100))):
        return values, None
    dates = list(filter(is_date, texts))
    moments = read_times(dates) if 3 * len(dates) >= len(texts) else None
    if moments is None:
        return values, "Sorted as text, not by time: these are not dates in one clear spelling"
    odd = [
        value for value in values if type(value) is str and value in texts and value not in moments
    ]
    caveat = f"Values that are not dates come last: {len(odd)}" if odd else None
    return [moments.get(value, value) if type(value) is str else value for value in values], caveat


def _pad_version(version: str) -> str:
    """So that 1.10 comes after 1.9, and after 1.10-beta, since ! comes before #."""
    plain = version[:100].casefold().removeprefix("v")
    marked = _PRE_RELEASE.sub("!", plain)
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(10), marked) + "#"
