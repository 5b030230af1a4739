"""Keeps a path that cannot match, by a mistyped name or a wrong type, from passing for no match."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from typing import Any

from http_tool_adapters.data.paths.filters import NOTHING, key_reader
from http_tool_adapters.data.paths.json_path import JsonPath
from http_tool_adapters.data.paths.syntax import (
    Comparison,
    Condition,
    Logic,
    Query,
    Segment,
    Several,
    as_index,
)
from http_tool_adapters.data.placeholders import Template
from http_tool_adapters.data.values import Keys, clip, dump, json_type
from http_tool_adapters.errors import ArgumentError
from http_tool_adapters.reading.query.fields import may_have, no_field
from http_tool_adapters.reading.query.sorting import NUMBER
from http_tool_adapters.reading.shown import CheckTime

_KINDS = {
    "boolean": "true or false",
    "integer": "a number",
    "number": "a number",
    "string": "text",
    "array": "a list",
    "object": "an object",
}
_ADVICE = {"a list": "use search, or an index", "an object": "name a field in it"}


def check_path(path: JsonPath, body: Any, found: Any, check_time: CheckTime) -> None:
    """Raises ArgumentError for what suits no row, whether it passes the filters or not."""
    if path.keys is not None or any(isinstance(s, Several) and s.descends for s in path.segments):
        return
    unfiltered = [Several(None, False) if _is_filter(s) else s for s in path.segments]

    def values_at(depth: int) -> list[Any]:
        way = replace(path, segments=tuple(unfiltered[:depth]))
        return [] if way.keys is not None else way.find(body, {}, check_time)

    for depth, segment in enumerate(path.segments):
        if not isinstance(segment, Several):
            if found == [] and as_index(segment.literal) is None:
                _check_step(segment.literal, values_at(depth))
        elif comparisons := list(_comparisons(segment.selector)):
            rows = _objects(values_at(depth + 1))
            for comparison in comparisons:
                _check_comparison(comparison, rows)


def _is_filter(segment: Segment) -> bool:
    return isinstance(segment, Several) and isinstance(segment.selector, Condition)


def _objects(values: list[Any]) -> list[Any]:
    return [value for value in values if value and isinstance(value, dict)]


def _check_step(name: str, holders: list[Any]) -> None:
    rows = _objects(holders)
    if not rows and any(holder and isinstance(holder, list) for holder in holders):
        raise ArgumentError(f"select: what comes before {clip(name, 80)} is a list; add [*] to it")
    _check_name((name,), rows)


def _check_name(keys: Keys, rows: list[Any]) -> None:
    if keys and not may_have(rows, keys):
        raise no_field("select", ".".join(keys), rows)


def _comparisons(condition: object) -> Iterator[Comparison]:
    """A test that a field exists is left out: that none does is its answer."""
    if isinstance(condition, Logic):
        for term in condition.terms:
            yield from _comparisons(term)
    elif isinstance(condition, Comparison) and not condition.left.from_root:
        yield condition


def _check_comparison(comparison: Comparison, rows: list[Any]) -> None:
    query, symbol, given = comparison
    keys = query.keys[:-1] if query.ends_in_length else query.keys
    # A dotted number may be an index, which no row has to reach.
    sure = takewhile(lambda key: key.name is None or key.index_in_list is None, keys)
    names = tuple(key.name for key in sure if key.name is not None)
    _check_name(names, rows)
    values, name = rows, clip(".".join(names), 80)
    for key in keys:
        if key.index_in_list is None and values and all(type(v) is list for v in values):
            raise ArgumentError(f"select: {name} is inside a list; {_ADVICE['a list']}")
        values = [
            v for v in map(key_reader(key), values) if v is not NOTHING and v not in (None, [])
        ]
    if values and not (query.ends_in_length or query.is_counted or isinstance(given, Query | None)):
        given = given.literal if isinstance(given, Template) else given
        if fault := _mismatch(values, symbol, given):
            raise ArgumentError(f"select: {name or '@'} {fault}")


def _mismatch(values: list[Any], symbol: str, given: Any) -> str | None:
    """Why the comparison says nothing true about these values."""
    wanted, held = _kind(given), _kind(values[0])
    orders_numerals = symbol[0] in "<>" and all(
        type(v) is str and NUMBER.fullmatch(v) for v in values
    )
    # As text, only numbers of one width are in order.
    if orders_numerals and (wanted != "text" or len(set(map(len, [given, *values]))) > 1):
        return "is a number written as text, which a filter cannot order; sort by it instead"
    if any(_kind(value) == wanted for value in values):
        return None
    advice = _ADVICE.get(held) or f"write a value like {clip(dump(values[0]), 40)}"
    return f"is {held}, not {wanted}; {advice}"


def _kind(value: Any) -> str:
    return _KINDS[json_type(value)]
