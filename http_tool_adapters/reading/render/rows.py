"""Shows the rows that were picked, and says what was left out."""

from collections.abc import Callable
from functools import partial
from typing import Any

from http_tool_adapters.data.values import clip, listing
from http_tool_adapters.reading.arguments import Reading
from http_tool_adapters.reading.query.fields import pick_fields, read_field
from http_tool_adapters.reading.query.picking import Picked
from http_tool_adapters.reading.query.search import passage
from http_tool_adapters.reading.render.outline import describe_cuts, outline
from http_tool_adapters.reading.render.overview import Overview
from http_tool_adapters.reading.render.table import (
    Column,
    Listed,
    cell,
    fit_columns,
    fit_whole_rows,
    is_word,
)
from http_tool_adapters.reading.render.view import Note, Shown, View, describe_position

# A question about a few rows gets a reply of about this length, and more rows get more.
_BRIEF_REPLY, _PER_ROW = 960, 300


def view_rows(root: Any, picked: Picked, reading: Reading, max_chars: int, has_lines: bool) -> View:
    # Alone, `start` would count the lines of such an answer.
    advice = "select=$ with " if has_lines and not reading.needs_rows else ""
    rows, fields = picked.rows, picked.fields
    fit = _choose_layout(picked, reading, max_chars)
    note_room = 80 if reading.is_question and len(rows) < 10 else 260
    caveats = [Note(text, brief=clip(text, 40)) for text in picked.notes]

    def show(room: int) -> Shown:
        listed = fit(room)
        alone = len(rows) == 1 and listed.clipped and (fields or not isinstance(rows[0], dict))
        if rows and room >= 4 and (alone or not listed.rows):
            only = outline(pick_fields(rows[0], fields), room - 2)
            listed, notes = Listed([only.body], 1), describe_cuts(root, only.cuts)
        else:
            notes = _describe_omissions(listed, picked, note_room)
        where = describe_position("row", picked.asked, listed.rows, picked.total, advice)
        return Shown(listed.body, (*where, *caveats, *notes), picked.total)

    return show


def _choose_layout(picked: Picked, reading: Reading, max_chars: int) -> Callable[[int], Listed]:
    def shorten(value: Any, width: int) -> Any:
        if reading.group and isinstance(value, dict):
            return value
        if reading.search and isinstance(value, str) and not is_word(value):
            return passage(value, reading.search, width)
        return cell(value, width)

    if picked.fields:
        readers = {name: partial(read_field, keys=keys) for name, keys in picked.fields.items()}
        return partial(fit_columns, picked.rows, [Column(*r, shorten) for r in readers.items()])
    if reading.fields:
        return partial(fit_whole_rows, picked.rows)
    aim = max(_BRIEF_REPLY, _PER_ROW * (len(picked.rows) - 3))
    spare = max(max_chars - aim, 0) if reading.is_question else reading.spare(max_chars)
    overview = Overview(picked.rows, picked.leading, reading.search)
    return partial(overview.show, spare=spare, brief=reading.is_question)


def _describe_omissions(listed: Listed, picked: Picked, room: int) -> tuple[Note, ...]:
    rows, one_row = picked.rows, "start=N, limit=1"
    notes = []
    if listed.left_out:
        whole = "the whole row" if len(rows) == 1 else f"a whole row (with {one_row})"
        advice = f'in read_answer, add fields=[names] for some, or fields=["*"] for {whole}'
        fact = f"Fields left out: {listing(listed.left_out, room)}"
        notes.append(Note(fact, advice, "Fields left out"))
    elif listed.clipped:
        adding = [] if len(rows) == 1 else [one_row]
        adding += [] if picked.fields or not isinstance(rows[0], dict) else ['fields=["*"]']
        advice = f"in read_answer, add {', '.join(adding)} for a whole row"
        notes.append(Note("Long values are shortened", advice, "Values shortened"))
    if listed.common:
        fact = f"In all these rows: {listing(listed.common, room * 2 // 3)}"
        notes.append(Note(fact, brief="Fields left out"))
    return tuple(notes)
