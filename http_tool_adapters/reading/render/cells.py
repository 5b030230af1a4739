"""One value of a row, in about so many characters."""

from itertools import islice
from typing import Any

from http_tool_adapters.data.conventions import naming_key
from http_tool_adapters.data.values import clip
from http_tool_adapters.reading.shown import counted
from http_tool_adapters.response.budget import measure

# Part of an ID or an address is of no use, so one up to this length is not clipped.
LONGEST_WORD = 300


def is_word(value: Any) -> bool:
    """Text in other scripts may have no spaces and still be prose."""
    return (
        isinstance(value, str)
        and len(value) <= LONGEST_WORD
        and value.isascii()
        and " " not in value
    )


def cell(value: Any, width: int) -> Any:
    """The value itself if it is short enough; else its start, or what names it."""
    if isinstance(value, str):
        return value if is_word(value) else clip(value, width)
    if not isinstance(value, dict | list) or measure(value, width) <= width:
        return value
    if isinstance(value, dict):
        key = naming_key(value)
        if key is None:
            return size_of(value)
        return {key: cell(value[key], width)}
    names: list[Any] = []
    for item in islice(value, width // 2):
        name = item.get(naming_key(item)) if isinstance(item, dict) else item
        if name is None or isinstance(name, list):
            break
        name = clip(name, max(width, 20)) if isinstance(name, str) else name
        width -= measure(name, width) + 1
        if width < 0 and names:
            break
        names.append(name)
    if len(names) == len(value):
        return names
    return [*names, f"…{len(value) - len(names)} more"] if names else size_of(value)


def size_of(value: dict[str, Any] | list[Any]) -> str:
    return "…" + counted(len(value), "field" if isinstance(value, dict) else "item")
