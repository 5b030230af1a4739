"""What the search knows of a tool."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from http_tool_adapters.definition.guide import Guide
from http_tool_adapters.definition.model import Definition

PLACEHOLDER = re.compile(r"\$[{<]\+?([^}>]*)[}>]")
_AROUND_PATH = re.compile(r"^\w+://[^/]*|\?.*")
# An imported tool's description ends with its method and path, as its source wrote them.
_ADDRESS_LINE = re.compile(r"^[A-Z]{3,} (/\S*)\Z", re.MULTILINE)
SENTENCE_END = re.compile(r"\n|(?<=\w{3})\. ")
_MAX_CHOICES = 20
_MAX_SUMMARY = 120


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
    safe: bool = False
    api: str = ""
    guide: Guide | None = None

    @property
    def arguments(self) -> Mapping[str, Mapping[str, Any]]:
        return self.schema.get("properties") or {}

    @property
    def segments(self) -> list[str]:
        """The parts of the path. A tool with a guide shares its URL, so its name stands in."""
        return [self.operation_id or self.name] if self.guide else split_path(self.url)

    @property
    def written_path(self) -> str:
        """The path without the API's base, if the description gives it."""
        found = _ADDRESS_LINE.search(self.description)
        return found[1] if found and not self.guide else ""

    @property
    def prose(self) -> str:
        return _ADDRESS_LINE.sub("", self.description).strip()

    @property
    def path_arguments(self) -> set[str]:
        return set(PLACEHOLDER.findall("/".join(self.segments)))

    @property
    def is_read(self) -> bool:
        return self.safe or self.method in ("GET", "HEAD", "QUERY")

    @property
    def is_deprecated(self) -> bool:
        return self.description.startswith("Deprecated")

    def choices(self, argument: str) -> list[str]:
        """The first values of an argument's enum, or of its items' enum."""
        schema = self.arguments.get(argument, {})
        items = schema.get("items")
        values = schema.get("enum") or (items.get("enum") if isinstance(items, dict) else None)
        return [value for value in (values or [])[:_MAX_CHOICES] if isinstance(value, str)]


def entry_of(definition: Definition, url: str, schema: Mapping[str, Any]) -> Entry:
    """`url` is as people see it, with no credential."""
    options = definition.options
    return Entry(
        definition.name, definition.description, schema, str(definition.method), url,
        options.get("tags", ()), options.get("returns", ()), options.get("operation_id", ""),
        definition.is_always_safe, name_api(definition), definition.guide,
    )  # fmt: skip


def name_api(definition: Definition) -> str:
    """The title of a tool's API, or else its host."""
    is_known = not (definition.url.authority.placeholders or definition.has_secret_address)
    return definition.options.get("api") or (definition.url.authority.literal if is_known else "")


def split_path(url: str) -> list[str]:
    return [part for part in _AROUND_PATH.sub("", url).split("/") if part]


def first_sentence(text: str) -> str:
    return SENTENCE_END.split(text, maxsplit=1)[0][: _MAX_SUMMARY + 1]
