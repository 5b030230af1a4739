"""HttpToolkit, and each way to make one: from a description of an API, or from other toolkits."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar, Unpack, cast

from http_tool_adapters.agent.agent_tool import AgentTool
from http_tool_adapters.data.values import clip
from http_tool_adapters.definition.options import AuthOption
from http_tool_adapters.effects import drive
from http_tool_adapters.errors import DefinitionError, require_extra
from http_tool_adapters.executor.fetch import download
from http_tool_adapters.executor.http_executor import engine_of
from http_tool_adapters.response.result import HttpResult
from http_tool_adapters.search.embeddings import Embedder, Embeddings
from http_tool_adapters.sources import deriving
from http_tool_adapters.sources.any_source import choose_loader
from http_tool_adapters.sources.choice import Choice
from http_tool_adapters.sources.documents import Downloader, Source, naming_source
from http_tool_adapters.sources.importing import Importer, Loaded
from http_tool_adapters.sources.kinds import KINDS
from http_tool_adapters.sources.tool_files.loading import load_file
from http_tool_adapters.sources.tool_files.saving import save_file
from http_tool_adapters.tool import HttpTool, LoaderOptions, Options, SharedOptions
from http_tool_adapters.tool_collection import T, ToolCollection

if TYPE_CHECKING:
    from http_tool_adapters.agent.scripts.limits import CodeLimits
    from http_tool_adapters.agent.service import Service
    from http_tool_adapters.agent.store import ByteStore

U = TypeVar("U", bound=AgentTool)
_ADD_FIRST = "add the toolkits, with prefixed() if need be, before for_agent() or searchable()"


class HttpToolkit(ToolCollection[T]):
    """Iterable, sized, and indexed by name. `skipped` says why a loader left a tool out."""

    @staticmethod
    def load(source: Source, *, kind: str | None = None, **options: Any) -> "HttpToolkit[HttpTool]":
        """Loads a spec, a collection, a recording or a GraphQL schema, told by its content.

        `kind` may name it: "openapi", "postman", "har", "graphql", "base_url" or "tools". `options`
        go to that kind's loader.
        """
        downloader = _make_downloader(options, options.get("base_url") or options.get("origin"))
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
        """Loads a YAML or JSON tool file, and its `sources`. `options` win over the file's."""
        with naming_source(path):
            toolkit = _wrap_loaded(load_file(path, skip_invalid, options, HttpTool, _load_listed))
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
        """Makes a tool of each operation of a Swagger 2.0 or OpenAPI 3 description.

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
        """Makes a tool of each request of a Postman collection 2.0 or 2.1.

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
        """Makes a tool of each method and path shape among a browser recording's API calls.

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
        """Makes a tool of each field of the query and mutation types, or of each operation.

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
        """Makes `get(path, query)` and `send(method, path, query, body)`, confined to `url`.

        `description` tells the model what you know of the API, such as its main paths.
        """
        from http_tool_adapters.sources.base_url import import_base_url

        read = partial(import_base_url, description=description)
        return _import(read, url, options, Choice(include, exclude, read_only), url)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a tool file, less credentials: JSON if the name ends in .json, else YAML."""
        save_file((tool._definition for tool in self._require_http_tools("saved")), Path(path))

    def __add__(self, other: "HttpToolkit[U]") -> "HttpToolkit[T | U]":
        if not isinstance(other, HttpToolkit):
            return NotImplemented
        if both := [name for name in other._tools if name in self._tools]:
            is_plain = all(isinstance(self[name], HttpTool) for name in both)
            remedy = 'rename one side with prefixed("name")' if is_plain else _ADD_FIRST
            raise DefinitionError(f"both toolkits have {clip(', '.join(both), 200)}; {remedy}")
        tools: list[T | U] = [*self, *other]
        return _derive(tools, self, other)

    def prefixed(self, prefix: str) -> "HttpToolkit[HttpTool]":
        """Gives a toolkit in which each tool is named `prefix_name`."""
        tools, skipped = deriving.prefix_tools(
            prefix, self._require_http_tools("prefixed"), self.skipped
        )
        toolkit = _derive(tools, self)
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
        """Keeps the tools that match globs as in `from_openapi`, are safe, or are fully fixed."""
        tools = Choice(include, exclude, read_only).filter(self._require_http_tools("filtered"))
        if fixed:
            tools = deriving.keep_fixed(tools, self._fixed_names())
        return _derive(tools, self)

    def replace(self, **options: Unpack[Options]) -> "HttpToolkit[HttpTool]":
        """Gives a toolkit with these options laid over each tool's own, as a loader lays them."""
        toolkit = _derive(deriving.change_tools(self._require_http_tools("changed"), options), self)
        if "fixed" in options and options["fixed"] is None:
            toolkit._earlier_fixed = frozenset()
        return toolkit

    def amend(
        self, pattern: str | Sequence[str], /, **options: Unpack[Options]
    ) -> "HttpToolkit[HttpTool]":
        """Like `replace`, but changes only the tools that match the globs, as for `include`."""
        return _derive(
            deriving.amend_tools(self._require_http_tools("amended"), pattern, options), self
        )

    def with_search(self, *, embeddings: Embeddings | None) -> "HttpToolkit[HttpTool]":
        """Gives a toolkit that is searched by meaning too, as are those made from it.

        `embeddings` is LangChain's `Embeddings`, LlamaIndex's `BaseEmbedding`, or a function from
        a list of texts to their vectors. None goes back to words alone.
        """
        toolkit = _derive(self._require_http_tools("given embeddings"), self)
        toolkit._embedder = None if embeddings is None else Embedder(embeddings)
        return toolkit

    def searchable(self) -> "HttpToolkit[AgentTool]":
        """Replaces the tools by `find_operations`, `describe_operation` and `call_operation`."""
        from http_tool_adapters.agent.searchable import Searchable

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
        """Makes a few tools by which a model finds and calls these, and reads their answers.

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

        endpoints = {
            tool.name: tool._endpoint for tool in self._require_http_tools("given to for_agent")
        }
        return AgentToolkit(
            *assemble(
                endpoints, self._finder, code=code, code_limits=code_limits, max_chars=max_chars,
                media=media, safe_calls=safe_calls, searchable=searchable, seed=seed, store=store,
                user=user,
            )
        )  # fmt: skip


class AgentToolkit(HttpToolkit[AgentTool]):
    """What `for_agent` gives: a toolkit whose answers are kept."""

    def __init__(self, service: "Service", tools: Iterable[AgentTool]) -> None:
        super().__init__(tools)
        self._service = service

    def answer(self, handle: str, context: Any = None) -> HttpResult:
        """Gives the whole of an answer that a model was shown."""
        return drive(self._service.answer(handle, context))


def _derive(tools: Iterable[U], *sources: HttpToolkit[Any]) -> HttpToolkit[U]:
    toolkit = HttpToolkit(tools)
    for source in sources:
        toolkit.skipped = deriving.unite(toolkit.skipped, source.skipped)
        toolkit.security = deriving.unite(toolkit.security, source.security)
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
    downloader = _make_downloader(options, base_url or origin)
    make_tool = partial(HttpTool, executor=options.pop("executor", None))
    with naming_source(source):
        return _wrap_loaded(
            read(Importer(source, choice, base_url, origin, options, make_tool, downloader))
        )


def _load_listed(source: Source, kind: str | None, options: Mapping[str, Any]) -> Loaded:
    toolkit = HttpToolkit.load(source, kind=kind, **options)
    return Loaded(list(toolkit), toolkit.skipped, toolkit.security)


def _make_downloader(options: Mapping[str, Any], address: str | None) -> Downloader:
    return Downloader(partial(download, engine_of(options.get("executor"))), options, address)


def _wrap_loaded(loaded: Loaded) -> HttpToolkit[HttpTool]:
    toolkit = HttpToolkit(cast("Sequence[HttpTool]", loaded.tools))
    toolkit.skipped, toolkit.security = loaded.skipped, dict(loaded.security)
    return toolkit
