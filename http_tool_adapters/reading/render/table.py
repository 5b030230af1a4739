"""Lays rows out in so many characters: as objects, or as a table where only that fits."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import Any, NamedTuple

from http_tool_adapters.data.conventions import naming_key
from http_tool_adapters.data.values import Keys, clip, counted, dump
from http_tool_adapters.reading.query.fields import OWN_VALUE
from http_tool_adapters.reading.render.view import take_fitting
from http_tool_adapters.response.budget import measure
from http_tool_adapters.response.places import MISSING, field

_WIDTHS = (
    16, 20, 24, 28, 32, 36, 40, 45, 50, 55, 60, 70, 80, 100, 140, 200, 300, 500, 1000, 2000, 4000,
)  # fmt: skip
# Part of an ID or an address is of no use, so one up to this length is not clipped.
LONGEST_WORD = 300
LABEL_WIDTH = 80
_EMPTY_TABLE = len('{"columns":[],"rows":[]}')


def is_word(value: Any) -> bool:
    """Whether it is an ID or an address. Text in other scripts may be prose without spaces."""
    return (
        isinstance(value, str)
        and len(value) <= LONGEST_WORD
        and value.isascii()
        and " " not in value
    )


def cell(value: Any, width: int) -> Any:
    """Shortens a value to about `width` characters: to its start, or to what names it."""
    if isinstance(value, str):
        return value if is_word(value) else clip(value, width)
    if not isinstance(value, dict | list) or measure(value, width) <= width:
        return value
    if isinstance(value, dict):
        key = naming_key(value)
        if key is None:
            return size_of(value)
        return {key: cell(value[key], width)}
    names: list[Any] = []
    for item in islice(value, width // 2):
        name = item.get(naming_key(item)) if isinstance(item, dict) else item
        if name is None or isinstance(name, list):
            break
        name = clip(name, max(width, 20)) if isinstance(name, str) else name
        width -= measure(name, width) + 1
        if width < 0 and names:
            break
        names.append(name)
    if len(names) == len(value):
        return names
    return [*names, f"…{len(value) - len(names)} more"] if names else size_of(value)


def size_of(value: dict[str, Any] | list[Any]) -> str:
    return "…" + counted(len(value), "field" if isinstance(value, dict) else "item")


class Column(NamedTuple):
    """A name, a row's whole value, and a way to shorten that to a width."""

    name: str
    value: Callable[[Any], Any]
    shorten: Callable[[Any, int], Any] = cell


def column_at(keys: Keys, shorten: Callable[[Any, int], Any] = cell) -> Column:
    return Column(".".join(keys) or OWN_VALUE, lambda row: field(row, keys), shorten)


class Table(NamedTuple):
    """Cells by column, with their length in each of the two forms."""

    rows: int
    cells: dict[str, list[Any]]
    clipped: bool
    as_objects: int
    as_table: int

    @classmethod
    def blank(cls, count: int) -> "Table":
        return cls(count, {}, False, 2 + 3 * count, _EMPTY_TABLE + 3 * count)

    @property
    def size(self) -> int:
        return min(self.as_objects, self.as_table)

    def plus(self, column: Column, rows: Sequence[Any], width: int) -> "Table":
        values = [column.value(row) for row in rows]
        cells = [value if value is MISSING else column.shorten(value, width) for value in values]
        clipped = any(a is not b for a, b in zip(values, cells, strict=True))
        return self._with_cells(column.name, cells, clipped)

    def size_of_first(self, count: int) -> int:
        table = Table.blank(count)
        for name, cells in self.cells.items():
            table = table._with_cells(name, cells[:count], False)
        return table.size

    def _with_cells(self, name: str, cells: list[Any], clipped: bool) -> "Table":
        present = [value for value in cells if value is not MISSING]
        if not present:
            return self
        key, length = len(dump(name)) + 1, len(dump(present)) - 1
        # A row's first cell needs no comma.
        commas = 0 if self.cells else len(present)
        return Table(
            self.rows,
            self.cells | {name: cells},
            self.clipped or clipped,
            self.as_objects + length + key * len(present) - commas,
            self.as_table + length + key + len("null,") * (len(cells) - len(present)) - commas,
        )

    def write(self, room: int) -> Any:
        rows = list(zip(*self.cells.values(), strict=True)) or [()] * self.rows
        if self.as_objects <= max(room, self.as_table):
            return [
                {name: c for name, c in zip(self.cells, row, strict=True) if c is not MISSING}
                for row in rows
            ]
        filled = [[None if c is MISSING else c for c in row] for row in rows]
        return {"columns": list(self.cells), "rows": filled}


def build_table(rows: Sequence[Any], columns: Sequence[Column], width: int) -> Table:
    table = Table.blank(len(rows))
    for column in columns:
        table = table.plus(column, rows, width)
    return table


def fit_widest(build: Callable[[int], Table], room: int, least: int, most: int) -> Table | None:
    """The table at the largest width that fits, if any does."""
    widths = [*(width for width in _WIDTHS if least <= width < most), most]
    if build(widths[0]).size > room:
        return None
    over = bisect_left(widths, True, 1, key=lambda width: build(width).size > room)
    return build(widths[over - 1])


def fit_first_rows(rows: Sequence[Any], columns: Sequence[Column], width: int, room: int) -> Table:
    """As many rows as fit, which may be none. Rows far beyond those are not touched."""
    table = build_table(rows[:1], columns, width)
    while table.rows < len(rows) and table.size <= room:
        table = build_table(rows[: 2 * table.rows], columns, width)
    count = bisect_right(range(1, table.rows + 1), room, key=table.size_of_first)
    return table if count == table.rows else build_table(rows[:count], columns, width)


class Listed(NamedTuple):
    """The first rows of a list as they are shown, and what they lack."""

    body: Any
    rows: int
    clipped: bool = False
    left_out: tuple[str, ...] = ()
    common: tuple[str, ...] = ()  # `name=value` for fields that are the same in all of them


def fit_whole_rows(rows: Sequence[Any], room: int) -> Listed:
    kept = take_fitting(rows, room - 1)
    return Listed(kept, len(kept))


def fit_columns(rows: Sequence[Any], columns: list[Column], room: int) -> Listed:
    """Keeps every column: long values are shortened, and then the last rows are dropped."""
    table = fit_first_rows(rows, columns, LABEL_WIDTH, room)
    some = rows[: table.rows]
    table = fit_widest(partial(build_table, some, columns), room, LABEL_WIDTH, room) or table
    return Listed(table.write(room), table.rows, table.clipped)
