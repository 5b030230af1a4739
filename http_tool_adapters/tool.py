"""HttpTool: a definition bound to an executor."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, Self, Unpack

import httpx

from http_tool_adapters.adapters.display import tool_html
from http_tool_adapters.adapters.langgraph import node_journal, run_context
from http_tool_adapters.adapters.workflows import step_journal
from http_tool_adapters.definition.compiler import compile_definition
from http_tool_adapters.definition.credentials import masked
from http_tool_adapters.definition.model import Definition
from http_tool_adapters.definition.options import CallOptions, DefinitionOptions
from http_tool_adapters.errors import DefinitionError, located, require_extra, warn
from http_tool_adapters.executor import flow
from http_tool_adapters.executor.effects import adrive, drive
from http_tool_adapters.executor.journal import Journal
from http_tool_adapters.executor.public import HttpExecutor, engine_of
from http_tool_adapters.formats.curl import from_curl
from http_tool_adapters.formats.entries import entries_of
from http_tool_adapters.formats.saving import native_tools
from http_tool_adapters.request.preview import preview
from http_tool_adapters.request.step import Previous
from http_tool_adapters.response.result import HttpResult

if TYPE_CHECKING:
    from http_tool_adapters.adapters.langchain import Runnable, StructuredTool
    from http_tool_adapters.adapters.llamaindex import FunctionTool

Arguments = Mapping[str, Any] | None


class SharedOptions(CallOptions, total=False):
    executor: HttpExecutor | None


class Options(DefinitionOptions, SharedOptions):
    pass


class AgentTool(ABC):
    """Anything that both frameworks can be handed."""

    __slots__ = ()

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    @abstractmethod
    def description(self) -> str: ...

    @property
    @abstractmethod
    def schema(self) -> dict[str, Any]: ...

    @abstractmethod
    def call(self, arguments: Arguments = None, context: Any = None) -> HttpResult: ...

    @abstractmethod
    async def acall(self, arguments: Arguments = None, context: Any = None) -> HttpResult: ...

    def to_langchain(self, context: Any = None) -> "StructuredTool":
        """The tool for LangChain. `context` fills `${context:...}` references."""
        require_extra("langchain", "langchain_core")
        from http_tool_adapters.adapters.langchain import structured_tool

        return structured_tool(self, context)

    def to_llamaindex(self, context: Any = None) -> "FunctionTool":
        """The tool for LlamaIndex. `context` fills `${context:...}` references."""
        require_extra("llamaindex", "llama_index.core")
        from http_tool_adapters.adapters.llamaindex import HttpFunctionTool

        return HttpFunctionTool(self, context)


class HttpTool(AgentTool):
    """One HTTP endpoint as a tool. `name` and `url` are required; tools are frozen.

    >>> HttpTool(name="get_user", url="https://api.example.com/users/${id}").schema["required"]
    ['id']
    """

    __slots__ = ("__weakref__", "_definition", "_engine", "_executor")

    def __init__(self, **options: Unpack[Options]) -> None:
        executor = options.pop("executor", None)
        try:
            self._bind(compile_definition(options), executor)
        except DefinitionError as error:
            name = options.get("name")
            raise DefinitionError(
                *(located(name, error) if name and isinstance(name, str) else error.args)
            ) from None

    def _bind(self, definition: Definition, executor: HttpExecutor | None) -> None:
        self._definition, self._executor, self._engine = definition, executor, engine_of(executor)
        faults = self._engine.faults_of(definition)
        if faults:
            raise DefinitionError(*faults)
        if definition.shaping.html_to_markdown:
            require_extra("html", "markdownify")
        if definition.tls.trust_all:
            warn(f"{definition.name}: tls.trust_all turns off all certificate checks")

    @classmethod
    def _of(cls, definition: Definition, executor: HttpExecutor | None) -> Self:
        tool = cls.__new__(cls)
        tool._bind(definition, executor)
        return tool

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], **options: Unpack[Options]) -> Self:
        """A tool in the native, gateway or API Call format. `options` win over `data`."""
        entries = entries_of(data)
        if len(entries) != 1:
            raise DefinitionError(f"holds {len(entries)} tools, not one; use HttpToolkit.from_file")
        return entries[0].build(cls, options)

    @classmethod
    def from_curl(cls, command: str, **options: Unpack[Options]) -> Self:
        """A tool that sends what the command would. Nothing is executed, and no file is read."""
        try:
            merged = from_curl(command, options)
        except DefinitionError as error:
            raise DefinitionError(*located("curl command", error)) from None
        return cls(**merged)

    @property
    def name(self) -> str:
        return self._definition.name

    @property
    def description(self) -> str:
        return self._definition.description

    @property
    def method(self) -> str:
        return str(self._definition.method)

    @property
    def url(self) -> str:
        """The URL template, with literal credentials masked."""
        return str(masked(self._definition.sealed_options["url"], self._definition.literals))

    @property
    def schema(self) -> dict[str, Any]:
        """The JSON Schema of the arguments."""
        return self._definition.signature.schema()

    def call(self, arguments: Arguments = None, context: Any = None) -> HttpResult:
        """Send the request. A 404 or 500 is a result; failing to get one is an `HttpToolError`."""
        return drive(
            flow.call(self._engine, self._definition, arguments, self._context(context), _journal)
        )

    async def acall(self, arguments: Arguments = None, context: Any = None) -> HttpResult:
        """Like `call`, without blocking the event loop."""
        return await adrive(
            flow.call(self._engine, self._definition, arguments, self._context(context), _journal)
        )

    def step(self, previous: Previous = None, context: Any = None) -> str:
        """Run as a step of a chain: fields of `previous` in, `HTTP <status>` and the body out."""
        return drive(
            flow.step(self._engine, self._definition, previous, self._context(context), _journal)
        )

    async def astep(self, previous: Previous = None, context: Any = None) -> str:
        """Like `step`, without blocking the event loop."""
        return await adrive(
            flow.step(self._engine, self._definition, previous, self._context(context), _journal)
        )

    def _context(self, given: Any) -> Any:
        approver = self._engine.approver
        is_wanted = self._definition.reads_context or (approver and approver.context_parameter)
        return run_context() if given is None and is_wanted else given

    def preview(self, arguments: Arguments = None) -> httpx.Request:
        """The request that `call` would send, with credentials masked and references unresolved."""
        return preview(self._definition, flow.bind(self._definition, arguments))

    def to_runnable(self) -> "Runnable[Any, str]":
        """The step as a LangChain Runnable."""
        require_extra("langchain", "langchain_core")
        from http_tool_adapters.adapters.langchain import runnable

        return runnable(self.name, self.step, self.astep)

    def explore(self, context: Any = None) -> Any:
        """A notebook form made from the schema, with a live preview and a Send button."""
        require_extra("notebook", "ipywidgets")
        from http_tool_adapters.adapters.explorer import explorer

        return explorer(self._definition, self.preview, partial(self.call, context=context))

    def replace(self, **options: Unpack[Options]) -> Self:
        """A copy with these options changed. None restores an option's default."""
        merged: dict[str, Any] = {**self._definition.options, "executor": self._executor, **options}
        return type(self)(**merged)

    def to_dict(self) -> dict[str, Any]:
        """The native form, with `${env:<TOOL>_<FIELD>}` in place of each literal credential."""
        return native_tools([self._definition])[0]

    def __getstate__(self) -> tuple[Mapping[str, Any], HttpExecutor | None]:
        return self._definition.options, self._executor

    def __setstate__(self, state: tuple[Mapping[str, Any], HttpExecutor | None]) -> None:
        options, self._executor = state
        self._definition, self._engine = compile_definition(options), engine_of(self._executor)

    def __repr__(self) -> str:
        return f"HttpTool(name={self.name!r}, method={self.method!r}, url={self.url!r})"

    def _repr_html_(self) -> str:
        return tool_html(self._definition)


def _journal() -> Journal | None:
    return node_journal() or step_journal()
