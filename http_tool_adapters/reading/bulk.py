"""An answer's main text, a sample of its rows, and an object's members as rows."""

from collections.abc import Iterator, Sequence
from typing import Any

from http_tool_adapters.data.values import Keys, value_at
from http_tool_adapters.reading.query.encoded import marked_key
from http_tool_adapters.response.main_list import estimate_size, is_map, walk_parts

_LONG_TEXT = 500


def main_text(body: Any) -> Keys | None:
    """The keys to the one string that is marked as base64, or that outweighs all the rest."""
    parts = dict(walk_parts(body))
    texts = [keys for keys, part in parts.items() if keys and isinstance(part, str)]
    marked = [keys for keys in texts if marked_key(value_at(body, keys[:-1])) == keys[-1]]
    if len(marked) == 1 and len(marked[0]) == 1:
        return marked[0]
    longest = max(marked or texts, key=lambda keys: len(parts[keys]), default=None)
    if longest is None or (not marked and len(parts[longest]) < _LONG_TEXT):
        return None
    if len(marked) == 1 and not any(isinstance(part, list | dict) for part in parts.values()):
        return longest
    return longest if 2 * len(parts[longest]) > sum(map(estimate_size, parts.values())) else None


def sample(rows: Sequence[Any], size: int) -> list[Any]:
    """Rows from all over the list, at uneven steps so that kinds which alternate are all met."""
    if len(rows) <= size:
        return list(rows)
    return [rows[i] for i in sorted({int(n * 0.618034 % 1 * len(rows)) for n in range(size)})]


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
