"""Where a value is in an answer, written as `select` takes it."""

from collections.abc import Iterable, Iterator
from typing import Any

from http_tool_adapters.reading.query.encoded import Decoded
from http_tool_adapters.reading.shown import listing
from http_tool_adapters.response.places import nearest, path_text


def path_to(root: Any, value: Any) -> str | None:
    """Finds the very object, so the path is plain however it was filtered or sorted."""
    target = value.source if isinstance(value, Decoded) else value
    if target is root:
        return "$"
    holders, parents = [root], [0]
    for index, holder in enumerate(holders):
        for child in _children(holder):
            if child is target:
                return path_text(reversed(list(_keys_up(target, index, holders, parents))))
            if type(child) is dict or type(child) is list:
                holders.append(child)
                parents.append(index)
    return None


def _children(holder: Any) -> Iterable[Any]:
    if isinstance(holder, dict):
        return holder.values()
    return holder if isinstance(holder, list) else ()


def _keys_up(child: Any, index: int, holders: list[Any], parents: list[int]) -> Iterator[str | int]:
    while child is not holders[0]:
        holder = holders[index]
        members = holder.items() if isinstance(holder, dict) else enumerate(holder)
        yield next(key for key, member in members if member is child)
        child, index = holder, parents[index]


def suggestion(wanted: str, names: list[str]) -> str:
    """The nearest names, or else the first ones."""
    if near := nearest(wanted, names):
        return f"nearest: {listing(near, 200)}"
    return f"there are: {listing(names, 300)}" if names else "it has no fields"
