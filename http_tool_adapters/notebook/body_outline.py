"""Outlines a body as a tree of paths, types and sizes, with a list's items taken together.

Every value is visited once, and only what is not divided further is written out to be measured.
"""

from collections import deque
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from pydantic_core import to_json

from http_tool_adapters.data.values import JSON_TYPES, clip, dump
from http_tool_adapters.notebook import markup
from http_tool_adapters.response.places import path_step

_MAX_PLACES = 350
_MAX_MEMBERS = 100
_MAX_DEPTH = 12
_MAX_KEY_LENGTH = 100
_ROOM = 100_000
_OPEN_PLACES = 30
_EXAMPLE_LENGTH = 40


@dataclass(slots=True)
class Place:
    """All the values that one path matches."""

    path: str
    values: list[Any]
    key: str | None = None  # None for the root, and for a list's items
    rank: int = 0  # shallower places come first
    inner: list["Place"] = field(default_factory=list)
    is_divided: bool = False
    unlisted: list[Any] = field(default_factory=list)  # other members: a key, its value, and so on
    size: int = 0  # in bytes of compact JSON
    types: set[type] = field(init=False)

    def __post_init__(self) -> None:
        self.types = set(map(type, self.values))

    def of_type(self, kind: type) -> list[Any]:
        if kind not in self.types:
            return []
        return self.values if len(self.types) == 1 else [v for v in self.values if type(v) is kind]


def _find_places(body: Any) -> list[Place]:
    """Return the places inside a body, shallowest first, starting with its own."""
    places = [Place("$", [body])]
    pending = deque([(places[0], 0)])
    while pending and len(places) < _MAX_PLACES:
        place, depth = pending.popleft()
        if depth < _MAX_DEPTH and not place.types.isdisjoint((dict, list)):
            _divide(place)
            for inner in place.inner:
                inner.rank = len(places)
                places.append(inner)
                pending.append((inner, depth + 1))
    for place in reversed(places):
        place.size = _weigh(place) - len(place.values)
    return places


def extend_path(path: str, step: str) -> str:
    return step.removeprefix(".") if path == "$" and step.startswith(".") else path + step


def _divide(place: Place) -> None:
    columns: dict[str, list[Any]] = {}
    for holder in place.of_type(dict):
        for key, member in holder.items():
            if key in columns:
                columns[key].append(member)
            elif len(columns) < _MAX_MEMBERS and type(key) is str and len(key) <= _MAX_KEY_LENGTH:
                columns[key] = [member]
            else:
                place.unlisted += key, member
    for key, column in columns.items():
        place.inner.append(Place(extend_path(place.path, path_step(key)), column, key))
    if items := list(chain.from_iterable(place.of_type(list))):
        step = "[:]" if dict in place.types else "[*]"  # which would match members too
        place.inner.append(Place(extend_path(place.path, step), items))
    place.is_divided = True


def _weigh(place: Place) -> int:
    """Count the bytes of a place's values, each with the punctuation that follows it."""
    if not place.is_divided:
        return _measure(place.values)
    holders = place.of_type(dict) + place.of_type(list)
    has_others = len(holders) < len(place.values)
    others = [v for v in place.values if type(v) not in (dict, list)] if has_others else []
    brackets = 3 * len(holders) - sum(map(bool, holders))
    inside = sum(
        inner.size + len(inner.values) * (1 if inner.key is None else 1 + _measure([inner.key]))
        for inner in place.inner
    )
    return brackets + inside + _measure(others) + _measure(place.unlisted)


def _measure(values: list[Any]) -> int:
    return len(to_json(values)) - 1 if values else 0


def render_outline(body: Any) -> markup.Html:
    places = _find_places(body)
    count = len(places)
    while markup.saved_size(tree := _render_place(places[0], count, 1)) > _ROOM:
        count = count * 3 // 4
    return markup.tree(tree)


def _render_place(place: Place, count: int, holders: int) -> markup.Html:
    """Render a place, and those inside it that are among the outline's first `count`."""
    label = markup.join(
        markup.path(place.path), " ", markup.aside(_summarize_place(place, holders))
    )
    shown = [inner for inner in place.inner if inner.rank < count]
    objects = len(place.of_type(dict))
    children = [_render_place(inner, count, objects) for inner in shown]
    if place.unlisted or len(shown) < len(place.inner) or _is_closed(place):
        children.append(markup.leaf(markup.aside("… and more, not outlined here")))
    if not children:
        return markup.leaf(label)
    is_open = place.rank == 0 or (bool(shown) and shown[-1].rank < _OPEN_PLACES)
    return markup.branch(label, children, is_open)


def _is_closed(place: Place) -> bool:
    return not place.is_divided and (any(place.of_type(dict)) or any(place.of_type(list)))


def _summarize_place(place: Place, holders: int) -> str:
    kinds = " or ".join(sorted({JSON_TYPES.get(kind, "number") for kind in place.types}))
    first, count = place.values[0], len(place.values)
    if count == 1 and isinstance(first, list):
        kinds += f" of {len(first):,}"
    facts = [kinds, markup.byte_size(place.size)]
    if place.key is not None and count < holders:
        facts.append(f"in {count:,} of {holders:,}")
    if not isinstance(first, dict | list):
        example = first[:_EXAMPLE_LENGTH] if isinstance(first, str) else first
        facts.append(clip(dump(example), _EXAMPLE_LENGTH))
    return " · ".join(facts)
