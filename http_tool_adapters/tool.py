"""HttpTool: a definition bound to an executor."""

from collections.abc import Mapping
from inspect import Parameter, Signature
from typing import TYPE_CHECKING, Any, Self, Unpack

import httpx

from http_tool_adapters.agent.agent_tool import AgentTool, Arguments
from http_tool_adapters.definition import options as declared
from http_tool_adapters.definition.compiler import compile_definition
from http_tool_adapters.effects import Flow, adrive, drive
from http_tool_adapters.errors import DefinitionError, locating, require_extra, warn
from http_tool_adapters.executor.endpoint import Endpoint
from http_tool_adapters.executor.http_executor import HttpExecutor, engine_of
from http_tool_adapters.request.preview import preview
from http_tool_adapters.request.step import Previous, step_arguments
from http_tool_adapters.response.result import HttpResult, as_result, as_step_output
from http_tool_adapters.sources.merging import merge_options, refine_argument
from http_tool_adapters.sources.tool_files.entries import parse_tool_file
from http_tool_adapters.sources.tool_files.saving import write_native_tools

if TYPE_CHECKING:
    from http_tool_adapters.adapters.langchain import Runnable


class SharedOptions(declared.CallOptions, total=False):
    """The options that make sense for every tool of an API."""

    executor: HttpExecutor | None


class LoaderOptions(SharedOptions, total=False):
    """The options that a loader gives to every tool, credentials included."""

    auth: declared.AuthOption
    headers: Mapping[str, Any] | None


class Options(declared.DefinitionOptions, SharedOptions):
    """Any options of a tool, to lay over others."""


class HttpToolOptions(declared.Identity, declared.EndpointOptions, SharedOptions):
    """The options of `HttpTool`."""


def _default(option: str) -> object:
    if option in HttpToolOptions.__required_keys__:
        return Parameter.empty
    return declared.DEFAULTS.get(option)


class HttpTool(AgentTool):
    """One HTTP endpoint as a tool. `name` and `url` are required; tools are frozen.

    >>> HttpTool(name="get_user", url="https://api.example.com/users/${id}").schema["required"]
    ['id']
    """

    __slots__ = ("__weakref__", "_definition", "_endpoint", "_executor")

    def __init__(self, **options: Unpack[HttpToolOptions]) -> None:
        name, executor = options.get("name"), options.pop("executor", None)
        with locating(name if isinstance(name, str) else None):
            self.__setstate__((options, executor))
            if faults := self._endpoint.engine.faults_of(self._definition):
                raise DefinitionError(*faults)
        if self._definition.shaping.html_to_markdown:
            require_extra("html", "markdownify")
        if self._definition.tls.trust_all:
            warn(f"{name}: tls.trust_all turns off all certificate checks")

    # So that help() lists the options.
    __init__.__signature__ = Signature(  # type: ignore[attr-defined]
        [Parameter("self", Parameter.POSITIONAL_ONLY)]
        + [
            Parameter(key, Parameter.KEYWORD_ONLY, annotation=kind, default=_default(key))
            for key, kind in HttpToolOptions.__annotations__.items()
        ]
    )

    @classmethod
    def from_dict(cls, data: Mapping[str, Any], **options: Unpack[Options]) -> Self:
        """Reads a tool in the native, gateway or API Call format. `options` win over `data`."""
        entries, _, sources = parse_tool_file(data)
        if sources:
            raise DefinitionError("has sources; use HttpToolkit.from_file")
        if len(entries) != 1:
            raise DefinitionError(f"holds {len(entries)} tools, not one; use HttpToolkit.from_file")
        return entries[0].build(cls, options)

    @classmethod
    def from_curl(cls, command: str, **options: Unpack[Options]) -> Self:
        """Makes a tool that sends what the command would. Nothing is run, and no file is read."""
        from http_tool_adapters.sources.curl.command import convert_command

        with locating("curl command"):
            merged = convert_command(command, options)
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
        return self._definition.shown_url

    @property
    def schema(self) -> dict[str, Any]:
        return self._definition.signature.schema()

    @property
    def safe(self) -> bool:
        return self._definition.is_always_safe

    @property
    def tags(self) -> tuple[str, ...]:
        return tuple(self._definition.options.get("tags", ()))

    @property
    def _is_portable(self) -> bool:
        return self._definition.signature.portable

    @property
    def _max_arguments(self) -> int | None:
        limit: int | None = self._definition.options.get("max_arguments")
        return limit

    def _run(self, arguments: Arguments, context: Any) -> Flow[HttpResult]:
        call, answer = yield from self._endpoint.run(arguments, context)
        return as_result(answer, self._definition.shaping, call.safe)

    def step(self, previous: Previous = None, context: Any = None) -> str:
        """Runs as a step of a chain: fields of `previous` in, `HTTP <status>` and the body out."""
        return drive(self._step(previous, context))

    async def astep(self, previous: Previous = None, context: Any = None) -> str:
        """Like `step`, without blocking the event loop."""
        return await adrive(self._step(previous, context))

    def _step(self, previous: Previous, context: Any) -> Flow[str]:
        arguments = step_arguments(self._definition.signature, previous)
        _, answer = yield from self._endpoint.run(arguments, context, from_model=False)
        return as_step_output(answer)

    def preview(self, arguments: Arguments = None) -> httpx.Request:
        """Builds what `call` would send, with credentials masked and references unresolved."""
        return preview(self._definition, self._definition.bind(arguments))

    def to_runnable(self) -> "Runnable[Any, str]":
        """Wraps `step` as a LangChain Runnable."""
        require_extra("langchain", "langchain_core")
        from http_tool_adapters.adapters.langchain import runnable

        return runnable(self.name, self.step, self.astep)

    def explore(self, context: Any = None) -> Any:
        """Makes a notebook form of the schema, with a live preview and a Send button."""
        require_extra("notebook", "anywidget")
        from http_tool_adapters.notebook.widgets import explore_tool

        return explore_tool(self, context)

    def replace(self, **options: Unpack[Options]) -> Self:
        """Gives a copy with these options. None restores a default; `fixed` merges by name."""
        merged: dict[str, Any] = {**self._definition.options, "executor": self._executor, **options}
        if options.get("fixed") is not None:
            merged["fixed"] = merge_options(self._definition.options, options)["fixed"]
        return type(self)(**merged)

    def refine(self, name: str, /, **schema: Any) -> Self:
        """Gives a copy with one argument's schema amended. None removes a keyword."""
        return self.replace(**refine_argument(self._definition, name, schema))

    def to_dict(self) -> dict[str, Any]:
        """Gives the native form, with `${env:<TOOL>_<FIELD>}` for each literal credential."""
        return write_native_tools([self._definition])[0]

    def __getstate__(self) -> tuple[Mapping[str, Any], HttpExecutor | None]:
        return self._definition.options, self._executor

    def __setstate__(self, state: tuple[Mapping[str, Any], HttpExecutor | None]) -> None:
        options, self._executor = state
        self._definition = compile_definition(options)
        self._endpoint = Endpoint(self._definition, engine_of(self._executor))

    def __repr__(self) -> str:
        return f"HttpTool(name={self.name!r}, method={self.method!r}, url={self.url!r})"
