"""The `select` argument: a path, which may end in a range of a text's characters."""

import re
from typing import Any, NamedTuple

from http_tool_adapters.data.paths.json_path import NothingFoundError
from http_tool_adapters.data.values import clip
from http_tool_adapters.effects import CheckTime
from http_tool_adapters.errors import ArgumentError
from http_tool_adapters.response.base64_fields import Decoded, decode, find_marked_key
from http_tool_adapters.response.hints import Search, suggest_paths
from http_tool_adapters.response.places import find_path
from http_tool_adapters.response.shaping import parse_model_path

AS_TEXT = "#text"  # the path of an XML or CSV answer's text, where `$` is its data
_RANGE = re.compile(r"\[ *(-?\d{1,18})? *: *(-?\d{1,18})? *]$")
_LAST_NAME = re.compile(r"""(?:\.?[^.\[\]]+|\[(?:'[^']*'|"[^"]*")])$""")


class Selection(NamedTuple):
    """A value, and for a text the range of its characters that was asked for, if any."""

    value: Any
    characters: range | None = None
    notes: tuple[str, ...] = ()


def is_range(select: str) -> bool:
    return _RANGE.match(select.removeprefix("$")) is not None


def apply_select(body: Any, select: str | None, check_time: CheckTime) -> Selection:
    select = (select or "$").strip()
    try:
        if bounds := _RANGE.search(select):
            text = _find(body, select[: bounds.start()], check_time)
            if isinstance(text, str):
                span = slice(*(int(bound) if bound else None for bound in bounds.groups()))
                return Selection(text, range(len(text))[span])
        value = _find(body, select, check_time)
    except NothingFoundError:
        raise _nothing_at(body, select) from None
    search = Search(parse_model_path(select), body, {}, check_time)
    try:
        notes = search.check_filters()
        if value == []:
            search.check_names()
    except ArgumentError as fault:
        raise ArgumentError(f"select: {fault}") from None
    return Selection(value, None, tuple(notes))


def _nothing_at(body: Any, select: str) -> ArgumentError:
    if isinstance(body, str):
        return ArgumentError(
            "select: the answer is text; use search, or start and limit, for lines"
        )
    hint = suggest_paths(select, body)
    size = f"the answer is a list of {len(body)}; " if isinstance(body, list) else ""
    return ArgumentError(f"select: nothing at {clip(select, 80)}; {size}{hint}")


def select_file(body: Any, select: str | None, check_time: CheckTime = None) -> Any:
    """The value at a path, to be sent on. A string that is marked as base64 gives its bytes."""
    value, characters, _ = apply_select(body, select, check_time)
    if characters is None:
        return value.data if isinstance(value, Decoded) else value
    if isinstance(value, Decoded) and value.binary:
        raise ArgumentError("select: binary data can only be taken whole; leave the range out")
    return value[characters.start : characters.stop]


def locate(root: Any, value: Any) -> str | None:
    """The `select` that gives a value which was taken from the root."""
    return find_path(root, value.source if isinstance(value, Decoded) else value)


def _find(body: Any, select: str, check_time: CheckTime) -> Any:
    def at(path: str) -> Any:
        return body if path in ("", "$") else parse_model_path(path).find(body, {}, check_time)

    value = at(select)
    # A filter gives a list even where it matches one thing.
    text = value[0] if isinstance(value, list) and len(value) == 1 else value
    last = _LAST_NAME.search(select)
    if not isinstance(text, str) or last is None:
        return value
    try:
        found = at(select[: last.start()])
    except (NothingFoundError, ArgumentError):  # The path was one key with dots in it.
        return value
    for holder in found if isinstance(found, list) else [found]:
        key = find_marked_key(holder)
        if key is not None and holder[key] is text and key in last[0]:
            return decode(text)
    return value
