"""The overview of a list: every row, with as many fields as there is room for."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any, NamedTuple

from http_tool_adapters.agent.reading.bulk import Keys
from http_tool_adapters.agent.reading.cells import LONGEST_WORD, cell, is_word
from http_tool_adapters.agent.reading.columns import (
    Field,
    by_interest,
    names_of,
    top_names,
)
from http_tool_adapters.agent.reading.fields import MISSING, OWN_VALUE, column
from http_tool_adapters.agent.reading.searching import best_match, offset, passage
from http_tool_adapters.agent.reading.table import (
    Column,
    Table,
    column_at,
    first_rows,
    table_of,
    widest,
)
from http_tool_adapters.definition.values import clip, dump
from http_tool_adapters.response.budget import measure

_LEAST_WIDTH, _FAIR_WIDTH, _LABEL_WIDTH = 20, 40, 80
# So few rows are easier to read as objects, and what they have in common is still news.
_FEW = 5
_MAX_TRIED = 80
_JUDGED = 200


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
    table = first_rows(rows, columns, _LABEL_WIDTH, room)
    some = rows[: table.rows]
    table = widest(partial(table_of, some, columns), room, _LABEL_WIDTH, room) or table
    return Listed(table.written(room), table.rows, table.clipped)


def plain_values(rows: Sequence[Any], search: str | None, room: int) -> Listed:
    """Rows that are not objects: all of them if clipping is enough, else the first."""

    def shorten(row: Any, width: int) -> Any:
        if search and isinstance(row, str):
            return passage(row, search, width)
        if isinstance(row, list) and len(row) <= _LABEL_WIDTH:
            return [cell(value, width) for value in row]  # Each value keeps its position.
        return cell(row, width)

    some = rows[: room // 2]
    for width in (1000, 300, 140, _LABEL_WIDTH, 60, _FAIR_WIDTH, LONGEST_WORD):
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


class Overview:
    """Judges some rows once, and shows them in any room."""

    def __init__(
        self, rows: Sequence[Any], leading: Sequence[Keys] = (), search: str | None = None
    ) -> None:
        """The `leading` fields, such as the one sorted by, are always shown."""
        self._given, self._leading, self._search = rows, leading, search
        self._rows = [row if isinstance(row, dict) else {OWN_VALUE: row} for row in rows]

    def show(self, room: int, aim: int | None = None) -> Listed:
        """With an `aim`, only what names the rows may take more than that."""
        within = room if aim is None else min(aim, room)
        whole = whole_rows(self._given, within)
        if whole.rows == len(self._rows):
            return whole
        if not any(isinstance(row, dict) for row in self._given[:_JUDGED]):
            brief = plain_values(self._given, self._search, max(within, 2))
            if brief.rows == len(self._rows):
                return brief
            return plain_values(self._given, self._search, room)
        table = self._all_named(room, within)
        if table is None:
            table = first_rows(self._rows, self._choices[0], _FAIR_WIDTH + 20, room)
            return self._listed(table, room, [])
        table, common = self._filled(table, within, links=aim is None)
        return self._listed(table, within, common)

    @cached_property
    def _choices(self) -> list[list[Column]]:
        """Sets of columns that name the rows, from the best to the smallest."""
        some = self._rows[:_JUDGED]
        identifiers, short, labels = names_of(some)
        if any(not isinstance(row, dict) for row in self._given[:_JUDGED]):
            labels = [*labels, (OWN_VALUE,)]
        if not (identifiers or labels):
            labels = [field.keys for field in self._ranked[:2]]

        def columns(keys: list[Keys], shorten: Any = cell) -> list[Column]:
            named = [column_at(each, _identifier) for each in keys]
            named += [column_at(each, shorten) for each in labels]
            leading = {c.name: c for c in map(column_at, self._leading)}
            chosen = list(({c.name: c for c in named} | leading).values())
            return [*chosen, self._match(chosen)] if self._search else chosen

        choices = [columns(identifiers + short), columns(short or identifiers)]
        names = column(some, labels[0]) if len(labels) == 1 else [None]
        if all(map(is_word, names)) and len(set(names)) == len(names):
            choices.append(columns([]))  # Such a label is an identifier too.
        return [*choices, columns(short or identifiers, _clipped)]

    @cached_property
    def _ranked(self) -> list[Field]:
        return by_interest(self._rows[:_JUDGED])

    def _match(self, shown: list[Column]) -> Column:
        search, names = self._search or "", {column.name for column in shown}
        found: dict[int, tuple[str, str]] = {}

        def value(row: Any) -> tuple[str, str]:
            if id(row) not in found:
                found[id(row)] = best_match(row, search)
            return found[id(row)]

        def shorten(match: tuple[str, str], width: int) -> Any:
            name, text = match
            if name in names and offset(text, search) + len(search) < width:
                return MISSING  # It can be seen in its own column.
            return f"{clip(name, 60)}: {passage(text, search, width)}"

        return Column("_match" if "match" in self._rows[0] else "match", value, shorten)

    def _all_named(self, room: int, within: int) -> Table | None:
        """Every row with what names it, if that fits."""
        if 4 * len(self._rows) > room:
            return None
        tries = [(self._choices[0], within, _FAIR_WIDTH, _LABEL_WIDTH)]
        most = _LABEL_WIDTH if within == room else _FAIR_WIDTH
        tries += [(columns, room, _LEAST_WIDTH, most) for columns in self._choices]
        for columns, limit, least, most in tries:
            if table := widest(partial(table_of, self._rows, columns), limit, least, most):
                return table
        return None

    def _filled(self, table: Table, room: int, links: bool) -> tuple[Table, list[str]]:
        """Adds the fields that fit, and then gives long values the room that is left."""
        rows, few = self._rows, len(self._rows) <= _FEW
        added, common = [], []
        for each in self._ranked[:_MAX_TRIED]:
            extra = column_at(each.keys)
            if extra.name in table.cells or (each.is_link and not links):
                continue
            if not few and _is_constant(values := column(rows, each.keys)):
                if not each.is_link and measure(values[0], 30) <= 30:
                    common.append(f"{extra.name}={dump(values[0])}")
            elif room - table.size > 2 * len(rows):
                wider = table.plus(extra, rows, _FAIR_WIDTH + 20)
                if (wider.as_objects if few else wider.size) <= room:
                    table = wider
                    added.append(extra)
        if links and table.clipped:
            columns = [c for c in self._choices[0] if c.name in table.cells] + added
            table = widest(partial(table_of, rows, columns), room, _LABEL_WIDTH, room) or table
        return table, common

    def _listed(self, table: Table, room: int, common: list[str]) -> Listed:
        names = [".".join(f.keys[:2] if f.depth % 1 else f.keys[:1]) for f in self._ranked]
        names += top_names(self._rows[:_JUDGED])
        told = {*table.cells, *(pair.partition("=")[0] for pair in common)}
        # An object of which a part is shown is known to be there, so it comes last.
        started = {name.partition(".")[0] for name in table.cells}
        left_out = sorted(
            (n for n in dict.fromkeys(names) if n not in told), key=started.__contains__
        )
        return Listed(
            table.written(room), table.rows, table.clipped, tuple(left_out), tuple(common)
        )


def _identifier(value: Any, width: int) -> Any:
    return cell(value, max(width, LONGEST_WORD))


def _clipped(value: Any, width: int) -> Any:
    return clip(value, width) if isinstance(value, str) else cell(value, width)


def _is_constant(values: list[Any]) -> bool:
    first = values[0]
    return first is not MISSING and all(type(v) is type(first) and v == first for v in values)
