"""Any place of a result, a page at a time, for a widget that has a kernel to ask."""

from itertools import islice
from typing import Any

from http_tool_adapters.data.paths.json_path import NothingFoundError, parse_path
from http_tool_adapters.data.values import clip
from http_tool_adapters.errors import HttpToolError
from http_tool_adapters.notebook import markup
from http_tool_adapters.notebook.excerpts import ROWS_PER_PAGE, has_rows, render_table, render_text
from http_tool_adapters.notebook.images import render_image
from http_tool_adapters.notebook.pasted_options import render_options, takes_options
from http_tool_adapters.notebook.result_card import main_place, overview, places_of
from http_tool_adapters.response.places import names_in, nearest, path_text
from http_tool_adapters.response.result import HttpResult, readable_body

Reply = dict[str, Any]

_CHARACTERS_PER_PAGE = 20_000
# A page is never saved with the notebook, so it may be larger than a card.
_ROOM = 400_000
_MAX_FIELDS = 100


def opening(result: HttpResult) -> Reply:
    """The overview, and the first page of the place that most likely matters."""
    places, image = places_of(result), render_image(result, is_saved=False)
    main = main_place(places)
    has_pages = not image and not isinstance(result.body, bytes) and result.body != ""
    return {
        "html": markup.plain(overview(result, places, image)),
        "page": page(result, main.path if main else "$", 0) if has_pages else None,
    }


def page(result: HttpResult, path: str, start: int) -> Reply:
    body, path = readable_body(result), path.strip() or "$"
    try:
        value = parse_path(path, trusted=False).find(body, {})
    except NothingFoundError:
        near = nearest(path.removeprefix("$."), names_in([body], "[*]"))
        hint = f" Nearest: {', '.join(near)}" if near else ""
        return {"path": path, "error": f"Nothing at {clip(path, 200)}.{hint}"}
    except HttpToolError as error:
        return {"path": path, "error": str(error)}
    html, unit, count = _part(value, start)
    total = len(value) if unit else 0
    return {
        "path": path,
        "html": markup.plain(html),
        "position": f"{unit} {start + 1:,} to {start + count:,} of {total:,}"
        if count < total
        else "",
        "next": start + count if start + count < total else None,
        "fields": _field_names(value) if takes_options(result) else [],
        "options": render_options(result, path, ()) if takes_options(result) else "",
    }


def _part(value: Any, start: int) -> tuple[markup.Html, str, int]:
    """What is shown from `start` on, what that counts, and how many of those it holds."""
    if isinstance(value, str):
        text = value[start : start + _CHARACTERS_PER_PAGE]
        return markup.block(text), "Characters", len(text)
    if isinstance(value, dict):
        members = dict(islice(value.items(), start, start + ROWS_PER_PAGE))
        return _json(members), "Members", len(members)
    if not isinstance(value, list):
        return _json(value), "", 0
    items = value[start : start + ROWS_PER_PAGE]
    if not has_rows(items):
        return _json(items), "Items", len(items)
    table, count = render_table(value, start)
    return markup.join(table, markup.fold("As JSON", _json(items[:count]))), "Rows", count


def _json(value: Any) -> markup.Html:
    return render_text(value, "Open a path inside it for the rest.", _ROOM)


def _field_names(value: Any) -> list[str]:
    """As `response_fields` takes them: the objects' members, and those one level down."""
    rows = value[:ROWS_PER_PAGE] if isinstance(value, list) else [value]
    members = [
        member for row in rows if type(row) is dict for member in islice(row.items(), _MAX_FIELDS)
    ]
    own = [(key,) for key, _ in members if key]
    inner = [
        (key, name)
        for key, member in members
        if key and type(member) is dict
        for name in islice(member, _MAX_FIELDS)
        if name
    ]
    return [path_text(keys) for keys in islice(dict.fromkeys(own + inner), _MAX_FIELDS)]
