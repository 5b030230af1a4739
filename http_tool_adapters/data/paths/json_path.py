"""Finds values in a JSON answer by a path: JSONPath, or dotted like `items.0.id`."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

from http_tool_adapters.data.paths.syntax import (
    NOTHING,
    Condition,
    Key,
    Segment,
    Several,
    as_index,
    parse_segments,
)
from http_tool_adapters.data.placeholders import Template, Values
from http_tool_adapters.errors import ArgumentError, DefinitionError

MAX_MATCHES = 1_000_000
_MAX_UNIONS = 3
_CHECK_EVERY = 1000

_Selector = Callable[[Any], Iterable[Any]]


class NothingFoundError(LookupError):
    """The place or the collection that a path names is not in the document."""


class _Scope(NamedTuple):
    """What one search of a document needs besides the path."""

    root: Any
    values: Values
    check: Callable[[], object] | None
    checked: Callable[[Iterable[Any]], Iterable[Any]]  # wraps each loop that may be long


@dataclass(frozen=True, slots=True)
class JsonPath:
    """A parsed path."""

    source: str
    segments: tuple[Segment, ...]
    max_matches: int | None = None

    @property
    def keys(self) -> list[Template] | None:
        """The way to the one place that the path names; None if it can match several."""
        keys = [segment for segment in self.segments if isinstance(segment, Template)]
        return keys if len(keys) == len(self.segments) else None

    def find(self, document: Any, values: Values, check: Callable[[], object] | None = None) -> Any:
        """Gives the value at one place, or a list of matches. Raises NothingFoundError.

        `check` is called at least once in a thousand values, and ends the search by raising.
        """
        scope = _Scope(document, values, check, _count_visits(check) if check else iter)
        found, several = [document], False
        for segment in self.segments:
            if isinstance(segment, Template):
                found = _read_members(scope.checked(found), segment.fill(values))
            elif several or (found and isinstance(found[0], dict | list)):
                found, several = self._match(segment, found, scope), True
            else:
                found = [part for value in found for part in _cut_text(value, segment)]
        if several:
            return found
        # A key may have dots in it, as `@odata.nextLink` has.
        found = found or _read_members([document], self.source)
        if not found:
            raise NothingFoundError
        return found[0]

    def replaced(self, document: Any, value: Any, values: Values) -> Any:
        """Copies the document with another value at the path, if that names a place in it."""
        if self.keys is not None:
            for keys in ([key.fill(values) for key in self.keys], [self.source]):
                with suppress(NothingFoundError):
                    return _replace(document, keys, value)
        return document

    def _match(self, segment: Several, among: list[Any], scope: _Scope) -> list[Any]:
        holders = _walk_containers(among, scope) if segment.descends else scope.checked(among)
        matches = chain.from_iterable(map(_compile_selector(segment, scope), holders))
        found = list(islice(matches, self.max_matches))
        if next(matches, NOTHING) is not NOTHING:
            raise ArgumentError(
                f"select: matches over {self.max_matches:,} values; narrow it with a slice or name"
            )
        return found


def parse_path(source: str, *, trusted: bool = True) -> JsonPath:
    """Parses a path. An untrusted one has no placeholders or patterns, and few repeats."""
    segments = parse_segments(source, trusted)
    if trusted:
        return JsonPath(source, segments)
    # Only `..` and unions can match a value twice, and in a row their repeats multiply.
    several = [segment for segment in segments if isinstance(segment, Several)]
    descents = sum(segment.descends for segment in several)
    unions = [keys for keys, _ in several if isinstance(keys, list) and len(keys) > 1]
    if descents > 1 or len(unions) > _MAX_UNIONS:
        raise DefinitionError(f"use .. at most once, and [a,b] at most {_MAX_UNIONS} times")
    if any(len(set(keys)) < len(keys) for keys in unions):
        raise DefinitionError("list each name or index once")
    return JsonPath(source, segments, MAX_MATCHES if descents or unions else None)


def _count_visits(check: Callable[[], object]) -> Callable[[Iterable[Any]], Iterator[Any]]:
    """Wraps loops in one shared count, so that many short ones are checked like one long one."""
    visited = 0

    def checked(values: Iterable[Any]) -> Iterator[Any]:
        nonlocal visited
        for value in values:
            visited += 1
            if visited == _CHECK_EVERY:
                visited = 0
                check()
            yield value

    return checked


def _read_members(holders: Iterable[Any], key: str) -> list[Any]:
    read = Key(key, as_index(key)).read
    return [member for member in map(read, holders) if member is not NOTHING]


def _replace(holder: Any, keys: list[str], value: Any) -> Any:
    if not keys:
        return value
    for member in _read_members([holder], keys[0]):
        copy = holder.copy()
        place = keys[0] if isinstance(copy, dict) else int(keys[0])
        copy[place] = _replace(member, keys[1:], value)
        return copy
    raise NothingFoundError


def _cut_text(value: Any, segment: Several) -> list[str]:
    span = segment.selector
    is_cut = isinstance(value, str) and isinstance(span, slice) and span.step is None
    return [value[span]] if is_cut else []


def _compile_selector(segment: Several, scope: _Scope) -> _Selector:
    selector, checked = segment.selector, scope.checked
    if selector is None:
        return lambda value: checked(_children(value))
    if isinstance(selector, slice):
        return lambda v: checked(v[selector]) if isinstance(v, list) and selector.step != 0 else ()
    if isinstance(selector, list):
        return lambda value: [
            found for key in selector if (found := key.read(value)) is not NOTHING
        ]
    return _compile_filter(selector, segment.descends, scope)


def _compile_filter(condition: Condition, descends: bool, scope: _Scope) -> _Selector:
    # Imported late: most programs run no filter, and need not load jsonpath-ng.
    from http_tool_adapters.data.paths.filters import ItemFilter

    build = partial(ItemFilter, condition, scope.root, scope.values, scope.check)
    among_objects, among_others = build(counts_items=False), build(counts_items=True)

    def select(value: Any) -> Iterable[Any]:
        # Where there may be objects, `@.length` asks for their member of that name.
        items = _children(value)
        has_objects = descends or any(isinstance(item, dict) for item in scope.checked(items))
        return (among_objects if has_objects else among_others).select(scope.checked(items))

    return select


def _children(value: Any) -> Iterable[Any]:
    if isinstance(value, dict):
        return value.values()
    return value if isinstance(value, list) else ()


def _walk_containers(found: list[Any], scope: _Scope) -> Iterator[Any]:
    """Yields each object and list in or among the values, in the order of the document."""
    levels = [iter(scope.checked(found))]
    while levels:
        for value in levels[-1]:
            if isinstance(value, dict | list):
                yield value
                levels.append(iter(scope.checked(_children(value))))
                break
        else:
            levels.pop()
