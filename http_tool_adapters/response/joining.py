"""Joins pages into one answer."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from http_tool_adapters.data import paging_conventions as habits
from http_tool_adapters.data.conventions import words
from http_tool_adapters.data.paths.json_path import JsonPath, NothingFoundError
from http_tool_adapters.data.values import Keys, replace_at, value_at
from http_tool_adapters.definition.graphql.operation import BACKWARD, FORWARD
from http_tool_adapters.definition.paging import Paging, path_to
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.formats import unify_lists
from http_tool_adapters.response.main_list import find_lists
from http_tool_adapters.response.signs import Signs


def join_pages(pages: Sequence[Answer], path: JsonPath, paging: Paging, last: Answer) -> Answer:
    """Return the first page with the rows and notes of all, and the cursor and flag of `last`."""
    first, ordered = pages[0], pages[::-1] if paging.backward else pages
    rows = [row for page in ordered for row in find_rows(page, path) or ()]
    body = _update_signs(first.body, last.body, keys_of(path), paging)
    # Only now, since the cursor may be a field of a row.
    body = _join_connection(place_rows(body, path, rows), pages, last, keys_of(path), paging)
    notes = [note for page in pages for note in page.notes]
    if (paging.auto or paging.is_kept) and _drops_rows(pages, body, keys_of(path)):
        notes.append("Only the main list is joined; what is beside it is of one page")
    return first._replace(
        body=unify_lists(body) if first.format == "xml" else body,
        text=None,
        notes=tuple(dict.fromkeys(notes)),
        size=sum(page.size for page in pages),
        pages=sum(page.pages for page in pages),
        has_odd_numbers=any(page.has_odd_numbers for page in pages),
    )


def _drops_rows(pages: Sequence[Answer], body: Any, rows: Keys) -> bool:
    """Whether a later page has something in another list that the joined body lacks."""
    return any(
        value_at(page.body, keys) and value_at(page.body, keys) != find_value(body, path_to(keys))
        for page in pages[1:]
        for keys in find_lists(page.body)
        if keys and keys[: len(rows)] != rows and keys[-1:] != ("edges",)
        if habits.ABOUT_PAGES.isdisjoint(word for key in keys for word in words(key))
    )


def _join_connection(
    body: Any, pages: Sequence[Answer], last: Answer, rows: Keys, paging: Paging
) -> Any:
    """A Relay connection has its rows twice, and its `pageInfo` tells of both ends."""
    if rows[-1:] not in (("nodes",), ("edges",)):
        return body
    ordered, twin = pages[::-1] if paging.backward else pages, (*rows[:-1], "edges")
    if twin != rows and find_rows(pages[0], path_to(twin)) is not None:
        edges = [edge for page in ordered for edge in find_rows(page, path_to(twin)) or ()]
        body = replace_at(body, twin, edges)
    direction = BACKWARD if paging.backward else FORWARD
    for name in (direction.flag, direction.cursor):
        path = path_to((*rows[:-1], "pageInfo", name))
        body = path.replaced(body, find_value(last.body, path), {})
    return body


def find_rows(page: Answer, path: JsonPath | None) -> list[Any] | None:
    found = find_value(page.body, path) if page.ok and page.is_json else None
    if page.format == "xml" and found and not isinstance(found, list) and path and path.segments:
        return [found]  # XML cannot show that one element is a list
    return found if isinstance(found, list) else None


def place_rows(body: Any, path: JsonPath, rows: list[Any]) -> Any:
    """Return a copy with these rows, though a page without any may have no place for them."""
    placed = path.replaced(body, rows, {})
    return replace_at(body, keys_of(path), rows) if placed is body else placed


def find_value(body: Any, path: JsonPath | None, values: Any = None) -> Any:
    with suppress(NothingFoundError):
        return path.find(body, values or {}) if path else None
    return None


def keys_of(path: JsonPath) -> Keys:
    return tuple(key.literal for key in path.keys or ())


def _update_signs(body: Any, last: Any, rows: Keys, paging: Paging) -> Any:
    """The first page's cursor and flag would send a model to pages that it already has."""
    places: dict[Keys, None] = {}
    for page in (body, last):
        signs = Signs.of(page, [rows], None, is_listing=True)
        stale = [flag for flag, _ in signs.flags(vague=paging.auto)]
        stale += [*signs.pointers(), *signs.link_lists()] if paging.auto else []
        places |= {member.keys: None for member in stale if not member.in_next}
    if paging.guess and paging.pointer:
        places[keys_of(paging.pointer)] = None
    for keys in places:
        try:
            body = replace_at(body, keys, value_at(last, keys))
        except (LookupError, TypeError):
            body = _remove(body, keys)
    for path in (None if paging.guess else paging.pointer, paging.more):
        body = path.replaced(body, find_value(last, path), {}) if path else body
    return body


def _remove(value: Any, keys: Keys) -> Any:
    if not isinstance(value, dict) or keys[0] not in value:
        return value
    if len(keys) > 1:
        return value | {keys[0]: _remove(value[keys[0]], keys[1:])}
    return {key: member for key, member in value.items() if key != keys[0]}
