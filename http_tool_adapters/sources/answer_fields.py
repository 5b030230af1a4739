"""The main fields of an answer, as dotted names such as `results[].id`."""

import re
from collections.abc import Mapping
from functools import lru_cache
from itertools import islice
from operator import itemgetter
from typing import Any, NamedTuple

from http_tool_adapters.data.schema.json_schema import Resolve, flatten
from http_tool_adapters.errors import DefinitionError

_MAX_FIELDS = 30
_MAX_MEMBERS = 100
_MAX_NAME = 64
_MAX_DEPTH = 3
# An object with an identifier and no more members than this only wraps the others.
_MAX_WRAPPER = 4

_IDENTIFIER, _LABEL, _STATE, _PLAIN, _PAGING, _LINK = range(6)
_HABITS = {
    _IDENTIFIER: re.compile(r"_?(id|uu?id|sid|guid)|key|number|slug|sha"),
    _LABEL: re.compile(r"((display|full|friendly|user|file)_?)?name|title|login|label|subject"),
    _STATE: re.compile(r"state|status|type|email|amount|description|total(_?count)?"),
    _PAGING: re.compile(r"(per_?|total_?)?pages?|page_?size|limit|offset|next|prev(ious)?"),
    _LINK: re.compile(r".*(url|href|links?)s?"),
}
_OWN_PARTS = ("metadata", "attributes")

_Field = tuple[int, str]  # its rank and its name


class _Value(NamedTuple):
    """What a schema stands for, with `[]` for each list around it."""

    brackets: str
    members: Mapping[Any, Any]


_SCALAR = _Value("", {})


class AnswerFields:
    """Reads the schemas of one source, each once. `resolve` follows a $ref."""

    def __init__(self, resolve: Resolve) -> None:
        self._resolve = resolve
        # Each source is kept so that its id is not reused.
        self._values: dict[int | str, tuple[Any, _Value]] = {}
        self._fields: dict[tuple[int, int], list[_Field]] = {}

    def of(self, schema: Any) -> list[str] | None:
        """Lists a schema's fields, the most useful first. Gives None if it shows no members."""
        value = self._look_up(schema)
        if not value.members:
            return None
        prefix = f"{value.brackets}." if value.brackets else ""
        return [prefix + name for _, name in self._list_fields(value.members, _MAX_DEPTH)]

    def _list_fields(self, members: Mapping[Any, Any], depth: int) -> list[_Field]:
        if (id(members), depth) not in self._fields:
            ranks = {
                name: _rank(name)
                for name in islice(members, _MAX_MEMBERS)
                if isinstance(name, str) and name.isprintable() and 0 < len(name) <= _MAX_NAME
            }
            is_wrapper = _LABEL not in ranks.values() and (
                _IDENTIFIER not in ranks.values() or len(ranks) <= _MAX_WRAPPER
            )
            fields = []
            for name, rank in ranks.items():
                value = self._look_up(members[name])
                path = name + value.brackets
                if not value.members:
                    fields.append((rank, path))
                elif is_wrapper and depth > 1 and rank != _LINK:
                    # An object within a row says less about it than the row's own fields do.
                    is_own = value.brackets or depth == _MAX_DEPTH or name in _OWN_PARTS
                    inner = self._list_fields(value.members, depth - 1)
                    fields += [(r if is_own else r + 1, f"{path}.{n}") for r, n in inner]
                else:
                    fields += _list_naming_fields(path, value.members, max(rank, _PLAIN))
            self._fields[id(members), depth] = sorted(fields, key=itemgetter(0))[:_MAX_FIELDS]
        return self._fields[id(members), depth]

    def _look_up(self, source: Any, depth: int = _MAX_DEPTH) -> _Value:
        if not isinstance(source, dict) or source.get("type") in ("string", "integer", "boolean"):
            return _SCALAR
        key = str(source["$ref"]) if "$ref" in source else id(source)
        if key not in self._values:
            self._values[key] = source, self._read(self.flatten(source), depth)
        return self._values[key][1]

    def _read(self, schema: Mapping[str, Any], depth: int) -> _Value:
        example = schema.get("example")
        if isinstance(schema.get("properties"), dict):
            return _Value("", schema["properties"])
        if depth and ("items" in schema or (example and isinstance(example, list))):
            item = schema["items"] if "items" in schema else {"example": schema["example"][0]}
            brackets, members = self._look_up(item, depth - 1)
            return _Value(f"[]{brackets}", members)
        branches = schema.get("oneOf") or schema.get("anyOf")
        if depth and isinstance(branches, list):
            first = next((branch for branch in branches if branch != {"type": "null"}), None)
            return self._look_up(first, depth - 1)
        if isinstance(example, dict):
            return _Value("", {name: {"example": example[name]} for name in example})
        return _SCALAR

    def flatten(self, source: Any) -> Mapping[str, Any]:
        try:
            return flatten(source, self._resolve)
        except DefinitionError:
            return {}


def fields_of_example(answer: Any) -> list[str] | None:
    return AnswerFields(lambda _: {}).of({"example": answer}) or None


def _list_naming_fields(path: str, members: Mapping[Any, Any], rank: int) -> list[_Field]:
    """Cuts an object inside another down to its identifier and its label."""
    names = [name for name in ("id", "name", "title", "login") if name in members][:2]
    return [(rank + later, f"{path}.{name}") for later, name in enumerate(names)] or [(rank, path)]


@lru_cache(maxsize=4096)
def _rank(name: str) -> int:
    return next((rank for rank, habit in _HABITS.items() if habit.fullmatch(name.lower())), _PLAIN)
