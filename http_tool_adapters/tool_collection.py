"""The base of HttpToolkit: holds tools by name, searches them and hands them to a framework."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Generic

from typing_extensions import TypeVar

from http_tool_adapters.agent.agent_tool import AgentTool
from http_tool_adapters.agent.local_tool import interrupt_on
from http_tool_adapters.definition.options import did_you_mean
from http_tool_adapters.errors import DefinitionError, require_extra
from http_tool_adapters.notebook.tool_list import Matches, render_toolkit
from http_tool_adapters.search.embeddings import Embedder
from http_tool_adapters.search.entry import Entry, entry_of
from http_tool_adapters.sources.merging import fixed_names
from http_tool_adapters.sources.tool_files.loading import REPEATED
from http_tool_adapters.tool import HttpTool

if TYPE_CHECKING:
    from http_tool_adapters.adapters.langchain import StructuredTool
    from http_tool_adapters.adapters.langchain_retriever import LangChainRetriever
    from http_tool_adapters.adapters.llamaindex import FunctionTool, LlamaIndexRetriever
    from http_tool_adapters.adapters.mcp import Server
    from http_tool_adapters.search.finder import Finder

T = TypeVar("T", bound=AgentTool, default=HttpTool)


class ToolCollection(Generic[T]):
    """Tools with distinct names."""

    def __init__(self, tools: Iterable[T]) -> None:
        tools = list(tools)
        if not all(isinstance(tool, AgentTool) for tool in tools):
            raise DefinitionError(
                "a toolkit holds HttpTool objects; make one with HttpTool.from_dict"
            )
        counts = Counter(tool.name for tool in tools)
        if repeated := [name for name, count in counts.items() if count > 1]:
            raise DefinitionError(*(f"{name}: {REPEATED}" for name in repeated))
        self._tools = {tool.name: tool for tool in tools}
        self.skipped: dict[str, str] = {}
        # Those of the toolkits that this one was made from, whose tools may be gone from it.
        self._earlier_fixed: frozenset[str] = frozenset()
        self.security: dict[str, Any] = {}
        self._embedder: Embedder | None = None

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
        return render_toolkit(list(self), self.skipped)

    def to_langchain(self, context: Any = None, artifact: bool = True) -> list["StructuredTool"]:
        return [tool.to_langchain(context, artifact) for tool in self]

    def to_llamaindex(self, context: Any = None) -> list["FunctionTool"]:
        return [tool.to_llamaindex(context) for tool in self]

    def to_mcp(self, context: Any = None) -> "Server[Any]":
        """Makes the MCP SDK's low-level server. `context` may be a function of each request."""
        require_extra("mcp", "mcp")
        from http_tool_adapters.adapters.mcp import mcp_server

        return mcp_server(self, context)

    def interrupt_on(self) -> dict[str, Any]:
        """Configures LangChain's `HumanInTheLoopMiddleware` to gate each call that is not safe."""
        return interrupt_on(self)

    def search(self, query: str, limit: int = 5) -> list[T]:
        """Finds the tools that best match a plain-language query, best first."""
        return Matches(self._tools[name] for name in self._finder.rank(query, limit))

    def to_langchain_retriever(self) -> "LangChainRetriever":
        """Wraps `search` for LangChain's `ToolSearchMiddleware(retriever=)`."""
        require_extra("all", "langchain.agents.middleware.tool_search")  # since langchain 1.6
        from http_tool_adapters.adapters.langchain_retriever import LangChainRetriever

        return LangChainRetriever(self._finder.among_offered())

    def to_llamaindex_retriever(self, context: Any = None) -> "LlamaIndexRetriever":
        """Wraps `search` for a LlamaIndex agent's `tool_retriever=`."""
        require_extra("llamaindex", "llama_index.core")
        from http_tool_adapters.adapters.llamaindex import LlamaIndexRetriever

        return LlamaIndexRetriever(self.search, context)

    def explore(self, context: Any = None) -> Any:
        """Makes a notebook widget to search and filter the tools, and to try one in its form."""
        require_extra("notebook", "anywidget")
        from http_tool_adapters.notebook.widgets import explore_toolkit

        return explore_toolkit(list(self), self.search, context)

    @cached_property
    def _finder(self) -> "Finder":
        from http_tool_adapters.search.finder import Finder

        return Finder(partial(_list_search_entries, list(self)), self._embedder)

    def _fixed_names(self) -> frozenset[str]:
        return self._earlier_fixed.union(*(fixed_names(t) for t in self if isinstance(t, HttpTool)))

    def _require_http_tools(self, done: str) -> list[HttpTool]:
        tools: list[HttpTool] = [tool for tool in self if isinstance(tool, HttpTool)]
        if len(tools) != len(self):
            raise DefinitionError(
                f"a searchable toolkit cannot be {done}, nor one from for_agent(); "
                "do that to the toolkit that it was made from"
            )
        return tools


def _list_search_entries(tools: Sequence[AgentTool]) -> list[Entry]:
    return [
        entry_of(tool._definition, tool.url, tool.schema)
        if isinstance(tool, HttpTool)
        else Entry(tool.name, tool.description, tool.schema)
        for tool in tools
    ]
