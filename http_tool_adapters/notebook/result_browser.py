"""Gives the widget any place of a result, a page at a time."""

from itertools import islice
from typing import Any

from http_tool_adapters.data.paths.json_path import JsonPath, NothingFoundError, parse_path
from http_tool_adapters.data.paths.syntax import Several, as_index
from http_tool_adapters.data.values import clip
from http_tool_adapters.errors import ArgumentError, HttpToolError
from http_tool_adapters.notebook import markup
from http_tool_adapters.notebook.content import Content
from http_tool_adapters.notebook.excerpts import ROWS_PER_PAGE, render_table, render_text
from http_tool_adapters.notebook.images import render_image
from http_tool_adapters.notebook.pasted_options import list_fields, render_options, takes_options
from http_tool_adapters.notebook.result_card import render_overview
from http_tool_adapters.response.hints import Search, suggest_paths
from http_tool_adapters.response.main_list import is_map

Reply = dict[str, Any]

_CHARACTERS_PER_PAGE = 20_000
# A page is never saved with the notebook, so it may be larger than a card.
_ROOM = 400_000


def open_result(content: Content) -> Reply:
    """Return the overview, and the first page of the main rows or else of the whole body."""
    body, image = content.result.body, render_image(content.result, is_saved=False)
    is_text = not image and isinstance(body, str) and body != ""
    has_pages = content.has_structure or is_text or not isinstance(body, str | bytes)
    return {
        "html": markup.plain(render_overview(content, image, shows_text=content.has_structure)),
        "page": read_page(content, content.main_path, 0) if has_pages else None,
    }


def read_page(content: Content, source: str, start: int) -> Reply:
    source = source.strip() or "$"
    try:
        path, value, notes = _find(content, source)
    except HttpToolError as error:
        return {"error": str(error)}
    html, unit, count, total = _render_part(content, value, start)
    page = {
        "path": source,
        "html": markup.plain(markup.remark("; ".join(notes)), html),
        # Numbered from 0, as in the table and in a path.
        "position": f"{unit} {start:,} to {start + count - 1:,} of {total:,}" * (count < total),
        "next": start + count if start + count < total else None,
    }
    if not takes_options(content):
        return page
    rows = list(value.values()) if is_map(value) else value if isinstance(value, list) else [value]
    # A slice, an index or a filter leaves rows of the same kind, whose ticks still hold.
    steps = (step.literal for step in path.segments if not isinstance(step, Several))
    return page | {
        "kind": [step for step in steps if as_index(step) is None],
        "fields": list_fields([*rows[start : start + count], rows]),
        "options": render_options(content, source, value, ()),
    }


def pick_fields(content: Content, path: str, fields: list[str]) -> Reply:
    return {"html": render_options(content, path, _find(content, path)[1], fields)}


def _find(content: Content, source: str) -> tuple[JsonPath, Any, list[str]]:
    """Return a path, its value and notes on its filters. A mistake raises, with a hint."""
    path, nothing = parse_path(source, trusted=False), f"Nothing at {clip(source, 200)}."
    try:
        value = path.find(content.data, {})
    except NothingFoundError:
        hint = suggest_paths(source, content.data)
        raise ArgumentError(f"{nothing} {hint[0].upper()}{hint[1:]}") from None
    search = Search(path, content.data, {}, None)
    try:
        if value == []:
            search.check_names()
        return path, value, search.check_filters()
    except ArgumentError as fault:
        if value == []:
            raise ArgumentError(f"{nothing[:-1]}: {fault}") from None
        return path, value, [str(fault)]


def _render_part(content: Content, value: Any, start: int) -> tuple[markup.Html, str, int, int]:
    """Render a value from `start` on. Also return its unit, how many are shown, and the total."""
    if rows := content.find_rows(value):
        table, count = render_table(rows, start)
        whole = _slice(value, start, count) if isinstance(value, list) or is_map(value) else value
        return markup.join(table, markup.fold("As JSON", _json(whole))), "Rows", count, len(rows)
    if isinstance(value, str):
        text = value[start : start + _CHARACTERS_PER_PAGE]
        return render_text(text, "", _ROOM), "Characters", len(text), len(value)
    if not isinstance(value, dict | list):
        return _json(value), "", 0, 0
    part = _slice(value, start, ROWS_PER_PAGE)
    return _json(part), "Members" if isinstance(value, dict) else "Items", len(part), len(value)


def _slice(value: Any, start: int, count: int) -> Any:
    if isinstance(value, list):
        return value[start : start + count]
    return dict(islice(value.items(), start, start + count))


def _json(value: Any) -> markup.Html:
    return render_text(value, "Open a path inside it for the rest.", _ROOM)
