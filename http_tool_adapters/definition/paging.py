"""The `paginate` option: where an answer's rows are, and how its pages are turned."""

from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from http_tool_adapters.data.paths.json_path import JsonPath, parse_path
from http_tool_adapters.data.placeholders import Template, Values
from http_tool_adapters.data.values import Keys
from http_tool_adapters.definition.schema.parameters import paging_arguments
from http_tool_adapters.definition.schema.signature import Signature
from http_tool_adapters.definition.shaping import fixed_keys
from http_tool_adapters.errors import DefinitionError

DEFAULT_MAX_PAGES = 5

# What leads to the next page. Its *mark* is an address for the first two, else an argument's value.
Style = Literal["link", "address", "cursor", "row", "page", "offset"]
Rest = Literal["none", "some", "unknown"]  # the rows after those that were read
_STYLES: dict[str, Style] = {
    "next": "address", "cursor": "cursor", "header": "cursor", "page": "page", "offset": "offset",
}  # fmt: skip


class Guess(NamedTuple):
    """How an answer's pages turn, as worked out from its first."""

    style: Style
    argument: Keys = ()  # an argument's key, and the members inside it
    source: Keys = ()  # of the cursor: in the body, or for "row", in a row
    header: str = ""
    backward: bool = False
    first_mark: int | None = None  # of the second page, if a counter was not sent with the first
    may_be_opaque: bool = False  # whether the argument may take a cursor, and not what we send


class Tally(NamedTuple):
    """What has been read so far, as far as the next page depends on it."""

    pages: int = 0
    rows: int = 0
    skipped: int | None = 0  # the rows before the first page, if that is known
    largest: int = 0  # the rows of the largest page
    size: int | None = None  # the page size that was asked for
    total: int | None = None  # as the first page gave it
    page_digests: tuple[str, ...] = ()
    row_digests: tuple[str, ...] = ()  # of the latest rows and their identifiers
    last_row: str = ""
    envelope: Mapping[str, str] | None = None  # of the first page

    def counting(self, rows: int) -> "Tally":
        """Return the tally with one more page, of so many rows."""
        largest = max(self.largest, rows)
        return self._replace(pages=self.pages + 1, rows=self.rows + rows, largest=largest)


class Step(NamedTuple):
    """What follows a page. Without a mark, reading stops."""

    rest: Rest = "none"
    mark: Any = None
    reason: str = ""  # what went wrong
    is_probe: bool = False  # the page will show whether the service counts from 0 or 1
    is_check: bool = False  # a refusal or a repeat only confirms the end


class Bookmark(NamedTuple):
    """All that is needed to read on later. It is JSON data, and holds no credential."""

    step: Step
    tally: Tally
    guess: Guess | None
    backward: bool


@dataclass(frozen=True, slots=True)
class Paging:
    """How one call reads its pages. With `auto`, what is None is worked out from the first."""

    items: JsonPath | None = None
    max_pages: int = DEFAULT_MAX_PAGES
    style: Style | None = None
    pointer: JsonPath | None = None  # to the next address, or the cursor
    header: str = ""  # that holds the cursor
    more: JsonPath | None = None
    argument: Keys = ()
    turn: Callable[[Values, Any], Values] | None = None  # sets a mark that is no argument
    backward: bool = False  # whether later pages hold earlier rows
    auto: bool = False
    finds_items: bool = False  # whether `items` is worked out too
    optional: bool = False  # whether an answer that is no list is expected
    guess: Guess | None = None
    is_kept: bool = False  # whether the caller keeps the pages, and itself says what remains
    bookmark: Bookmark | None = None  # where to begin

    @property
    def counts(self) -> bool:
        return self.style in ("page", "offset")

    @property
    def first(self) -> int:
        return 0 if self.style == "offset" else 1

    def following(self, guess: Guess) -> "Paging":
        return replace(
            self,
            style=guess.style,
            pointer=path_to(guess.source) if guess.style == "cursor" and guess.source else None,
            header=guess.header,
            argument=guess.argument,
            backward=guess.backward,
            guess=guess,
        )


AUTOMATIC = Paging(auto=True, finds_items=True, optional=True)


def path_to(keys: Keys) -> JsonPath:
    return JsonPath(".".join(keys) or "$", tuple(Template.of([key]) for key in keys))


def share_paging(given: Any, arguments: Set[str]) -> Any:
    """Return `paginate` for one of many tools, which may have neither a list nor its argument."""
    if not isinstance(given, Mapping):
        return given
    if arguments >= set(paging_arguments({"paginate": given})):
        return given if given.get("auto") else {"optional": True, **given}
    return (
        {key: given[key] for key in given.keys() & {"auto", "max_pages"}}
        if given.get("auto")
        else None
    )


def limit_pages(paginate: object, max_pages: int) -> dict[str, Any]:
    """Gives a `paginate` option that reads so many pages: as this one says, or else by guessing."""
    own = paginate if isinstance(paginate, Mapping) else {"auto": True}
    return {**own, "max_pages": max_pages}


def parse_paging(given: Mapping[str, Any] | bool, signature: Signature) -> Paging | None:
    if isinstance(given, bool):
        return AUTOMATIC if given else None
    styles, auto, faults = given.keys() & _STYLES, given.get("auto", False), []
    if len(styles) > 1:
        faults.append("takes only one of next, cursor, header, page and offset")
    if bool(styles & {"cursor", "header"}) != ("param" in given):
        faults.append(f"{'header' if 'header' in given else 'cursor'} and param go together")
    if fixed_keys(given.get("items", "$")) is None:
        faults.append("items must be the path of one list, with no wildcard or placeholder")
    name = given.get("param", given.get("page", given.get("offset")))
    parameter = None if name is None else signature.by_spelling.get(name)
    if name is not None and (parameter is None or parameter.is_built_in):
        faults.append(f"{name} is not an argument; put ${{{name}}} into the request")
    if faults:
        raise DefinitionError(*faults)
    pointer = given.get("next", given.get("cursor"))
    return Paging(
        items=None if auto and "items" not in given else parse_path(given.get("items", "$")),
        max_pages=given.get("max_pages", DEFAULT_MAX_PAGES),
        style=_STYLES[styles.pop()] if styles else None if auto else "link",
        pointer=None if pointer is None else parse_path(pointer),
        header=given.get("header", ""),
        more=parse_path(given["more"]) if "more" in given else None,
        argument=(parameter.key,) if parameter else (),
        auto=auto,
        finds_items=auto and "items" not in given,
        optional=auto or given.get("optional", False),
    )
