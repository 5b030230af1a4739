"""Finds what an answer is mostly made of: one list, one map of records, or one text."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from http_tool_adapters.data.conventions import is_record
from http_tool_adapters.reading.query.encoded import marked_key

Keys = tuple[str, ...]

_LIST_NAMES = frozenset(
    {"items", "data", "results", "result", "records", "entries", "value", "values", "hits", "rows"}
)
_REMARKS = re.compile("_?(error|warning|link)(s|_?messages)?", re.I)
_MAX_REMARKS = 10
_MAX_DEPTH = 4
_MAX_MEMBERS = 100
_LONG_TEXT = 500


def main_list(body: Any) -> Keys | None:
    """The keys that lead to the body's one main list; none are needed if it is a list itself."""
    keys = main_rows(body)
    return keys if keys is not None and isinstance(at(body, keys), list) else None


def main_rows(body: Any) -> Keys | None:
    """As `main_list`, but a map of records counts too."""
    if isinstance(body, list):
        return ()
    parts = dict(_parts(body))
    weights = {keys: _weight(part) for keys, part in parts.items()}
    lists = _lists(body, parts)
    if not lists or lists == [()]:
        return () if lists else None
    heaviest = max(lists, key=weights.__getitem__)
    if is_record(body):
        return heaviest if 2 * weights[heaviest] > sum(weights.values()) else None
    usual = [keys for keys in lists if keys[-1].lower() in _LIST_NAMES]
    if len(usual) == 1 and len(usual[0]) <= len(heaviest):
        return usual[0]
    others = sum(weights[keys] for keys in lists) - weights[heaviest]
    if len(heaviest) > 1 and is_record(at(body, heaviest[:-1])):
        others = sum(weights.values()) - weights[heaviest]
    return heaviest if weights[heaviest] > 2 * others else None


def lists_in(body: Any) -> list[Keys]:
    """The keys to each list, or map of records, that may be what was asked for."""
    return _lists(body, dict(_parts(body)))


def _lists(body: Any, parts: dict[Keys, Any]) -> list[Keys]:
    lists = [keys for keys, part in parts.items() if isinstance(part, list | dict)]
    asked_for = [keys for keys in lists if not (keys and _are_remarks(keys[-1], parts[keys]))]
    if asked_for or not lists:
        return asked_for
    # Remarks are the rows after all, unless those have a place of their own that is empty.
    has_place = any(isinstance(body[name], dict | None) for name in _LIST_NAMES & body.keys())
    return [] if has_place else lists


def _are_remarks(name: str, part: Any) -> bool:
    """A few errors, warnings or links that come with an answer, rather than make it up."""
    if not _REMARKS.fullmatch(name) or len(part) > _MAX_REMARKS:
        return False
    return not any(isinstance(item, dict) and is_record(item) for item in part)


def main_text(body: Any) -> Keys | None:
    """The keys to the one string that is marked as base64, or that outweighs all the rest."""
    parts = dict(_parts(body))
    texts = [keys for keys, part in parts.items() if keys and isinstance(part, str)]
    marked = [keys for keys in texts if marked_key(at(body, keys[:-1])) == keys[-1]]
    if len(marked) == 1 and len(marked[0]) == 1:
        return marked[0]
    longest = max(marked or texts, key=lambda keys: len(parts[keys]), default=None)
    if longest is None or (not marked and len(parts[longest]) < _LONG_TEXT):
        return None
    if len(marked) == 1 and not any(isinstance(part, list | dict) for part in parts.values()):
        return longest
    return longest if 2 * len(parts[longest]) > sum(map(_weight, parts.values())) else None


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


def at(body: Any, keys: Keys) -> Any:
    for key in keys:
        body = body[key]
    return body


def replaced(body: Any, keys: Keys, value: Any) -> Any:
    """A copy with the value at the keys, which need not exist yet."""
    if not keys:
        return value
    holder = body if isinstance(body, dict) else {}
    return holder | {keys[0]: replaced(holder.get(keys[0]), keys[1:], value)}


def sample(rows: Sequence[Any], size: int) -> list[Any]:
    """Rows from all over the list, at uneven steps so that kinds which alternate are all met."""
    if len(rows) <= size:
        return list(rows)
    return [rows[i] for i in sorted({int(n * 0.618034 % 1 * len(rows)) for n in range(size)})]


def _parts(value: Any, keys: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    """Lists, maps of records and scalars, reached through plain objects."""
    if not isinstance(value, dict) or is_map(value):
        yield keys, value
    elif len(keys) < _MAX_DEPTH:
        for key, child in islice(value.items(), _MAX_MEMBERS >> len(keys)):
            yield from _parts(child, (*keys, key))


def _weight(value: Any, depth: int = 0) -> float:
    """Roughly its length as JSON, judged from the first members."""
    if isinstance(value, str):
        return len(value) + 10
    if not isinstance(value, list | dict) or not value:
        return 10
    if depth == _MAX_DEPTH:
        return 20 * len(value)
    first = value[:3] if isinstance(value, list) else list(islice(value.values(), 20))
    return 10 + len(value) * sum(_weight(member, depth + 1) for member in first) / len(first)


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
