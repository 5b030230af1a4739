"""HttpToolkit: tools with distinct names, from code, a file or whatever describes an API."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Literal, Unpack, cast

from typing_extensions import TypeVar

from http_tool_adapters.agent.agent_tool import AgentTool
from http_tool_adapters.agent.local_tool import interrupt_on
from http_tool_adapters.agent.searchable import Searchable
from http_tool_adapters.data.values import clip
from http_tool_adapters.definition.options import AuthOption, did_you_mean
from http_tool_adapters.effects import drive
from http_tool_adapters.errors import DefinitionError, require_extra
from http_tool_adapters.executor.fetch import download
from http_tool_adapters.executor.http_executor import engine_of
from http_tool_adapters.notebook.tool_list import Matches, render_toolkit
from http_tool_adapters.response.result import HttpResult
from http_tool_adapters.search.embeddings import Embedder, Embeddings
from http_tool_adapters.search.entry import Entry, entry_of
from http_tool_adapters.search.finder import Finder
from http_tool_adapters.sources.any_source import choose_loader
from http_tool_adapters.sources.choice import Choice
from http_tool_adapters.sources.deriving import (
    amend_tools,
    change_tools,
    keep_fixed,
    prefix_tools,
    unite,
)
from http_tool_adapters.sources.documents import Downloader, Source, naming_source
from http_tool_adapters.sources.importing import Importer, Loaded
from http_tool_adapters.sources.kinds import KINDS
from http_tool_adapters.sources.merging import fixed_names
from http_tool_adapters.sources.tool_files.loading import REPEATED, load_file
from http_tool_adapters.sources.tool_files.saving import save_file
from http_tool_adapters.tool import HttpTool, LoaderOptions, Options, SharedOptions

if TYPE_CHECKING:
    from http_tool_adapters.adapters.langchain import StructuredTool
    from http_tool_adapters.adapters.langchain_retriever import LangChainRetriever
    from http_tool_adapters.adapters.llamaindex import FunctionTool, LlamaIndexRetriever
    from http_tool_adapters.adapters.mcp import Server
    from http_tool_adapters.agent.scripts.limits import CodeLimits
    from http_tool_adapters.agent.service import Service
    from http_tool_adapters.agent.store import ByteStore

T = TypeVar("T", bound=AgentTool, default=HttpTool)
U = TypeVar("U", bound=AgentTool)
_ADD_FIRST = "add the toolkits, with prefixed() if need be, before for_agent() or searchable()"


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
            raise DefinitionError(*(f"{name}: {REPEATED}" for name in repeated))
        self._tools = {tool.name: tool for tool in tools}
        self.skipped: dict[str, str] = {}
        # Those of the toolkits that this one was made from, whose tools may be gone from it.
        self._earlier_fixed: frozenset[str] = frozenset()
        self.security: dict[str, Any] = {}
        self._embedder: Embedder | None = None

    @staticmethod
    def load(source: Source, *, kind: str | None = None, **options: Any) -> "HttpToolkit[HttpTool]":
        """The tools of a spec, a collection, a recording or a GraphQL schema, told by its content.

        `kind` may name it: "openapi", "postman", "har", "graphql", "base_url" or "tools". `options`
        go to that kind's loader.
        """
        downloader = _downloader(options, options.get("base_url") or options.get("origin"))
        with naming_source(source):
            kind, source, options = choose_loader(source, kind, options, downloader)
        toolkit: HttpToolkit[HttpTool] = getattr(HttpToolkit, KINDS[kind].loader)(source, **options)
        return toolkit

    @staticmethod
    def from_file(
        path: str | os.PathLike[str],
        skip_invalid: bool = False,
        *,
        include: Sequence[str] | None = None,
        exclude: Sequence[str] | None = None,
        read_only: bool = False,
        **options: Unpack[Options],
    ) -> "HttpToolkit[HttpTool]":
        """The tools of a YAML or JSON tool file, and of its `sources`. `options` win over it."""
        with naming_source(path):
            toolkit = _of(load_file(path, skip_invalid, options, HttpTool, _load_listed))
        return toolkit.filter(include=include, exclude=exclude, read_only=read_only)

    @staticmethod
    def from_openapi(
        source: Source,
        base_url: str | None = None,
        auth: AuthOption = None,
        headers: Mapping[str, Any] | None = None,
        include: Sequence[str] | None = None,
        exclude: Sequence[str] | None = None,
        read_only: bool = False,
        *,
        credentials: Mapping[str, Any] | None = None,
        **options: Unpack[SharedOptions],
    ) -> "HttpToolkit[HttpTool]":
        """One tool for each operation of a Swagger 2.0 or OpenAPI 3 description.

        `source` is a path, a URL or a dict. `include` and `exclude` are globs for operation IDs,
        tags and "GET /path". `auth`, `headers` and `options` go to every tool. `credentials` maps
        the names of security schemes to values, which go to the operations that ask for them.
        """
        # Loaders are imported late: a program needs one of them at most.
        from http_tool_adapters.sources.openapi.importer import import_openapi

        read = partial(import_openapi, credentials=credentials)
        given: LoaderOptions = {"auth": auth, "headers": headers, **options}
        return _import(read, source, given, Choice(include, exclude, read_only), base_url)

    @staticmethod
    def from_postman(
        source: Source,
        *,
        environment: str | os.PathLike[str] | Mapping[str, Any] | None = None,
        variables: Mapping[str, Any] | None = None,
        origin: str | None = None,
        base_url: str | None = None,
        include: Sequence[str] | None = None,
        exclude: Sequence[str] | None = None,
        read_only: bool = False,
        **options: Unpack[LoaderOptions],
    ) -> "HttpToolkit[HttpTool]":
        """One tool for each request of a Postman collection 2.0 or 2.1.

        `{{name}}` comes from `variables`, whose values may be references, else from the exported
        `environment`, else from the collection; without a value it is an argument. All tools go to
        one origin: `origin` chooses among several, and `base_url` moves it.
        """
        from http_tool_adapters.sources.postman.importer import import_postman

        read = partial(import_postman, environment=environment, variables=variables)
        return _import(read, source, options, Choice(include, exclude, read_only), base_url, origin)

    @staticmethod
    def from_har(
        source: Source,
        *,
        origin: str | None = None,
        base_url: str | None = None,
        examples: bool = False,
        include: Sequence[str] | None = None,
        exclude: Sequence[str] | None = None,
        read_only: bool = False,
        **options: Unpack[LoaderOptions],
    ) -> "HttpToolkit[HttpTool]":
        """One tool for each method and path shape among the API calls of a browser's recording.

        Only names and types are kept, and with `examples` a value for each. Cookies and tokens
        never are. `origin` chooses among several origins, and `base_url` moves the chosen one.
        """
        from http_tool_adapters.sources.har.importer import import_har

        read = partial(import_har, examples=examples)
        return _import(read, source, options, Choice(include, exclude, read_only), base_url, origin)

    @staticmethod
    def from_graphql(  # type: ignore[misc]  # selections is an option of every tool too
        url: str,
        *,
        schema: Source | None = None,
        operations: str | os.PathLike[str] | None = None,
        selections: bool | None = None,
        max_depth: int = 10,
        include: Sequence[str] | None = None,
        exclude: Sequence[str] | None = None,
        read_only: bool = False,
        **options: Unpack[LoaderOptions],
    ) -> "HttpToolkit[HttpTool]":
        """One tool for each field of the query and mutation types, or for each of `operations`.

        `schema` is SDL or introspection JSON, as a path, text or a dict; without it, `url` is
        introspected. `operations` is a .graphql file or a folder of them, and needs no schema.
        `selections=False` takes the `selection` argument away; `max_depth` limits it.
        """
        require_extra("graphql", "graphql")
        from http_tool_adapters.sources.graphql.importer import import_graphql

        read = partial(import_graphql, schema=schema, operations=operations, max_depth=max_depth)
        given = cast(LoaderOptions, {**options, "selections": selections})
        return _import(read, url, given, Choice(include, exclude, read_only), url)

    @staticmethod
    def from_base_url(
        url: str,
        *,
        description: str | None = None,
        include: Sequence[str] | None = None,
        exclude: Sequence[str] | None = None,
        read_only: bool = False,
        **options: Unpack[LoaderOptions],
    ) -> "HttpToolkit[HttpTool]":
        """`get(path, query)` and `send(method, path, query, body)`, which cannot leave `url`.

        `description` tells the model what you know of the API, such as its main paths.
        """
        from http_tool_adapters.sources.base_url import import_base_url

        read = partial(import_base_url, description=description)
        return _import(read, url, options, Choice(include, exclude, read_only), url)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the native form, less credentials: JSON if the name ends in .json, else YAML."""
        save_file((tool._definition for tool in self._http_tools("saved")), Path(path))

    def __add__(self, other: "HttpToolkit[U]") -> "HttpToolkit[T | U]":
        if not isinstance(other, HttpToolkit):
            return NotImplemented
        if both := [name for name in other._tools if name in self._tools]:
            is_plain = all(isinstance(self[name], HttpTool) for name in both)
            remedy = 'rename one side with prefixed("name")' if is_plain else _ADD_FIRST
            raise DefinitionError(f"both toolkits have {clip(', '.join(both), 200)}; {remedy}")
        tools: list[T | U] = [*self, *other]
        return _made_from(tools, self, other)

    def prefixed(self, prefix: str) -> "HttpToolkit[HttpTool]":
        """The tools, each named `prefix_name`."""
        tools, skipped = prefix_tools(prefix, self._http_tools("prefixed"), self.skipped)
        toolkit = _made_from(tools, self)
        toolkit.skipped = skipped
        return toolkit

    def filter(
        self,
        *,
        include: Sequence[str] | None = None,
        exclude: Sequence[str] | None = None,
        read_only: bool = False,
        fixed: bool = False,
    ) -> "HttpToolkit[HttpTool]":
        """Some of the tools: by globs as in `from_openapi`, the safe ones, the fully fixed ones."""
        tools = Choice(include, exclude, read_only).filter(self._http_tools("filtered"))
        if fixed:
            tools = keep_fixed(tools, self._fixed_names())
        return _made_from(tools, self)

    def replace(self, **options: Unpack[Options]) -> "HttpToolkit[HttpTool]":
        """The tools with these options laid over their own, as a loader lays them."""
        toolkit = _made_from(change_tools(self._http_tools("changed"), options), self)
        if "fixed" in options and options["fixed"] is None:
            toolkit._earlier_fixed = frozenset()
        return toolkit

    def amend(
        self, pattern: str | Sequence[str], /, **options: Unpack[Options]
    ) -> "HttpToolkit[HttpTool]":
        """All the tools, with these options laid over those that match, as for `include`."""
        return _made_from(amend_tools(self._http_tools("amended"), pattern, options), self)

    def _fixed_names(self) -> frozenset[str]:
        return self._earlier_fixed.union(*(fixed_names(t) for t in self if isinstance(t, HttpTool)))

    def _http_tools(self, done: str) -> list[HttpTool]:
        tools: list[HttpTool] = [tool for tool in self if isinstance(tool, HttpTool)]
        if len(tools) != len(self):
            raise DefinitionError(
                f"a searchable toolkit cannot be {done}, nor one from for_agent(); "
                "do that to the toolkit that it was made from"
            )
        return tools

    def to_langchain(self, context: Any = None, artifact: bool = True) -> list["StructuredTool"]:
        return [tool.to_langchain(context, artifact) for tool in self]

    def to_llamaindex(self, context: Any = None) -> list["FunctionTool"]:
        return [tool.to_llamaindex(context) for tool in self]

    def to_mcp(self, context: Any = None) -> "Server[Any]":
        """The MCP SDK's low-level server. `context` may be a function of each request."""
        require_extra("mcp", "mcp")
        from http_tool_adapters.adapters.mcp import mcp_server

        return mcp_server(self, context)

    def to_langchain_retriever(self) -> "LangChainRetriever":
        """`search`, for LangChain's `ToolSearchMiddleware(retriever=)`."""
        require_extra("all", "langchain.agents.middleware.tool_search")  # since langchain 1.6
        from http_tool_adapters.adapters.langchain_retriever import LangChainRetriever

        return LangChainRetriever(self._finder.among_offered())

    def to_llamaindex_retriever(self, context: Any = None) -> "LlamaIndexRetriever":
        """`search`, for a LlamaIndex agent's `tool_retriever=`."""
        require_extra("llamaindex", "llama_index.core")
        from http_tool_adapters.adapters.llamaindex import LlamaIndexRetriever

        return LlamaIndexRetriever(self.search, context)

    def search(self, query: str, limit: int = 5) -> list[T]:
        """The tools that best match a plain-language query, best first."""
        return Matches(self._tools[name] for name in self._finder.rank(query, limit))

    def with_search(self, *, embeddings: Embeddings | None) -> "HttpToolkit[HttpTool]":
        """The same tools, searched by meaning too. Toolkits made from the result keep that.

        `embeddings` is LangChain's `Embeddings`, LlamaIndex's `BaseEmbedding`, or a function from
        a list of texts to their vectors. None goes back to words alone.
        """
        toolkit = _made_from(self._http_tools("given embeddings"), self)
        toolkit._embedder = None if embeddings is None else Embedder(embeddings)
        return toolkit

    def explore(self, context: Any = None) -> Any:
        """A notebook widget to search and filter the tools, and to try one in its form."""
        require_extra("notebook", "anywidget")
        from http_tool_adapters.notebook.widgets import explore_toolkit

        return explore_toolkit(list(self), self.search, context)

    def searchable(self) -> "HttpToolkit[AgentTool]":
        """`find_operations`, `describe_operation` and `call_operation`, standing for all tools."""
        strict = any(
            isinstance(tool, HttpTool) and tool._definition.options.get("strict") for tool in self
        )
        return HttpToolkit(Searchable(self._tools, self._finder).tools(strict))

    def for_agent(
        self,
        *,
        code: Literal["read", "write"] | None = None,
        code_limits: "CodeLimits | None" = None,
        max_chars: int = 8000,
        media: bool = False,
        safe_calls: bool = False,
        searchable: bool | None = None,
        seed: int | str | None = None,
        store: "ByteStore | None" = None,
        user: str | None = None,
    ) -> "AgentToolkit":
        """A few tools by which a model finds and calls these, and reads and passes on answers.

        Args:
            code: Adds `run_code`, for scripts that may only read, or write too.
            code_limits: A script's `seconds`, `cpu_seconds`, `memory` and `calls`.
            max_chars: The longest text that the model reads of one call.
            media: Whether images and PDFs reach the model as content blocks.
            safe_calls: Adds `call_safe_operation`, which is read-only, beside `call_operation`.
            searchable: Whether to offer search in place of the tools. By default, if they are many.
            seed: Makes handles repeat from run to run, for tests that replay a recording.
            store: Where answers are kept: an object with `mget` and `mset`. By default, in memory.
            user: Whose answers they are, such as "${context:user_id}". By default, by credentials.
        """
        # Imported late: a program of single calls never needs it.
        from http_tool_adapters.agent.assembly import assemble

        endpoints = {tool.name: tool._endpoint for tool in self._http_tools("given to for_agent")}
        return AgentToolkit(
            *assemble(
                endpoints, self._finder, code=code, code_limits=code_limits, max_chars=max_chars,
                media=media, safe_calls=safe_calls, searchable=searchable, seed=seed, store=store,
                user=user,
            )
        )  # fmt: skip

    def interrupt_on(self) -> dict[str, Any]:
        """For LangChain's `HumanInTheLoopMiddleware`: it gates every call that is not safe."""
        return interrupt_on(self)

    @cached_property
    def _finder(self) -> Finder:
        return Finder(partial(_search_entries, list(self)), self._embedder)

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


