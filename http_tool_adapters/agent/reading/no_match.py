"""Keeps a mistyped name, or a search in the wrong place, from passing for no match."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from typing import Any

from http_tool_adapters.agent.reading.bulk import Keys, replaced
from http_tool_adapters.agent.reading.fields import may_have, no_field
from http_tool_adapters.agent.reading.searching import best_match, passage
from http_tool_adapters.agent.reading.shown import CheckTime, Note, Shown, View, listing
from http_tool_adapters.definition.paths.json_path import JsonPath
from http_tool_adapters.definition.paths.syntax import (
    Comparison,
    Condition,
    Logic,
    Segment,
    Several,
)
from http_tool_adapters.definition.values import clip
from http_tool_adapters.response.places import names_in, path_text


def with_near_miss(view: View, value: Any, keys: Keys, search: str) -> View:
    """The view of the rows at `keys`, which says where else the text is if none of them has it."""

    def show(room: int) -> Shown:
        shown = view(room)
        fact = "" if shown.total else _elsewhere(value, keys, search)
        return shown._replace(notes=(*shown.notes, Note(fact))) if fact else shown

    return show


def _elsewhere(value: Any, keys: Keys, search: str) -> str:
    name, text = best_match(replaced(value, keys, []), search)
    if name:
        found = f"{clip(name, 60)} has: {passage(text, search, 80)}"
        return f"Only {path_text(keys)} was searched, but {found}"
    wanted = search.casefold()
    names = [n for n in names_in([value], "[0]") if wanted in n.rpartition(".")[2].casefold()]
    return f"Names are not searched, but there is {listing(names, 100)}" if names else ""


def check_names(path: JsonPath, body: Any, found: Any, check_time: CheckTime) -> None:
    """Raises ArgumentError for a name that no row has, whether it passes the filters or not."""
    if path.keys is not None or any(isinstance(s, Several) and s.descends for s in path.segments):
        return
    unfiltered = [Several(None, False) if _is_filter(s) else s for s in path.segments]

    def check(names: list[Keys], depth: int) -> None:
        way = replace(path, segments=tuple(unfiltered[:depth]))
        values = way.find(body, {}, check_time) if names else []
        rows = [value for value in values if value and isinstance(value, dict)]
        for keys in dict.fromkeys(names):
            if not may_have(rows, keys):
                raise no_field("select", ".".join(keys), rows)

    for depth, segment in enumerate(path.segments, 1):
        if isinstance(segment, Several):
            check(list(_compared(segment.selector)), depth)
        elif depth == len(path.segments) and found == []:
            check([(segment.literal,)], depth - 1)


def _is_filter(segment: Segment) -> bool:
    return isinstance(segment, Several) and isinstance(segment.selector, Condition)


def _compared(condition: object) -> Iterator[Keys]:
    """Up to any index. A test that a field exists is left out: that none does is its answer."""
    if isinstance(condition, Logic):
        for term in condition.terms:
            yield from _compared(term)
    elif isinstance(condition, Comparison) and not condition.left.from_root:
        query = condition.left
        keys = query.keys[:-1] if query.ends_in_length else query.keys
        if names := tuple(str(k.name) for k in takewhile(lambda k: k.index_in_list is None, keys)):
            yield names
