"""Picks the rows that a reading asks for."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from http_tool_adapters.data.values import Keys, counted
from http_tool_adapters.effects import CheckTime
from http_tool_adapters.reading.arguments import Reading
from http_tool_adapters.reading.query.fields import resolve, resolve_fields
from http_tool_adapters.reading.query.group import group_rows
from http_tool_adapters.reading.query.search import search_rows
from http_tool_adapters.reading.query.sort import parse_sort, sort_rows
from http_tool_adapters.response.main_list import Members


class Picked(NamedTuple):
    """The rows to show, in their order."""

    rows: list[Any]
    asked: range  # their positions among those that matched
    total: int  # how many matched
    fields: dict[str, Keys]  # those that were named
    leading: list[Keys]  # fields that must be shown, such as the one sorted by
    notes: list[str]


def pick_rows(every: Sequence[Any], reading: Reading, most: int, check_time: CheckTime) -> Picked:
    """Searches, groups, sorts and slices the rows, and gives no more than `most`."""
    fields = {} if reading.group else resolve_fields(reading.fields, every)
    leading: list[Keys] = [(every.key_name,)] if isinstance(every, Members) else []
    if fields and leading:
        fields = {leading[0][0]: leading[0]} | fields
    found = search_rows(every, reading.search, check_time) if reading.search else every
    notes = []
    if reading.search and not found:
        notes.append(f"No match in {counted(len(every), 'row')}; search is plain text")
    if reading.group:
        found, left_out = group_rows(found, every, reading.group, reading.fields or (), check_time)
        every, notes = found, notes + left_out
        fields = {name: (name,) for group in found[:1] for name in group}
    positions: Sequence[int] = range(len(found))
    if reading.sort:
        name, descending = parse_sort(reading.sort)
        is_total = reading.group and name in (reading.fields or ()) and name in fields
        keys = resolve("sort", name, every)
        keys += ("sum",) if is_total and isinstance(found[0][name], dict) else ()
        positions, caveat = sort_rows(found, keys, descending)
        notes += [caveat] if caveat and found else []
        leading += [keys] if keys else []
    asked = reading.span(len(found))
    rows = [found[index] for index in positions[asked.start : asked.stop][:most]]
    return Picked(rows, asked, len(found), fields, leading, notes)
