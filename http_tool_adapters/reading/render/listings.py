"""Rows shown with no judging of fields: whole, by named fields, or as plain values."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from http_tool_adapters.reading.query.searching import passage
from http_tool_adapters.reading.render.cells import LONGEST_WORD, cell
from http_tool_adapters.reading.render.table import (
    Column,
    first_rows,
    table_of,
    widest,
)
from http_tool_adapters.response.budget import measure

FAIR_WIDTH, LABEL_WIDTH = 40, 80


class Listed(NamedTuple):
    """The first rows of a list as they are shown, and what they lack."""

    body: Any
    rows: int
    clipped: bool = False
    left_out: tuple[str, ...] = ()
    common: tuple[str, ...] = ()  # `name=value` for fields that are the same in all of them


def whole_rows(rows: Sequence[Any], room: int) -> Listed:
    left, count = room - 1, 0
    for row in rows:
        left -= measure(row, left) + 1
        if left < 0:
            break
        count += 1
    return Listed(list(rows[:count]), count)


def named_fields(rows: Sequence[Any], columns: list[Column], room: int) -> Listed:
    """No field goes: long values are shortened, and then rows go."""
    table = first_rows(rows, columns, LABEL_WIDTH, room)
    some = rows[: table.rows]
    table = widest(partial(table_of, some, columns), room, LABEL_WIDTH, room) or table
    return Listed(table.written(room), table.rows, table.clipped)


def plain_values(rows: Sequence[Any], search: str | None, room: int) -> Listed:
    """Rows that are not objects: all of them if clipping is enough, else the first."""

    def shorten(row: Any, width: int) -> Any:
        if search and isinstance(row, str):
            return passage(row, search, width)
        if isinstance(row, list) and len(row) <= LABEL_WIDTH:
            return [cell(value, width) for value in row]  # Each value keeps its position.
        return cell(row, width)

    some = rows[: room // 2]
    for width in (1000, 300, 140, LABEL_WIDTH, 60, FAIR_WIDTH, LONGEST_WORD):
        cells, left = [], room - 1
        for row in some:
            short = shorten(row, width)
            left -= measure(short, left) + 1
            if left < 0:
                break
            cells.append(short)
        if len(cells) == len(rows):
            break
    return Listed(cells, len(cells), cells != list(some[: len(cells)]))
