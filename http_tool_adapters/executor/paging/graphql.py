"""Points a GraphQL call's paging at its connection. Pages are read as sent, inside `data`."""

from dataclasses import replace
from typing import Any

from http_tool_adapters.data.paths.json_path import JsonPath
from http_tool_adapters.data.placeholders import Values
from http_tool_adapters.definition.graphql.operation import (
    BACKWARD,
    CURSOR,
    Query,
    outer_connections,
)
from http_tool_adapters.definition.paging import Paging, path_to


def aim_paging(paging: Paging, query: Query, safe: bool) -> Paging | None:
    """Return the paging for this call, whose selection decides; None if no page is to be read."""
    is_stated = paging.guess is None and paging.style not in (None, "link")
    if not is_stated and not safe:
        return None
    outer = outer_connections(query.connections)
    if is_stated or not outer:
        # A tool's own paths begin at the result. A guess was made in the answer as sent.
        pointer = paging.pointer if paging.guess else _inside(query, paging.pointer)
        items, more = _inside(query, paging.items), _inside(query, paging.more)
        return replace(paging, items=items, pointer=pointer, more=more)
    [connection, *others] = outer
    if others or connection.cursor is None:
        return None
    place = (*query.result_at, *connection.path)
    return Paging(
        items=path_to((*place, connection.lists[0])),
        max_pages=paging.max_pages,
        style="cursor",
        pointer=path_to((*place, *connection.cursor)),
        more=path_to((*place, *connection.flag)),
        turn=_start_at,
        backward=connection.direction is BACKWARD,
        optional=True,
        is_kept=paging.is_kept,
        bookmark=paging.bookmark,
    )


def _start_at(values: Values, cursor: Any) -> Values:
    return {**values, CURSOR: cursor}


def _inside(query: Query, path: JsonPath | None) -> JsonPath | None:
    return path and replace(path, segments=(*path_to(query.result_at).segments, *path.segments))
