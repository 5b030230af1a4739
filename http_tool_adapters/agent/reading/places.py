"""Where a value is in an answer, written as `select` takes it."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from itertools import islice
from typing import Any

from http_tool_adapters.agent.reading.encoded import Decoded
from http_tool_adapters.agent.reading.shown import listing
from http_tool_adapters.definition.values import dump

_MAX_NAMES = 400


def path_text(keys: Iterable[str | int]) -> str:
    return "".join(map(_step, keys)).removeprefix(".") or "$"


def _step(key: str | int) -> str:
    if isinstance(key, int):
        return f"[{key}]"
    if re.fullmatch(r"[^\W\d][\w-]*", key):
        return f".{key}"
    return f"['{key}']" if re.fullmatch(r"[^'\\\0-\x1f]*", key) else f"[{dump(key)}]"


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


def names_in(values: Iterable[Any], into_list: str) -> list[str]:
    """Dotted names that the values have, shallowest first; `into_list` is a step into a list."""
    names: dict[str, None] = {}
    pending = [("", value) for value in values]
    for prefix, value in islice(pending, 5 * _MAX_NAMES):
        if isinstance(value, list) and value:
            pending.append((prefix + into_list, value[0]))
        elif isinstance(value, dict) and len(names) < _MAX_NAMES:
            for key, child in islice(value.items(), _MAX_NAMES // 2):
                name = f"{prefix}.{key}".removeprefix(".")
                names[name] = None
                if isinstance(child, dict | list):
                    pending.append((name, child))
    return [name for name in names if len(name) < 100]


def suggestion(wanted: str, names: list[str]) -> str:
    """The nearest names, or else the first ones."""
    last = wanted.rpartition(".")[2].casefold()
    alike = [name for name in names if last and last in name.rpartition(".")[2].casefold()]
    nearest = list(dict.fromkeys(alike[:3] + get_close_matches(wanted[:100], names, 3, 0.7)))
    if nearest:
        return f"nearest: {listing(nearest, 200)}"
    return f"there are: {listing(names, 300)}" if names else "it has no fields"
