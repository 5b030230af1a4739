"""Name and value pairs, as in a query, a form or a Cookie header."""

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache, partial
from typing import Any, NamedTuple
from urllib.parse import quote

from http_tool_adapters.data.placeholders import Template
from http_tool_adapters.data.values import as_text

# OData and JSON:API services expect `$filter` and `page[size]` as they are written.
_quote_in_query = partial(quote, safe="$[]:/,@")


class Pair(NamedTuple):
    """A name and its value, if it has one. Their literal text is already encoded."""

    name: Template
    value: Template | None

    @property
    def has_reference(self) -> bool:
        return self.name.has_reference or (self.value is not None and self.value.has_reference)


def pairs_from_text(text: Template, separator: str = "&") -> tuple[Pair, ...]:
    return tuple(Pair(*piece.partition("=")) for piece in text.split(separator) if piece.parts)


def query_pairs(query: Mapping[str, Any]) -> tuple[Pair, ...]:
    return pairs_from_mapping(query, _quote_in_query)


def pairs_from_mapping(fields: Mapping[str, Any], encode: Callable[[str], str]) -> tuple[Pair, ...]:
    flat = (field for name, value in fields.items() for field in _flatten(name, value))
    return tuple(_parse_pair(name, text, encode) for name, text in flat)


@lru_cache(maxsize=4096)  # the tools of one API share most of theirs
def _parse_pair(name: str, text: str, encode: Callable[[str], str]) -> Pair:
    return Pair(*(Template.parse(side).map_literals(encode) for side in (name, text)))


def _flatten(name: str, value: Any) -> Iterator[tuple[str, str]]:
    """Yields the fields of a value. A list repeats the name, and deeper levels get brackets."""
    if isinstance(value, dict):
        for key, member in value.items():
            yield from _flatten(f"{name}[{key}]", member)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _flatten(f"{name}[{index}]" if isinstance(item, dict | list) else name, item)
    elif value is not None:
        yield name, as_text(value)
