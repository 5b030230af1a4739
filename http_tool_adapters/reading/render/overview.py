"""The overview of a list: every row, with as many fields as there is room for."""

from collections.abc import Sequence
from functools import cached_property, partial
from itertools import islice
from typing import Any

from http_tool_adapters.data.conventions import is_state, words
from http_tool_adapters.data.values import Keys, clip, dump
from http_tool_adapters.reading.query.fields import OWN_VALUE
from http_tool_adapters.reading.query.search import best_match, offset, passage
from http_tool_adapters.reading.render.ranking import Field, find_names, rank_by_interest, top_names
from http_tool_adapters.reading.render.table import (
    LABEL_WIDTH,
    LONGEST_WORD,
    Column,
    Listed,
    Table,
    build_table,
    cell,
    column_at,
    fit_first_rows,
    fit_whole_rows,
    fit_widest,
    is_word,
)
from http_tool_adapters.reading.render.view import show_sparingly, take_fitting
from http_tool_adapters.response.budget import measure
from http_tool_adapters.response.places import MISSING, column

_LEAST_WIDTH, _TIGHT_WIDTH, _BRIEF_WIDTH, _FAIR_WIDTH, _CELL_WIDTH = 16, 20, 28, 40, 60
# So few rows are easier to read as objects, and what they have in common is still news.
_FEW = 5
_INTERNAL = (("uid",), ("uuid",), ("guid",))
_MAX_TRIED = 80
_JUDGED, _MAX_NAMES = 1000, 200


