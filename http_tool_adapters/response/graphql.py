"""Reads a GraphQL answer: the root field's value is the body, and its errors become notes."""

from collections.abc import Iterator
from typing import Any

from http_tool_adapters.data.values import as_text, clip
from http_tool_adapters.definition.graphql.operation import Connection, Keys, Query
from http_tool_adapters.response.answer import Answer

_MAX_ERRORS, _MAX_MESSAGE = 5, 300


def unwrap_answer(answer: Answer, query: Query, may_quote: bool = True) -> Answer:
    """Takes a masked answer, since a note cuts what it quotes."""
    whole = answer.body if answer.is_json and isinstance(answer.body, dict) else {}
    if not whole.keys() & {"data", "errors"}:
        return (
            answer._replace(failed=True).noting("this is no GraphQL answer")
            if answer.ok
            else answer
        )
    data, errors = whole.get("data"), whole.get("errors")
    value = data.get(query.root) if query.root and isinstance(data, dict) else data
    answer = answer._replace(body=value, text=None)
    if errors:
        quoted = f": {summarize_errors(errors)}" if may_quote else ""
        is_hollow = (
            not query.root and isinstance(data, dict) and all(v is None for v in data.values())
        )
        if value is None or is_hollow:
            return answer._replace(body={"errors": errors}, failed=True).noting(
                f"it failed{quoted}"
            )
        answer = answer.noting(f"the answer also has errors, so parts may be missing{quoted}")
    elif data is None:
        return answer._replace(body=whole, failed=True).noting("the answer has no data")
    for path in query.error_lists:
        lists = (found for found in values_at(value, path) if isinstance(found, list))
        if reported := [error for found in lists for error in found]:
            quoted = f" ({summarize_errors(reported)})" if may_quote else ""
            answer = answer._replace(failed=True).noting(
                f"the mutation reported {path[-1]}{quoted}; part of it may have taken effect"
            )
    return answer


def summarize_errors(errors: Any) -> str:
    """Each message once, with the place of the first error that has it."""
    places: dict[str, str] = {}
    for error in errors if isinstance(errors, list) else [errors]:
        members = error if isinstance(error, dict) else {}
        path = members.get("path")
        place = ".".join(map(as_text, path)) if isinstance(path, list) else ""
        places.setdefault(as_text(members.get("message") or error), place)
    listed = [
        clip(message, _MAX_MESSAGE) + (f" (at {clip(place, 100)})" if place else "")
        for message, place in list(places.items())[:_MAX_ERRORS]
    ]
    more = len(places) - len(listed)
    return " | ".join([*listed, f"{more} more"] if more else listed)


def has_more(value: Any, connection: Connection) -> bool:
    """Whether the connection has more rows, in any of the rows that it may be inside."""
    return True in values_at(value, (*connection.path, *connection.flag))


def values_at(value: Any, path: Keys) -> Iterator[Any]:
    """Lists on the way are looked through."""
    if not path:
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from values_at(item, path)
    elif isinstance(value, dict) and path[0] in value:
        yield from values_at(value[path[0]], path[1:])
