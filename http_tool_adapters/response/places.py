"""Paths as `response_path` and `select` take them, and those nearest to a mistyped one."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice
from typing import Any

from http_tool_adapters.data.values import dump

_MAX_NAMES = 400


def path_text(keys: Iterable[str | int]) -> str:
    return "".join(map(path_step, keys)).removeprefix(".") or "$"


def path_step(key: str | int) -> str:
    if isinstance(key, int):
        return f"[{key}]"
    if re.fullmatch(r"[^\W\d][\w-]*", key):
        return f".{key}"
    return f"['{key}']" if re.fullmatch(r"[^'\\\0-\x1f]*", key) else f"[{dump(key)}]"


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


def nearest(wanted: str, names: list[str]) -> list[str]:
    """The names that end in the same word, then those that are spelled much like it."""
    last = wanted.rpartition(".")[2].casefold()
    alike = [name for name in names if last and last in name.rpartition(".")[2].casefold()]
    return list(dict.fromkeys(alike[:3] + get_close_matches(wanted[:100], names, 3, 0.7)))
