"""Reads a GraphQL answer: the root field's value is the body, and its errors become notes."""

from collections.abc import Iterator
from typing import Any

from http_tool_adapters.data.values import Keys, as_text, clip, dump
from http_tool_adapters.definition.graphql.operation import Connection, Query, outer_connections
from http_tool_adapters.response.answer import Answer

_MAX_ERRORS, _MAX_MESSAGE, _MAX_CURSOR = 5, 300, 2000


def unwrap_answer(answer: Answer, query: Query, may_quote: bool, was_paged: bool) -> Answer:
    """Takes a masked answer, since a note cuts what it quotes.

    With `was_paged`, its extent already says what remains of its one outer connection.
    """
    whole = answer.body if answer.is_json and isinstance(answer.body, dict) else {}
    data, errors = whole.get("data"), whole.get("errors")
    if not errors and not (answer.ok and isinstance(data, dict)):
        return _fail(answer, "this is no GraphQL answer") if answer.ok else answer
    members = data if isinstance(data, dict) else {}
    answer = answer._replace(body=members.get(query.root) if query.root else data, text=None)
    if errors:
        quoted = f": {summarize_errors(errors)}" if may_quote else ""
        if all(value is None for value in members.values()):
            return _fail(answer._replace(body={"errors": errors}), f"it failed{quoted}")
        answer = answer._replace(extent=answer.extent._replace(has_errors=True))
        answer = answer.noting(f"the answer also has errors, so parts may be missing{quoted}")
    for path in query.error_lists:
        lists = (found for found in _values_at(answer.body, path) if isinstance(found, list))
        if reported := [error for found in lists for error in found]:
            quoted = f" ({summarize_errors(reported)})" if may_quote else ""
            where = ".".join(path)
            note = f"the mutation reported {where}{quoted}; part of it may have taken effect"
            answer = _fail(answer, note)
    return _note_connections(answer, query, was_paged)


def _fail(answer: Answer, note: str) -> Answer:
    return answer._replace(failed=True).noting(note)


def _note_connections(answer: Answer, query: Query, was_paged: bool) -> Answer:
    """Says where the rows are, and which connections have more."""
    extent, outer = answer.extent, outer_connections(query.connections)
    if extent.rows_at is not None:
        extent = extent._replace(rows_at=extent.rows_at[len(query.result_at) :])
    elif len(outer) == 1:
        extent = extent._replace(rows_at=(*outer[0].path, outer[0].lists[0]))
    unread = [
        each
        for each in query.connections
        if each.is_in_list or not was_paged
        if any(flag is True for flag in _values_at(answer.body, (*each.path, *each.flag)))
    ]
    if outer_connections(tuple(unread)):
        extent = extent._replace(rest="some")
    notes = [_say_more(answer.body, connection) for connection in unread]
    if len(outer) > 1 and outer_connections(tuple(unread)):
        notes.append("only a connection that is selected alone is paged")
    return answer._replace(extent=extent).noting(*notes)


def _say_more(body: Any, connection: Connection) -> str:
    name, direction = ".".join(connection.path) or "it", connection.direction
    if connection.is_in_list:
        return f"{name} has more in some rows"
    cursor = connection.cursor and next(_values_at(body, connection.path + connection.cursor), None)
    advice = f" ({direction.start}: {clip(dump(cursor), _MAX_CURSOR)})" if cursor else ""
    return f"{name} has more{advice}"


def summarize_errors(errors: Any) -> str:
    """Each message once, with the place of the first error that has it."""
    places: dict[str, str] = {}
    for error in errors if isinstance(errors, list) else [errors]:
        members = error if isinstance(error, dict) else {}
        path = members.get("path") or members.get("field")  # the latter in Shopify's userErrors
        place = ".".join(map(as_text, path)) if isinstance(path, list) else ""
        places.setdefault(as_text(members.get("message") or error), place)
    listed = [
        clip(message, _MAX_MESSAGE) + (f" (at {clip(place, 100)})" if place else "")
        for message, place in list(places.items())[:_MAX_ERRORS]
    ]
    more = len(places) - len(listed)
    return " | ".join([*listed, f"{more} more"] if more else listed)


def _values_at(value: Any, path: Keys) -> Iterator[Any]:
    """Lists on the way are looked through."""
    if not path:
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from _values_at(item, path)
    elif isinstance(value, dict) and path[0] in value:
        yield from _values_at(value[path[0]], path[1:])
