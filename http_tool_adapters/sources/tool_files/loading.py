"""Makes the tools of a tool file: those that it defines, and those of its `sources`."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from http_tool_adapters.data.names import UniqueNames
from http_tool_adapters.errors import DefinitionError, Fault, strip_place
from http_tool_adapters.sources.deriving import unite
from http_tool_adapters.sources.documents import parse_document, read_bytes
from http_tool_adapters.sources.importing import Loaded, list_some
from http_tool_adapters.sources.merging import MERGED_BY_NAME, Tool, check_fixed
from http_tool_adapters.sources.tool_files.entries import ToolFile, parse_tool_file
from http_tool_adapters.sources.tool_files.listed_sources import (
    ListedSource,
    Load,
    check_one_origin,
    find_credentials,
    parse_source,
)

REPEATED = "name: another tool has the same one"
_BEING_READ: ContextVar[tuple[Path, ...]] = ContextVar("tool files", default=())


def load_file(
    source: str | os.PathLike[str] | Mapping[str, Any],
    skip_invalid: bool,
    options: Mapping[str, Any],
    make_tool: Callable[..., Tool],
    load: Load,
) -> Loaded:
    """Loads a tool file. `make_tool` builds its own tools, and `load` loads its sources."""
    path = Path("tools" if isinstance(source, Mapping) else source)
    if not isinstance(source, Mapping):
        source = parse_document(read_bytes(path), path.suffix, unique_keys=True)
    if path.resolve() in _BEING_READ.get():
        raise DefinitionError("is among its own sources")
    reader = _Reader(parse_tool_file(source), options)
    reader.add_tools(make_tool)
    token = _BEING_READ.set((*_BEING_READ.get(), path.resolve()))
    try:
        reader.add_sources(path.parent, load)
    finally:
        _BEING_READ.reset(token)
    if reader.faults and not skip_invalid:
        raise DefinitionError(*(Fault(at, f) for at in reader.faults for f in reader.faults[at]))
    tools = list(reader.tools.values())
    skipped = unite({key: "; ".join(why) for key, why in reader.faults.items()}, reader.skipped)
    for shared in (options, reader.file.defaults):
        check_fixed(shared.get("fixed"), tools, reader.faults)
    return Loaded(tools, skipped, reader.security)


class _Reader:
    """Collects the tools of one file, and the faults of each entry that gives none."""

    def __init__(self, file: ToolFile, options: Mapping[str, Any]) -> None:
        self.file, self.options = file, options
        self.tools: dict[str, Tool] = {}
        self.faults: dict[str, list[str]] = {}
        self.skipped: dict[str, str] = {}
        self.security: dict[str, Any] = {}
        self._labels = UniqueNames()
        # Each address that requests go to, with the options of the entry that it belongs to.
        self._addresses: list[tuple[str, Mapping[str, Any]]] = []

    @contextmanager
    def _collecting_faults(self, label: str) -> Iterator[None]:
        try:
            yield
        except DefinitionError as error:
            self.faults[self._labels.take(label)] = strip_place(label, error._faults)

    def add_tools(self, make_tool: Callable[..., Tool]) -> None:
        names = UniqueNames()
        for number, entry in enumerate(self.file.entries, 1):
            with self._collecting_faults(entry.name or f"tool {number}"):
                tool = entry.build(make_tool, self.options, is_alone=False)
                if entry.name and tool.name in self.tools:
                    raise DefinitionError(REPEATED)
                name = names.take(tool.name)
                self.tools[name] = tool if name == tool.name else tool.replace(name=name)
                self._addresses.append((tool._definition.options["url"], entry.data))

    def add_sources(self, folder: Path, load: Load) -> None:
        listed: dict[str, ListedSource] = {}
        for number, entry in enumerate(self.file.sources, 1):
            with self._collecting_faults(label := f"source {number}"):
                listed[label] = parse_source(entry, folder)
        self._addresses += [(s.address, s.arguments) for s in listed.values() if s.address]
        loaded: dict[str, Loaded] = {}
        # Only a source with an address is sent credentials while it loads, so those come last.
        for label, source in sorted(listed.items(), key=lambda item: bool(item[1].address)):
            self._check_credentials()
            with self._collecting_faults(label):
                loaded[label] = source.load(load, self.file.defaults, self.options)
                urls = [tool._definition.options["url"] for tool in loaded[label].tools]
                self._addresses += [(url, source.arguments) for url in urls]
        if listed:
            self._check_credentials()
        for label in filter(loaded.__contains__, listed):
            with self._collecting_faults(label):
                self._add(loaded[label])

    def _add(self, loaded: Loaded) -> None:
        if both := [tool.name for tool in loaded.tools if tool.name in self.tools]:
            raise DefinitionError(f"the file has {list_some(both)} already; give it a prefix")
        self.tools |= {tool.name: tool for tool in loaded.tools}
        self.skipped = unite(self.skipped, loaded.skipped)
        self.security = unite(self.security, loaded.security)

    def _check_credentials(self) -> None:
        for key in find_credentials(self.options):
            check_one_origin(key, [address for address, _ in self._addresses])
        for key in find_credentials(self.file.defaults):
            # An entry's own auth replaces the default, while its headers only add to them.
            reached = [a for a, own in self._addresses if key in MERGED_BY_NAME or key not in own]
            check_one_origin(f"defaults: {key}", reached)
