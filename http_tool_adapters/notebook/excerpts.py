"""Renders the start of a value as text or as a table. What is cut says so."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from http_tool_adapters.data.values import clip, dump
from http_tool_adapters.notebook import markup

ROWS_PER_PAGE = 50
_ROOM_FOR_TEXT, _ROOM_FOR_ROWS = 30_000, 60_000
_MAX_COLUMNS = 20
_CELL_LENGTH, _UNBROKEN_LENGTH = 60, 20
_LIKE_JSON = re.compile(r'\s*((null|true|false)\s*$|[\[{"])')
_LIKE_NUMBER = re.compile(r"\s*(-?\d+(\.\d+)?([eE][-+]?\d+)?\s*)?")  # or like no value at all


def render_text(value: Any, advice: str, room: int = _ROOM_FOR_TEXT) -> markup.Html:
    """Text as it is, and anything else as indented JSON. `advice` says where the rest is."""
    text = value if isinstance(value, str) else _start_of_json(value, room, "\n")
    shown = markup.cut_to_fit(text, room)
    if len(shown) == len(text):
        return markup.block(text)
    cut = f"Cut after {len(shown):,} characters. {advice}"
    return markup.join(markup.block(shown + "…"), markup.remark(cut))


def render_table(items: Sequence[Any], start: int) -> tuple[markup.Html, int]:
    """Render a page of a list of objects. Also return the number of its rows."""
    page = [items[n] for n in range(start, min(start + ROWS_PER_PAGE, len(items)))]
    objects = [row for row in page if isinstance(row, dict)]
    names = list(dict.fromkeys(chain.from_iterable(objects)))
    columns = {
        name: all(isinstance(row.get(name), str) for row in objects)
        for name in names[:_MAX_COLUMNS]
    }
    pending = (markup.row([str(n), *_cells(row, columns)]) for n, row in enumerate(page, start))
    rows = list(markup.take_within(pending, _ROOM_FOR_ROWS))
    table = markup.table(["#", *(clip(str(name), _CELL_LENGTH) for name in columns)], rows)
    cut = f"The first {len(columns)} of {len(names):,} fields." * (len(names) > len(columns))
    return markup.join(table, markup.remark(cut)), len(rows)


def write_value(value: Any, length: int, is_among_texts: bool) -> str:
    """Write a value on one line. A text is quoted only if it could pass for another value."""
    is_text = isinstance(value, str) and not _LIKE_JSON.match(value)
    is_bare = is_text and (is_among_texts or not _LIKE_NUMBER.fullmatch(value))
    return clip(value if is_bare else _start_of_json(value, length, ""), length).replace("\n", " ")


def _cells(row: Any, columns: dict[str, bool]) -> list[str]:
    """`columns` tells for each name whether all its values are text."""
    if not isinstance(row, dict):
        return [_cell(row, is_among_texts=False)]
    return [_cell(row[name], is_text) if name in row else "" for name, is_text in columns.items()]


def _cell(value: Any, is_among_texts: bool) -> str:
    text = write_value(value, _CELL_LENGTH, is_among_texts)
    if len(text) > _UNBROKEN_LENGTH:
        return markup.wrapped(text)
    return markup.unbroken(text) if " " in text or "-" in text else text


def _start_of_json(value: Any, length: int, line_break: str) -> str:
    """All of it, or else more than `length` characters; the rest is never written."""
    pieces, written = [], 0
    for piece in _json_pieces(value, length, line_break):
        pieces.append(piece)
        written += len(piece)
        if written > length:
            break
    return "".join(pieces)


def _json_pieces(value: Any, length: int, line_break: str) -> Iterator[str]:
    if not value or not isinstance(value, dict | list):
        yield dump(value[:length] if isinstance(value, str) else value)
        return
    is_object, inner_break = isinstance(value, dict), line_break and line_break + "  "
    opening, closing = "{}" if is_object else "[]"
    for index, entry in enumerate(islice(value, length)):
        yield ("," if index else opening) + inner_break
        if is_object:
            yield f"{dump(str(entry)[:length])}: "
        yield from _json_pieces(value[entry] if is_object else entry, length, inner_break)
    yield line_break + closing