class AgentToolkit(HttpToolkit[AgentTool]):
    """What `for_agent` gives: a toolkit whose answers are kept."""

    def __init__(self, service: "Service", tools: Iterable[AgentTool]) -> None:
        super().__init__(tools)
        self._service = service

    def answer(self, handle: str, context: Any = None) -> HttpResult:
        """The whole of an answer that a model was shown."""
        return drive(self._service.answer(handle, context))


def _made_from(tools: Iterable[U], *sources: HttpToolkit[Any]) -> HttpToolkit[U]:
    toolkit = HttpToolkit(tools)
    for source in sources:
        toolkit.skipped = unite(toolkit.skipped, source.skipped)
        toolkit.security = unite(toolkit.security, source.security)
        toolkit._earlier_fixed |= source._fixed_names()
        toolkit._embedder = toolkit._embedder or source._embedder
    return toolkit


def _import(
    read: Callable[[Importer], Loaded],
    source: Source,
    options: LoaderOptions,
    choice: Choice,
    base_url: str | None = None,
    origin: str | None = None,
) -> HttpToolkit[HttpTool]:
    """Runs a loader, which lies too low to build a tool or to send a request itself."""
    downloader = _downloader(options, base_url or origin)
    make_tool = partial(HttpTool, executor=options.pop("executor", None))
    with naming_source(source):
        return _of(read(Importer(source, choice, base_url, origin, options, make_tool, downloader)))


def _load_listed(source: Source, kind: str | None, options: Mapping[str, Any]) -> Loaded:
    toolkit = HttpToolkit.load(source, kind=kind, **options)
    return Loaded(list(toolkit), toolkit.skipped, toolkit.security)


def _downloader(options: Mapping[str, Any], address: str | None) -> Downloader:
    return Downloader(partial(download, engine_of(options.get("executor"))), options, address)


def _of(loaded: Loaded) -> HttpToolkit[HttpTool]:
    toolkit = HttpToolkit(cast("Sequence[HttpTool]", loaded.tools))
    toolkit.skipped, toolkit.security = loaded.skipped, dict(loaded.security)
    return toolkit


def _search_entries(tools: Sequence[AgentTool]) -> list[Entry]:
    return [
        entry_of(tool._definition, tool.url, tool.schema)
        if isinstance(tool, HttpTool)
        else Entry(tool.name, tool.description, tool.schema)
        for tool in tools
    ]
