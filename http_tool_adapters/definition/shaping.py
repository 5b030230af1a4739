"""The options that say how an answer is gathered and reduced."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from http_tool_adapters.data.paths.json_path import JsonPath, parse_path
from http_tool_adapters.data.placeholders import Template
from http_tool_adapters.definition.schema.signature import Signature
from http_tool_adapters.errors import DefinitionError

DEFAULT_MAX_PAGES = 5

# Field name to the fields kept inside it; None keeps it whole.
FieldTree = dict[str, "FieldTree | None"]


@dataclass(frozen=True, slots=True)
class Shaping:
    """What is kept of an answer, and how much of it a model sees."""

    format: str | None = None
    path: JsonPath | None = None
    fields: FieldTree | None = None
    headers: tuple[str, ...] = ()
    select: bool = False
    html_to_markdown: bool = False
    budget: int | None = None
    decodes_base64: bool = False  # whether its reader does, so that it must be masked inside


class Bookmark(NamedTuple):
    """Where to read on, for a caller that keeps the pages and so needs no advice in a note."""

    mark: Any = None  # of the page to begin with; None for the first
    pages_read: int = 0
    find_items: Callable[[Any], JsonPath | None] | None = None  # if no option says where they are


@dataclass(frozen=True, slots=True)
class Paging:
    """With neither `next_url` nor `argument`, the Link header is followed."""

    items: JsonPath
    max_pages: int
    next_url: JsonPath | None = None
    cursor: JsonPath | None = None
    argument: str | None = None  # the key that takes the cursor, the page number or the offset
    counts_items: bool = False
    bookmark: Bookmark | None = None

    @property
    def counter(self) -> str | None:
        """The argument, if it takes a page number or an offset."""
        return None if self.cursor else self.argument

    @property
    def first(self) -> int:
        return 0 if self.counts_items else 1


def parse_response_path(source: str) -> JsonPath | None:
    if Template.parse(source).has_reference:
        raise DefinitionError("cannot hold a reference")
    return parse_path(source) if source.strip() else None


def parse_fields(fields: Sequence[str]) -> FieldTree | None:
    tree: FieldTree = {}
    for field in fields:
        # Lists are looked through anyway, so `tags[*].name` is `tags.name`.
        *parents, last = _fixed_keys(field.replace("[*]", "")) or [""]
        if not last:
            raise DefinitionError(f"{field!r} must be a field's name, such as owner.login")
        level: FieldTree | None = tree
        for parent in parents:
            level = None if level is None else level.setdefault(parent, {})
        if level is not None:
            level[last] = None
    return tree or None


def _fixed_keys(source: str) -> list[str] | None:
    keys = parse_path(source).keys
    if keys is None or any(key.placeholders for key in keys):
        return None
    return [key.literal for key in keys]


def parse_paging(options: Mapping[str, Any], signature: Signature) -> Paging:
    faults = []
    if len(options.keys() & {"next", "cursor", "page", "offset"}) > 1:
        faults.append("takes only one of next, cursor, page and offset")
    if ("cursor" in options) != ("param" in options):
        faults.append("cursor and param go together")
    if _fixed_keys(options.get("items", "$")) is None:
        faults.append("items must be the path of one list, with no wildcard or placeholder")
    name = options.get("param", options.get("page", options.get("offset")))
    parameter = None if name is None else signature.by_spelling.get(name)
    if name is not None and (parameter is None or parameter.is_built_in):
        faults.append(f"{name} is not an argument; put ${{{name}}} into the request")
    if faults:
        raise DefinitionError(*faults)
    return Paging(
        items=parse_path(options.get("items", "$")),
        max_pages=options.get("max_pages", DEFAULT_MAX_PAGES),
        next_url=parse_path(options["next"]) if "next" in options else None,
        cursor=parse_path(options["cursor"]) if "cursor" in options else None,
        argument=parameter.key if parameter else None,
        counts_items="offset" in options,
    )
