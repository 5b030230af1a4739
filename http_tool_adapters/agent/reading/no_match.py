"""Keeps a mistyped name, or a search in the wrong place, from passing for no match."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from http_tool_adapters.agent.reading.bulk import Keys, replaced
from http_tool_adapters.agent.reading.fields import resolve
from http_tool_adapters.agent.reading.searching import best_match, passage
from http_tool_adapters.agent.reading.shown import CheckTime, Note, Shown, View, listing
from http_tool_adapters.definition.paths.json_path import JsonPath
from http_tool_adapters.definition.paths.syntax import Comparison, Logic, Segment, Several
from http_tool_adapters.definition.templates.text import Template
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
    """Raises ArgumentError for a name that none of the rows has."""

    def check(names: list[str], *segments: Segment) -> None:
        values = replace(path, segments=segments).find(body, {}, check_time) if names else []
        rows = [value for value in values if value and isinstance(value, dict)]
        for name in dict.fromkeys(names) if rows else ():
            resolve("select", name, rows)

    if path.keys is not None:
        return
    for index, segment in enumerate(path.segments):
        if isinstance(segment, Several) and not segment.descends:
            check(list(_compared(segment.selector)), *path.segments[:index], Several(None, False))
    *before, last = path.segments
    if found == [] and isinstance(last, Template):
        check([last.literal], *before)


def _compared(condition: object) -> Iterator[str]:
    """A test that a field exists is left out: that no row has it is its answer."""
    if isinstance(condition, Logic):
        for term in condition.terms:
            yield from _compared(term)
    elif isinstance(condition, Comparison) and not condition.left.from_root:
        query = condition.left
        keys = query.keys[:-1] if query.ends_in_length else query.keys
        if keys:
            yield ".".join(str(index if name is None else name) for name, index in keys)
