"""Finds the rows of an answer: the one list, or map of records, that it is mostly made of."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from http_tool_adapters.data.conventions import LIST_NAMES, REMARKS, XML_ROW_NAMES, is_record
from http_tool_adapters.data.values import Keys, value_at

NODE = "node"  # the row inside an edge of a GraphQL connection
_MAX_REMARKS = 10
_MAX_DEPTH = 4
_MAX_MEMBERS = 100


def find_main_list(body: Any) -> Keys | None:
    """Return the keys that lead to the body's one main list: none if it is a list itself."""
    keys = find_main_rows(body)
    return keys if keys is not None and isinstance(value_at(body, keys), list) else None


def locate_rows(body: Any, stated: tuple[Any, ...] | None) -> Keys | None:
    """As `find_main_list`, but a place that paging or a selection states comes first."""
    with suppress(LookupError, TypeError, ValueError):
        if stated and isinstance(body, list):  # paging states an index as text
            stated = (int(stated[0]), *stated[1:])
        if stated is not None and isinstance(value_at(body, stated), list):
            return stated
    return find_main_list(body)


def unwrap_nodes(rows: list[Any]) -> list[Any]:
    """Return the nodes of edges that hold nothing else, and any other rows as they are."""
    are_bare = all(row is None or (isinstance(row, dict) and [*row] == [NODE]) for row in rows)
    return [row and row[NODE] for row in rows] if are_bare else list(rows)


def find_main_rows(body: Any) -> Keys | None:
    """As `find_main_list`, but a map of records counts too."""
    if isinstance(body, list):
        return ()
    parts = dict(walk_parts(body))
    weights = {keys: estimate_size(part) for keys, part in parts.items()}
    lists = _lists(body, parts)
    if not lists or lists == [()]:
        return () if lists else None
    heaviest = max(lists, key=weights.__getitem__)
    if is_record(body):
        return heaviest if 2 * weights[heaviest] > sum(weights.values()) else None
    usual = [keys for keys in lists if keys[-1].lower() in LIST_NAMES]
    usual = usual or [keys for keys in lists if keys[-1].lower() in XML_ROW_NAMES]
    if len(usual) == 1 and len(usual[0]) <= len(heaviest):
        return usual[0]
    others = sum(weights[keys] for keys in lists) - weights[heaviest]
    holder = value_at(body, heaviest[:-1])
    if len(heaviest) > 1 and len(holder) > 1 and is_record(holder):
        others = sum(weights.values()) - weights[heaviest]
    return heaviest if weights[heaviest] > 2 * others else None


def find_lists(body: Any) -> list[Keys]:
    """Return the keys to each list, or map of records, that may be what was asked for."""
    return _lists(body, dict(walk_parts(body)))


def _lists(body: Any, parts: dict[Keys, Any]) -> list[Keys]:
    lists = [keys for keys, part in parts.items() if isinstance(part, list | dict)]
    asked_for = [keys for keys in lists if not (keys and _are_remarks(keys[-1], parts[keys]))]
    if asked_for or not lists:
        return asked_for
    # Remarks are the rows after all, unless those have a place of their own that is empty.
    has_place = any(isinstance(body[name], dict | None) for name in LIST_NAMES & body.keys())
    return [] if has_place else lists


def _are_remarks(name: str, part: Any) -> bool:
    """Whether a list is a few errors, warnings or links that only accompany the answer."""
    if not REMARKS.fullmatch(name) or len(part) > _MAX_REMARKS:
        return False
    return not any(isinstance(item, dict) and is_record(item) for item in part)


def is_map(value: Any) -> bool:
    """Whether an object holds records of one kind, each under its own key."""
    if not isinstance(value, dict) or len(value) < 3:
        return False
    records = list(islice(value.values(), 20))
    if not all(isinstance(record, dict) and record for record in records):
        return False
    first = set(islice(records[0], _MAX_MEMBERS))
    alike = sum(2 * sum(key in record for key in first) >= len(first) for record in records[1:])
    return 4 * alike >= 3 * (len(records) - 1)


def walk_parts(value: Any, keys: Keys = (), depth: int = 0) -> Iterator[tuple[Keys, Any]]:
    """Yield the lists, maps of records and scalars that are reached through plain objects."""
    if not isinstance(value, dict) or is_map(value):
        yield keys, value
    elif depth < _MAX_DEPTH:
        # A body that a program made may have keys that are no strings.
        names = [key for key in islice(value, _MAX_MEMBERS >> depth) if isinstance(key, str)]
        # Mere wrappers, of which SOAP has many, do not count toward the depth.
        is_wrapper = len(keys) < 2 * _MAX_DEPTH and sum(key[:1] != "@" for key in names) == 1
        for key in names:
            yield from walk_parts(value[key], (*keys, key), depth + (not is_wrapper))


def estimate_size(value: Any, depth: int = 0) -> float:
    """Estimate a value's length as JSON from its first members."""
    if isinstance(value, str):
        return len(value) + 10
    if not isinstance(value, list | dict) or not value:
        return 10
    if depth == _MAX_DEPTH:
        return 20 * len(value)
    first = value[:3] if isinstance(value, list) else list(islice(value.values(), 20))
    return 10 + len(value) * sum(estimate_size(member, depth + 1) for member in first) / len(first)


class Members(Sequence[Any]):
    """An object's members as rows, each with its key; made only when they are asked for."""

    def __init__(self, members: dict[str, Any]) -> None:
        self._members, self._keys = members, list(members)
        self._records = is_map(members)
        taken = self._records and "key" in members[self._keys[0]]
        self.key_name = "_key" if taken else "key"

    def __len__(self) -> int:
        return len(self._keys)

    def __getitem__(self, index: Any) -> Any:
        return self._row(self._keys[index])

    def __iter__(self) -> Iterator[Any]:
        return map(self._row, self._keys)

    def _row(self, key: str) -> dict[str, Any]:
        value = self._members[key]
        if self._records and isinstance(value, dict) and self.key_name not in value:
            return {self.key_name: key, **value}
        return {self.key_name: key, "value": value}
