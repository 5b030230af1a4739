"""The import loop. A source lists its operations; here they are named, chosen and built.

One operation that fails never fails the rest, unless the fault is the developer's.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, NoReturn, Protocol

from http_tool_adapters.data.names import (
    TOOL_NAME,
    UniqueNames,
    has_foreign_letters,
    name_from_address,
    valid_name,
)
from http_tool_adapters.data.values import clip, mend_surrogates
from http_tool_adapters.definition.options import did_you_mean
from http_tool_adapters.definition.schema.parameters import paging_arguments
from http_tool_adapters.errors import DefinitionError, NoServerError, SetupError, strip_place, warn
from http_tool_adapters.sources.choice import Choice
from http_tool_adapters.sources.documents import Document, Downloader, Source, read_document
from http_tool_adapters.sources.given_options import GivenOptions
from http_tool_adapters.sources.kinds import check_kind
from http_tool_adapters.sources.merging import Tool, check_fixed

# What reading an operation raises where a part of it is missing or of the wrong type.
FORMAT_ERRORS = (TypeError, AttributeError, LookupError, ValueError, RecursionError)
_MAX_TITLE = 80
_MAX_EXAMPLES = 3


class Build(Protocol):
    """Makes a tool of `options`, the developer's laid over them, and `last` over both."""

    def __call__(self, options: Mapping[str, Any], last: Mapping[str, Any] = ..., /) -> Tool: ...


class Operation(NamedTuple):
    """One operation of a source, before it is named or chosen."""

    id: str  # any text; without a Latin letter, the method and path give the name
    method: str
    path: str
    safe: bool
    make: Callable[[Build], Tool]  # a DefinitionError is the reason to skip it
    tags: Sequence[str] = ()

    @property
    def labels(self) -> list[str]:
        """What `include` and `exclude` are matched against, besides its name."""
        return [*filter(None, [self.path and f"{self.method} {self.path}", self.id]), *self.tags]


class Loaded(NamedTuple):
    """The tools of one source, why others were left out, and a spec's security schemes."""

    tools: Sequence[Tool]
    skipped: dict[str, str]
    security: Mapping[str, Any] = {}


def skip(reason: str) -> Callable[[Build], Tool]:
    """Gives the `make` of an operation that cannot be a tool."""

    def make(_: Build) -> NoReturn:
        raise DefinitionError(reason)

    return make


class Importer:
    """One load: what the developer asked for, and the means to fetch and to build."""

    def __init__(
        self,
        source: Source,
        choice: Choice,
        base_url: str | None,
        origin: str | None,
        options: Mapping[str, Any],
        make_tool: Callable[..., Tool],
        download: Downloader,
    ) -> None:
        self.source, self.base_url, self.origin, self.download = source, base_url, origin, download
        self._choice, self._make_tool = choice, make_tool
        self._given = GivenOptions(base_url, options)
        self.options, self.supplied = self._given.options, self._given.supplied
        self.reserved = list(self._given.arguments)

    def read(self, kind: str) -> Document:
        """Reads the source's document, which must be of this kind."""
        document = read_document(self.source, self.download)
        check_kind(document.data, kind)
        return document

    def run(
        self, operations: Iterable[Operation], api: str = "", if_empty: str = "there are no tools"
    ) -> Loaded:
        """Builds the chosen tools. `api` is the title, and `if_empty` the warning for none."""
        # Every operation takes its name, so that names do not depend on which are chosen.
        names = UniqueNames()
        named = {names.take(_choose_name(operation)): operation for operation in operations}
        tools, faults, skipped, no_server = {}, {}, {}, None
        for name, operation in named.items():
            if not self._choice.takes(operation.safe, [name, *operation.labels]):
                continue
            try:
                tools[name] = operation.make(partial(self._build, _identify(operation, name, api)))
            except SetupError:
                raise
            except DefinitionError as error:
                faults[name] = strip_place(name, error._faults)
                if own := list(filter(self._given.is_to_blame, faults[name])):
                    raise DefinitionError(*own) from None
                skipped[name] = str(DefinitionError(*faults[name]))
                no_server = error if isinstance(error, NoServerError) else no_server
            except FORMAT_ERRORS as error:
                skipped[name] = f"is not valid in its format ({type(error).__name__}: {error})"
        if no_server and not tools:
            raise no_server
        for doubt in self._list_doubts(named, tools, skipped) if named else [if_empty]:
            warn(doubt)
        check_fixed(self.options.get("fixed"), list(tools.values()), faults)
        return Loaded(list(tools.values()), skipped)

    def _build(
        self,
        identity: Mapping[str, Any],
        options: Mapping[str, Any],
        last: Mapping[str, Any] | None = None,
    ) -> Tool:
        return self._make_tool(**self._given.lay_over({**options, **identity}) | dict(last or {}))

    def _list_doubts(
        self, named: Mapping[str, Operation], tools: Mapping[str, Tool], skipped: Mapping[str, str]
    ) -> Iterator[str]:
        """Yields warnings about an import that worked, but hardly as the developer meant it."""
        labels = [label for name, each in named.items() for label in (name, *each.labels)]
        if idle := self._choice.idle_globs(labels):
            yield f'no operation matches {idle}; a glob is for an ID, a tag or "METHOD /path"'
        elif not tools and not skipped:
            yield "include, exclude and read_only leave no operation"
        if lost := [f"{named[n].id!r} is {n}" for n in tools if has_foreign_letters(named[n].id)]:
            yield (
                f"a tool's name can hold only Latin letters, so {list_some(lost)}; "
                "give better names with tool.replace(name=)"
            )
        known = {key for tool in tools.values() for key in tool._definition.parameters}
        for option, keys in (
            ("parameters", self.options.get("parameters", ())),
            ("paginate", paging_arguments(self.options)),
        ):
            for key in (key for key in keys if tools and key not in known):
                yield f"{option}: no operation has the argument {key}{did_you_mean(key, known)}"


def list_some(items: Sequence[str]) -> str:
    """Lists the first few items and counts the rest, for a warning."""
    more = f" and {len(items) - _MAX_EXAMPLES} more" if items[_MAX_EXAMPLES:] else ""
    return ", ".join(items[:_MAX_EXAMPLES]) + more


def _choose_name(operation: Operation) -> str:
    if re.search("[A-Za-z]", operation.id):
        return valid_name(operation.id, TOOL_NAME, "op")
    return name_from_address(operation.method, operation.path)


def _identify(operation: Operation, name: str, api: str) -> dict[str, Any]:
    """Gives the options that say which tool it is, and have no part in its requests."""
    options = {
        "name": name,
        "api": clip(mend_surrogates(api), _MAX_TITLE),
        "tags": [tag for tag in map(mend_surrogates, operation.tags) if tag],
        "operation_id": mend_surrogates(operation.id) if operation.id != name else None,
    }
    return {key: value for key, value in options.items() if value}
