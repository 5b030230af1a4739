"""Reads rows: searches, sorts and counts them, and shows those that were asked for."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from http_tool_adapters.data.values import Keys
from http_tool_adapters.reading.arguments import EVERY_FIELD, Reading
from http_tool_adapters.reading.bulk import Members
from http_tool_adapters.reading.query.fields import MISSING, readable_field, resolve
from http_tool_adapters.reading.query.searching import matching, passage
from http_tool_adapters.reading.query.sorting import order, parse_sort
from http_tool_adapters.reading.render.cells import cell, is_word
from http_tool_adapters.reading.render.listings import Listed, named_fields, whole_rows
from http_tool_adapters.reading.render.lists import Overview
from http_tool_adapters.reading.render.objects import cut_notes, outline
from http_tool_adapters.reading.render.table import Column
from http_tool_adapters.reading.shown import (
    CheckTime,
    Note,
    Shown,
    View,
    counted,
    listing,
    position,
)

# A question about a few rows gets a reply of about this length, and more rows get more.
_BRIEF_REPLY, _PER_ROW = 960, 300


def picked(row: Any, fields: dict[str, Keys]) -> dict[str, Any]:
    values = {name: readable_field(row, keys) for name, keys in fields.items()}
    return {name: value for name, value in values.items() if value is not MISSING}


def resolved(reading: Reading, rows: Sequence[Any]) -> dict[str, Keys]:
    """The fields that were named; none if all were asked for."""
    names = reading.fields or ()
    return {} if EVERY_FIELD in names else {name: resolve("fields", name, rows) for name in names}


def rows_view(
    root: Any, every: Sequence[Any], reading: Reading, max_chars: int, check_time: CheckTime
) -> View:
    fields = resolved(reading, every)
    leading: list[Keys] = [(every.key_name,)] if isinstance(every, Members) else []
    if fields and leading:
        fields = {leading[0][0]: leading[0]} | fields
    found = matching(every, reading.search, check_time) if reading.search else every
    positions: Sequence[int] = range(len(found))
    sorting: tuple[Note, ...] = ()
    if reading.sort:
        name, descending = parse_sort(reading.sort)
        keys = resolve("sort", name, every)
        positions, caveat = order(found, keys, descending)
        sorting = (Note(caveat),) if caveat else ()
        leading += [keys] if keys else []
    asked = reading.span(len(found))
    # No more than these could be shown.
    rows = [found[index] for index in positions[asked.start : asked.stop][: max_chars // 2]]
    brief = reading.is_question
    aim = max(_BRIEF_REPLY, _PER_ROW * (len(rows) - 3))
    spare = max(max_chars - aim, 0) if brief else reading.spare(max_chars)
    list_rows = _lister(rows, reading, fields, leading, spare)

    def show(room: int) -> Shown:
        listed = list_rows(room)
        alone = len(rows) == 1 and listed.clipped and (fields or not isinstance(rows[0], dict))
        if rows and room >= 4 and (alone or not listed.rows):
            row = picked(rows[0], fields) if fields else rows[0]
            only = outline(row, room - 2)
            listed, notes = Listed([only.body], 1), cut_notes(root, only.cuts)
        else:
            notes = _about(listed, rows, bool(fields), 80 if brief and len(rows) < 10 else 260)
        if reading.search and not found:
            notes = (Note(f"No match in {counted(len(every), 'row')}; search is plain text"),)
        where = position("row", asked, listed.rows, len(found))
        return Shown(listed.body, (*where, *sorting, *notes), len(found))

    return show


def _lister(
    rows: list[Any],
    reading: Reading,
    fields: dict[str, Keys],
    leading: list[Keys],
    spare: int,
) -> Callable[[int], Listed]:
    if fields:
        shorten = partial(_around_match, reading.search) if reading.search else cell
        columns = [
            Column(name, partial(readable_field, keys=keys), shorten)
            for name, keys in fields.items()
        ]
        return partial(named_fields, rows, columns)
    if reading.fields:
        return partial(whole_rows, rows)
    overview = Overview(rows, leading, reading.search)
    return partial(overview.show, spare=spare, brief=reading.is_question)


def _around_match(search: str, value: Any, width: int) -> Any:
    is_prose = isinstance(value, str) and not is_word(value)
    return passage(value, search, width) if is_prose else cell(value, width)


def _about(listed: Listed, rows: list[Any], named: bool, room: int) -> tuple[Note, ...]:
    one_row = "start=N, limit=1"
    notes = []
    if listed.left_out:
        whole = "the whole row" if len(rows) == 1 else f"a whole row (with {one_row})"
        advice = f'in read_answer, add fields=[names] for some, or fields=["*"] for {whole}'
        fact = f"Fields left out: {listing(listed.left_out, room)}"
        notes.append(Note(fact, advice, "Fields left out"))
    elif listed.clipped:
        adding = [] if len(rows) == 1 else [one_row]
        adding += [] if named or not isinstance(rows[0], dict) else ['fields=["*"]']
        advice = f"in read_answer, add {', '.join(adding)} for a whole row"
        notes.append(Note("Long values are shortened", advice, "Values shortened"))
    if listed.common:
        notes.append(
            Note(
                f"In all these rows: {listing(listed.common, room * 2 // 3)}", "", "Fields left out"
            )
        )
    return tuple(notes)
