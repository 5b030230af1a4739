"""The start of a value as text or as a table. What is cut says so."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from http_tool_adapters.data.values import clip, dump
from http_tool_adapters.notebook import markup

ROWS_PER_PAGE = 50
_ROOM_FOR_TEXT, _ROOM_FOR_ROWS = 30_000, 60_000
_MAX_COLUMNS = 20
_CELL_LENGTH = 60


def render_text(value: Any, advice: str, room: int = _ROOM_FOR_TEXT) -> markup.Html:
    """Text as it is, and anything else as indented JSON. `advice` says where the rest is."""
    text = value if isinstance(value, str) else _start_of_json(value, room, "\n")
    shown = markup.cut_to_fit(text, room)
    if len(shown) == len(text):
        return markup.block(text)
    cut = f"Cut after {len(shown):,} characters. {advice}"
    return markup.join(markup.block(shown + "…"), markup.paragraph(markup.aside(cut)))


def has_rows(value: Any) -> bool:
    return isinstance(value, list) and any(type(v) is dict and v for v in value[:ROWS_PER_PAGE])


def render_table(items: list[Any], start: int) -> tuple[markup.Html, int]:
    """A page of a list of objects, and the number of its rows."""
    page = items[start : start + ROWS_PER_PAGE]
    names = list(dict.fromkeys(chain.from_iterable(row for row in page if type(row) is dict)))
    columns = names[:_MAX_COLUMNS]
    pending = (markup.row([str(n), *_cells(row, columns)]) for n, row in enumerate(page, start))
    rows = list(markup.take_within(pending, _ROOM_FOR_ROWS))
    header = ["#", *(clip(str(name), _CELL_LENGTH) for name in columns)]
    table = markup.table(header, rows)
    if len(names) > len(columns):
        cut = markup.aside(f"The first {len(columns)} of {len(names):,} fields.")
        table = markup.join(table, markup.paragraph(cut))
    return table, len(rows)


def _cells(row: Any, columns: list[str]) -> list[str]:
    if not isinstance(row, dict):
        return [_cell(row)]
    return [_cell(row[name]) if name in row else "" for name in columns]


def _cell(value: Any) -> str:
    text = value if isinstance(value, str) else _start_of_json(value, _CELL_LENGTH, "")
    text = clip(text, _CELL_LENGTH).replace("\n", " ")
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
