"""Tells why a path or a field's name found nothing, so that a mistake does not pass for no match.

`select`, `response_path`, `sort`, `group` and `fields` all get their hints here.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any, NamedTuple

from http_tool_adapters.data.paths.json_path import JsonPath
from http_tool_adapters.data.paths.syntax import (
    NOTHING,
    Comparison,
    Condition,
    Logic,
    Query,
    Segment,
    Several,
    as_index,
)
from http_tool_adapters.data.placeholders import Template, Values
from http_tool_adapters.data.times import compare_as_text, is_date
from http_tool_adapters.data.values import (
    NUMBER,
    Keys,
    as_text,
    clip,
    counted,
    dump,
    json_type,
    listing,
)
from http_tool_adapters.effects import CheckTime
from http_tool_adapters.errors import ArgumentError
from http_tool_adapters.response.places import may_have, names_in, nearest, sample

_KINDS = {
    "boolean": "true or false",
    "integer": "a number",
    "number": "a number",
    "string": "text",
    "array": "a list",
    "object": "an object",
}
_ADVICE = {"a list": "use search, or an index", "an object": "name a field in it"}


def suggest_paths(path: str, body: Any) -> str:
    """Names the places that a path which found nothing may have stood for."""
    wanted = path.strip().removeprefix("$").removeprefix(".")
    names = names_in([body], "[*]" if re.search(r"\[[*?]", wanted) else "[0]")
    return _suggest(wanted, [name for name in names if name != wanted])


def explain_missing_field(name: str, rows: Sequence[Any], prefix: str = "") -> str:
    names = names_in(sample(rows), "") or ["value"]
    return f"no field {clip(name, 80)}; {_suggest(name, names, prefix)}"


def _suggest(wanted: str, names: list[str], prefix: str = "") -> str:
    if near := nearest(wanted, names) or nearest(wanted.partition("[")[0], names):
        return f"nearest: {listing([prefix + name for name in near], 200)}"
    return f"there are: {listing(names, 300)}" if names else "it has no fields"


class Search(NamedTuple):
    """A path that was applied to a body. Its checks raise ArgumentError for what suits no row."""

    path: JsonPath
    body: Any
    values: Values
    check_time: CheckTime

    def check_names(self) -> None:
        """Checks each name after a wildcard or filter, in a path that matched nothing."""
        source = self.path.source.strip()
        for depth, segment in self._list_segments():
            if (
                isinstance(segment, Several)
                or as_index(name := segment.fill(self.values)) is not None
            ):
                continue
            holders = self._find_unfiltered(depth)
            rows = _keep_objects(holders)
            if not rows and any(holder and isinstance(holder, list) for holder in holders):
                raise ArgumentError(f"what comes before {clip(name, 80)} is a list; add [*] to it")
            is_last = source.endswith(name) and source[0] != "["
            _check_name((name,), rows, source.removesuffix(name) if is_last else "")

    def check_filters(self) -> list[str]:
        """Returns notes on comparisons that suit only some rows, or that may mislead."""
        notes: list[str] = []
        for depth, segment in self._list_segments():
            if isinstance(segment, Several):
                comparisons = list(_list_comparisons(segment.selector))
                rows = self._find_unfiltered(depth + 1) if comparisons else []
                notes += filter(None, (_check_comparison(each, rows) for each in comparisons))
        return list(dict.fromkeys(notes))

    def _list_segments(self) -> Iterable[tuple[int, Segment]]:
        """Lists the segments to check: none with `..`, below which anything may be missing."""
        descends = any(isinstance(s, Several) and s.descends for s in self.path.segments)
        return () if descends else enumerate(self.path.segments)

    def _find_unfiltered(self, depth: int) -> list[Any]:
        """Finds what the first segments would match if every row passed their filters."""
        segments = (
            Several(None, False) if _is_filter(s) else s for s in self.path.segments[:depth]
        )
        way = replace(self.path, segments=tuple(segments))
        return [] if way.keys is not None else way.find(self.body, self.values, self.check_time)


def _is_filter(segment: Segment) -> bool:
    return isinstance(segment, Several) and isinstance(segment.selector, Condition)


def _keep_objects(values: list[Any]) -> list[Any]:
    return [value for value in values if value and isinstance(value, dict)]


def _check_name(keys: Keys, rows: list[Any], prefix: str = "") -> None:
    if keys and not may_have(rows, keys):
        raise ArgumentError(explain_missing_field(".".join(keys), rows, prefix))


def _list_comparisons(condition: object) -> Iterator[Comparison]:
    """Yields a filter's comparisons. A test that a field exists is never a mistake."""
    if isinstance(condition, Logic):
        for term in condition.terms:
            yield from _list_comparisons(term)
    elif isinstance(condition, Comparison) and not condition.left.from_root:
        yield condition


def _check_comparison(comparison: Comparison, rows: list[Any]) -> str | None:
    query, symbol, given = comparison
    keys = query.keys[:-1] if query.ends_in_length else query.keys
    # A dotted number may be an index, which no row has to reach.
    sure = takewhile(lambda key: key.name is None or key.index_in_list is None, keys)
    names = tuple(key.name for key in sure if key.name is not None)
    values = _keep_objects(rows) if query.keys else [row for row in rows if row is not None]
    _check_name(names, values)
    name = clip(".".join(names), 80) or "@"
    for key in keys:
        if key.index_in_list is None and values and all(type(v) is list for v in values):
            raise ArgumentError(f"{name} is inside a list; {_ADVICE['a list']}")
        values = [v for v in map(key.read, values) if v is not NOTHING and v not in (None, [])]
    if not values or query.ends_in_length or query.is_counted or isinstance(given, Query | None):
        return None
    given = given.literal if isinstance(given, Template) else given
    is_ordering = symbol[0] in "<>"
    if fault := _find_mismatch(values, is_ordering, given):
        raise ArgumentError(f"{name} {fault}")
    # Other kinds are simply unequal, unless they are the same but for their quotes.
    wanted, text = _name_kind(given), as_text(given)
    others = [v for v in values if _name_kind(v) != wanted and (is_ordering or as_text(v) == text)]
    if others:
        return (
            f"{counted(len(others), 'row')} could not be compared with {wanted}: "
            f"{name} is {_name_kind(others[0])} there, such as {clip(dump(others[0]), 40)}"
        )
    if wanted == "text" and is_date(given) and not compare_as_text(given, values, is_ordering):
        return f"The times in {name} were compared as text, not by their moment; sort by it instead"
    return None


def _find_mismatch(values: list[Any], is_ordering: bool, given: Any) -> str | None:
    """Says why the comparison cannot be meant for these values, if it cannot."""
    wanted, held = _name_kind(given), _name_kind(values[0])
    has_wanted = any(_name_kind(value) == wanted for value in values)
    if is_ordering and (wanted == "text" or not has_wanted):
        numerals = [v for v in values if type(v) is str and NUMBER.fullmatch(v)]
        # As text, only numbers of one width are in order.
        is_in_order = wanted == "text" and len(set(map(len, [given, *numerals]))) == 1
        if 2 * len(numerals) > len(values) - values.count("") and not is_in_order:
            return "is a number written as text, which a filter cannot order; sort by it instead"
    advice = _ADVICE.get(held) or f"write a value like {clip(dump(values[0]), 40)}"
    return None if has_wanted else f"is {held}, not {wanted}; {advice}"


def _name_kind(value: Any) -> str:
    return _KINDS[json_type(value)]