class Overview:
    """Judges some rows once, and shows them in any room."""

    def __init__(
        self, rows: Sequence[Any], leading: Sequence[Keys] = (), search: str | None = None
    ) -> None:
        """The `leading` fields, such as the one sorted by, are always shown."""
        self._given, self._leading, self._search = rows, leading, search
        self._rows = [row if isinstance(row, dict) else {OWN_VALUE: row} for row in rows]

    def show(self, room: int, spare: int = 0, brief: bool = False) -> Listed:
        """Leaves `spare` unused, unless it takes that to name every row and give its state.

        A `brief` list would rather clip its labels and leave its states out.
        """
        aim = max(room - spare, 2)
        whole = fit_whole_rows(self._given, aim)
        if self._has_all(whole):
            return whole
        if not any(isinstance(row, dict) for row in self._given[:_JUDGED]):
            values = partial(_fit_plain_values, self._given, self._search)
            return show_sparingly(values, room, spare, self._has_all)
        for_basics = aim if brief else room
        table = self._fit_names(room, for_basics)
        if table is None:
            table = fit_first_rows(self._rows, self._choices[0], _CELL_WIDTH, aim)
            return self._summarise(table, aim, [])
        table, common = self._add_fields(table, aim, for_basics, brief)
        return self._summarise(table, aim, common)

    def _has_all(self, listed: Listed) -> bool:
        return listed.rows == len(self._rows)

    @cached_property
    def _choices(self) -> list[list[Column]]:
        """Sets of columns that name the rows, from the best to the smallest."""
        some = self._rows[:_JUDGED]
        identifiers, short, labels = find_names(some)
        if any(not isinstance(row, dict) for row in self._given[:_JUDGED]):
            labels = [*labels, (OWN_VALUE,)]
        if not (identifiers or labels):
            labels = [field.keys for field in self._ranked[:2]]

        def columns(keys: list[Keys], shorten: Any = cell) -> list[Column]:
            named = [column_at(each, _keep_identifier) for each in keys]
            named += [column_at(each, shorten) for each in labels]
            leading = {c.name: c for c in map(column_at, self._leading)}
            chosen = list(({c.name: c for c in named} | leading).values())
            return [*chosen, self._match_column(chosen)] if self._search else chosen

        choices = [columns(identifiers + short), columns(short or identifiers)]
        # Beside such an identifier, a service takes a unique name in its addresses.
        if len(labels) == 1 and all(words(keys[-1]) in _INTERNAL for keys in identifiers):
            names = column(some, labels[0])
            if all(map(is_word, names)) and len(set(names)) == len(names):
                choices.append(columns([]))
        return [*choices, columns(short or identifiers, _clip_label)]

    @cached_property
    def _by_interest(self) -> tuple[list[Field], list[Field]]:
        """The main fields followed by the empty ones, and then the minor fields."""
        some = self._rows[:_JUDGED]
        main, minor = rank_by_interest(some)
        filled = {each.keys[0] for each in main + minor}
        empty = [name for name in dict.fromkeys(top_names(some)) if name not in filled]
        return main + [Field((name,), [None], 1) for name in empty], minor

    @property
    def _ranked(self) -> list[Field]:
        main, minor = self._by_interest
        return main + minor

    def _match_column(self, shown: list[Column]) -> Column:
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

    def _fit_names(self, room: int, within: int) -> Table | None:
        """Every row with what names it, if that fits."""
        if 4 * len(self._rows) > room:
            return None
        most = LABEL_WIDTH if within == room else _FAIR_WIDTH
        tries = [(self._choices[0], within, _BRIEF_WIDTH, LABEL_WIDTH)]
        tries += [(columns, room, _TIGHT_WIDTH, most) for columns in self._choices[:-1]]
        tries += [(self._choices[-1], room, _LEAST_WIDTH, most)]
        for columns, limit, least, most in tries:
            if table := fit_widest(partial(build_table, self._rows, columns), limit, least, most):
                return table
        return None

    def _add_fields(
        self, table: Table, room: int, for_state: int, brief: bool
    ) -> tuple[Table, list[str]]:
        """Adds the fields that fit; unless brief, long values then get the room that is left."""
        rows, few = self._rows, len(self._rows) <= _FEW
        added, common = [], []
        for each in (self._by_interest[0] if brief else self._ranked)[:_MAX_TRIED]:
            extra = column_at(each.keys)
            if extra.name in table.cells:
                continue
            limit = for_state if is_state(each.keys[-1]) and each.depth < 1 else room
            if not few and _is_constant(values := column(rows, each.keys)):
                if each in self._by_interest[0] and measure(values[0], 30) <= 30:
                    common.append(f"{extra.name}={dump(values[0])}")
            elif limit - table.size > 2 * len(rows):
                wider = table.plus(extra, rows, _CELL_WIDTH)
                if (wider.as_objects if few else wider.size) <= limit:
                    table = wider
                    added.append(extra)
        if table.clipped and not brief:
            columns = [c for c in self._choices[0] if c.name in table.cells] + added
            build = partial(build_table, rows, columns)
            table = fit_widest(build, room, LABEL_WIDTH, room) or table
        return table, common

    def _summarise(self, table: Table, room: int, common: list[str]) -> Listed:
        told = {*table.cells, *(pair.partition("=")[0] for pair in common)}
        main, minor = (
            [f for f in fields if ".".join(f.keys) not in told] for fields in self._by_interest
        )
        # Rows beyond the sample may have further fields.
        rare = {name: None for row in self._rows[: table.rows] for name in islice(row, _MAX_NAMES)}
        known = {each.keys[0] for each in self._ranked}
        names = [".".join(f.keys[:3]) for f in main] + [name for name in rare if name not in known]
        names += [each.keys[0] for each in minor]
        left_out = tuple(name for name in dict.fromkeys(names) if name not in told)
        return Listed(table.write(room), table.rows, table.clipped, left_out, tuple(common))


def _fit_plain_values(rows: Sequence[Any], search: str | None, room: int) -> Listed:
    """Fits rows that are not objects: all of them if clipping is enough, else the first."""

    def shorten(row: Any, width: int) -> Any:
        if search and isinstance(row, str):
            return passage(row, search, width)
        if isinstance(row, list) and len(row) <= LABEL_WIDTH:
            return [cell(value, width) for value in row]  # Each value keeps its position.
        return cell(row, width)

    some = rows[: room // 2]
    for width in (1000, 300, 140, LABEL_WIDTH, 60, _FAIR_WIDTH, LONGEST_WORD):
        cells = take_fitting((shorten(row, width) for row in some), room - 1)
        if len(cells) == len(rows):
            break
    return Listed(cells, len(cells), cells != list(some[: len(cells)]))


def _keep_identifier(value: Any, width: int) -> Any:
    return cell(value, max(width, LONGEST_WORD))


def _clip_label(value: Any, width: int) -> Any:
    return clip(value, width) if isinstance(value, str) else cell(value, width)


def _is_constant(values: list[Any]) -> bool:
    first = values[0]
    return first is not MISSING and all(type(v) is type(first) and v == first for v in values)
