"""Search among the tools that a framework offers, which may be fewer than a toolkit's, or more."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from http_tool_adapters.search.entry import Entry
from http_tool_adapters.search.index import Index

_INDEXES_KEPT = 8
_LIMIT = 5


class OfferedSearch:
    """Knows the toolkit's tools by their entries, and any other by its name and description."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self._entries = {entry.name: entry for entry in entries}
        self._index = lru_cache(_INDEXES_KEPT)(self._new_index)

    def __call__(self, query: str, descriptions: Mapping[str, str]) -> list[str]:
        """Names, the best first."""
        names, index = list(descriptions), self._index(tuple(descriptions.items()))
        return [names[position] for position in index.search(query, _LIMIT)]

    def _new_index(self, offered: tuple[tuple[str, str], ...]) -> Index:
        return Index([self._entries.get(name) or Entry(name, about, {}) for name, about in offered])
