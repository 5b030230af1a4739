"""What the search knows of a tool."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

PLACEHOLDER = re.compile(r"\$[{<]\+?([^}>]*)[}>]")
_AROUND_PATH = re.compile(r"^\w+://[^/]*|\?.*")
_MAX_CHOICES = 20


class Entry(NamedTuple):
    """One tool, as plain data. A tool that is not an endpoint has only the first three."""

    name: str
    description: str
    schema: Mapping[str, Any]
    method: str = ""
    url: str = ""
    tags: Sequence[str] = ()
    returns: Sequence[str] = ()
    operation_id: str = ""

    @property
    def arguments(self) -> Mapping[str, Mapping[str, Any]]:
        return self.schema.get("properties") or {}

    @property
    def segments(self) -> list[str]:
        """Those of the path, with a placeholder as it is written."""
        return [part for part in _AROUND_PATH.sub("", self.url).split("/") if part]

    @property
    def path_arguments(self) -> set[str]:
        return set(PLACEHOLDER.findall("/".join(self.segments)))

    @property
    def is_read(self) -> bool:
        return self.method in ("GET", "HEAD", "QUERY")

    def choices(self, argument: str) -> list[str]:
        """The first values of an argument's enum, or of its items'."""
        schema = self.arguments.get(argument, {})
        items = schema.get("items")
        values = schema.get("enum") or (items.get("enum") if isinstance(items, dict) else None)
        return [value for value in (values or [])[:_MAX_CHOICES] if isinstance(value, str)]
