"""Finds the tools that a query names outright: by name, operation ID or path."""

import re
from collections import defaultdict
from collections.abc import Sequence

from http_tool_adapters.search.entry import Entry, split_path

_ADDRESS = re.compile(
    r"(?:(GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|QUERY)\s+)?(\S*/\S*)", re.IGNORECASE
)
_VARIABLE = re.compile(r"\$?\{+[^}]*\}+|\$?<[^>]*>|^:\w+")
_ANY = "{}"


class ExactNames:
    """Positions among the entries, by what they are called and by where they are."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        # Several APIs, or several folders of a collection, may use one ID.
        self._names: dict[str, list[int]] = {}
        for position, entry in enumerate(entries):
            if entry.operation_id:
                self._names.setdefault(entry.operation_id.casefold(), []).append(position)
        self._names |= {e.name.casefold(): [p] for p, e in enumerate(entries)}
        self._names |= {e.name: [p] for p, e in enumerate(entries)}
        self._methods = [entry.method for entry in entries]
        self._paths: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for position, entry in enumerate(entries):
            for path in {_route("/".join(entry.segments)), _route(entry.written_path)}:
                self._paths[path].append(position)

    def look_up(self, text: str) -> list[int]:
        for name in (text.strip(), text.strip(" \t\r\n`'\".()")):
            if positions := self._names.get(name) or self._names.get(name.casefold()):
                return list(positions)
        address = _ADDRESS.fullmatch(text.strip(" \t\r\n`'\""))
        if not address or not (typed := _route(address[2])):
            return []
        distances = {path: _distance(typed, path) for path in self._paths}
        nearest = min(filter(None, distances.values()), default=None)
        found = {p for path in distances if distances[path] == nearest for p in self._paths[path]}
        with_method = {p for p in found if self._methods[p] == (address[1] or "").upper()}
        return sorted(with_method or found) if nearest else []


def _route(path: str) -> tuple[str, ...]:
    return tuple(_VARIABLE.sub(_ANY, part).casefold() for part in split_path(path.split("#")[0]))


def _distance(typed: tuple[str, ...], path: tuple[str, ...]) -> tuple[int, int] | None:
    """How many leading parts were left out and how many variables filled in, if the path fits."""
    left_out = len(path) - len(typed)
    pairs = list(zip(typed, path[max(left_out, 0) :], strict=False))
    filled = [own for given, own in pairs if given != own]
    if left_out < 0 or len(filled) == len(typed) or not all(_ANY in own for own in filled):
        return None
    return left_out, len(filled)
