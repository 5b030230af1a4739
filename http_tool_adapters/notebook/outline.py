"""The shape of a whole body: its places, with the items of a list taken together.

Every value is visited once, and only what is not divided further is written out to be measured.
"""

from collections import deque
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from pydantic_core import to_json

from http_tool_adapters.response.places import path_step

_MAX_PLACES = 350
_MAX_MEMBERS = 100
_MAX_DEPTH = 12
_MAX_KEY_LENGTH = 100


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


def outline(values: list[Any], path: str = "$") -> list[Place]:
    """The places, shallowest first, starting with that of the values themselves."""
    places = [Place(path, values)]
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
        place.size = _weight(place) - len(place.values)
    return places


def extended(path: str, step: str) -> str:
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
        place.inner.append(Place(extended(place.path, path_step(key)), column, key))
    if items := list(chain.from_iterable(place.of_type(list))):
        step = "[:]" if dict in place.types else "[*]"  # which would match members too
        place.inner.append(Place(extended(place.path, step), items))
    place.is_divided = True


def _weight(place: Place) -> int:
    """The bytes of its values, each with the comma, colon or closing bracket that follows it."""
    if not place.is_divided:
        return _written(place.values)
    holders = place.of_type(dict) + place.of_type(list)
    has_others = len(holders) < len(place.values)
    others = [v for v in place.values if type(v) not in (dict, list)] if has_others else []
    brackets = 3 * len(holders) - sum(map(bool, holders))
    inside = sum(
        inner.size + len(inner.values) * (1 if inner.key is None else 1 + _written([inner.key]))
        for inner in place.inner
    )
    return brackets + inside + _written(others) + _written(place.unlisted)


def _written(values: list[Any]) -> int:
    return len(to_json(values)) - 1 if values else 0
