"""HttpToolkit: tools with distinct names, from code, a file or an OpenAPI description."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Unpack

from typing_extensions import TypeVar

from http_tool_adapters.adapters.agent_tool import AgentTool
from http_tool_adapters.agent.searchable import Searchable
from http_tool_adapters.definition.names import unique_name
from http_tool_adapters.definition.options import AuthOption, did_you_mean
from http_tool_adapters.errors import DefinitionError, located
from http_tool_adapters.executor.fetch import download
from http_tool_adapters.executor.http_executor import engine_of
from http_tool_adapters.formats.documents import MAX_BYTES, parse_document, read_bytes
from http_tool_adapters.formats.entries import entries_of
from http_tool_adapters.formats.saving import save_file
from http_tool_adapters.notebook.display import toolkit_html
from http_tool_adapters.search.entry import Entry
from http_tool_adapters.search.index import Index
from http_tool_adapters.tool import HttpTool, Options, SharedOptions

if TYPE_CHECKING:
    from http_tool_adapters.adapters.langchain import StructuredTool
    from http_tool_adapters.adapters.llamaindex import FunctionTool

T = TypeVar("T", bound=AgentTool, default=HttpTool)


class HttpToolkit(Generic[T]):
    """Iterable, sized, and indexed by name. `skipped` says why a loader left a tool out."""

    def __init__(self, tools: Iterable[T]) -> None:
        tools = list(tools)
        if not all(isinstance(tool, AgentTool) for tool in tools):
            raise DefinitionError(
                "a toolkit holds HttpTool objects; make one with HttpTool.from_dict"
            )
        counts = Counter(tool.name for tool in tools)
        if repeated := [name for name, count in counts.items() if count > 1]:
            raise DefinitionError(*(f"{name}: {_REPEATED}" for name in repeated))
        self._tools = {tool.name: tool for tool in tools}
        self.skipped: dict[str, str] = {}

    @staticmethod
    def from_file(
        path: str | os.PathLike[str], skip_invalid: bool = False, **options: Unpack[Options]
    ) -> "HttpToolkit[HttpTool]":
        """The tools of a YAML or JSON file in any supported format. `options` win over it."""
        path = Path(path)
        try:
            entries = entries_of(parse_document(read_bytes(path), path.suffix, unique_keys=True))
        except DefinitionError as error:
            raise DefinitionError(*located(str(path), error)) from None
        tools: dict[str, HttpTool] = {}
        faults: dict[str, list[str]] = {}
        for number, entry in enumerate(entries, 1):
            label = entry.name or f"tool {number}"
            try:
                tool = entry.build(HttpTool, options)
                if not entry.name and tool.name in tools:
                    tool = tool.replace(name=unique_name(tool.name, tools))
                if tools.setdefault(tool.name, tool) is not tool:
                    raise DefinitionError(_REPEATED)
            except DefinitionError as error:
                faults[unique_name(label, faults)] = [
                    fault.removeprefix(f"{label}: ") for fault in error.args
                ]
        if faults and not skip_invalid:
            raise DefinitionError(
                *(f"{path}: {label}: {fault}" for label in faults for fault in faults[label])
            )
        toolkit = HttpToolkit(tools.values())
        toolkit.skipped = {label: "; ".join(reasons) for label, reasons in faults.items()}
        return toolkit

    @staticmethod
    def from_openapi(
        source: str | os.PathLike[str] | Mapping[str, Any],
        base_url: str | None = None,
        auth: AuthOption = None,
        headers: Mapping[str, Any] | None = None,
        include: Sequence[str] | None = None,
        exclude: Sequence[str] | None = None,
        read_only: bool = False,
        **options: Unpack[SharedOptions],
    ) -> "HttpToolkit[HttpTool]":
        """One tool for each operation of a Swagger 2.0 or OpenAPI 3 description.

        `source` is a path, a URL or a dict. `include` and `exclude` are globs for operation IDs,
        tags and "GET /path". `auth`, `headers` and `options` go to every tool.
        """
        # Imported late: most programs never need it.
        from http_tool_adapters.formats.openapi.importer import Choice, import_operations
        from http_tool_adapters.formats.openapi.shared import Shared
        from http_tool_adapters.formats.openapi.spec import Spec, source_label

        executor = options.pop("executor", None)
        shared = {"auth": auth, "headers": headers, **options}
        try:
            spec = Spec(source, partial(download, engine_of(executor), shared, MAX_BYTES))
            tools, skipped = import_operations(
                spec,
                Choice(include, exclude, read_only),
                Shared(base_url, shared),
                partial(HttpTool, executor=executor),
            )
        except DefinitionError as error:
            raise DefinitionError(*located(source_label(source), error)) from None
        toolkit = HttpToolkit(tools)
        toolkit.skipped = skipped
        return toolkit

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the native form, less credentials: JSON if the name ends in .json, else YAML."""
        tools = [tool for tool in self if isinstance(tool, HttpTool)]
        if len(tools) != len(self):
            raise DefinitionError(
                "a searchable toolkit cannot be saved; save the one that it was made from"
            )
        save_file((tool._definition for tool in tools), Path(path))

    def to_langchain(self, context: Any = None) -> list["StructuredTool"]:
        return [tool.to_langchain(context) for tool in self]

    def to_llamaindex(self, context: Any = None) -> list["FunctionTool"]:
        return [tool.to_llamaindex(context) for tool in self]

    def search(self, query: str, limit: int = 5) -> list[T]:
        """The tools that best match a plain-language query, best first."""
        tools = list(self)
        return [tools[position] for position in self._index.search(query, limit)]

    def searchable(self) -> "HttpToolkit[AgentTool]":
        """`find_operations`, `describe_operation` and `call_operation`, standing for all tools."""
        strict = any(
            isinstance(tool, HttpTool) and tool._definition.options.get("strict") for tool in self
        )
        return HttpToolkit(Searchable(self._tools, self.search).tools(strict))

    @cached_property
    def _index(self) -> Index:
        return Index([_entry(tool) for tool in self])

    def __iter__(self) -> Iterator[T]:
        return iter(self._tools.values())

    def __len__(self) -> int:
        return len(self._tools)

    def __contains__(self, tool: object) -> bool:
        return tool in (self._tools if isinstance(tool, str) else self._tools.values())

    def __getitem__(self, name: str) -> T:
        if name not in self._tools:
            why = (
                f"; it was skipped: {self.skipped[name]}"
                if name in self.skipped
                else did_you_mean(str(name), self._tools)
            )
            raise KeyError(f"no tool is named {name}{why}")
        return self._tools[name]

    def __repr__(self) -> str:
        names = ", ".join(list(self._tools)[:5]) + (", …" if len(self) > 5 else "")
        return f"<HttpToolkit of {len(self)}: {names}>"

    def _repr_html_(self) -> str:
        return toolkit_html(list(self), self.skipped)


def _entry(tool: AgentTool) -> Entry:
    entry = Entry(tool.name, tool.description, tool.schema)
    if not isinstance(tool, HttpTool):
        return entry
    options = tool._definition.options
    return entry._replace(
        method=tool.method,
        url=tool.url,
        tags=options.get("tags", ()),
        returns=options.get("returns", ()),
        operation_id=options.get("operation_id", ""),
    )


_REPEATED = "name: another tool has the same one"
