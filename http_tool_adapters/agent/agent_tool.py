"""The one interface of a tool, whether or not an endpoint is behind it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from http_tool_adapters.effects import Flow, adrive, drive
from http_tool_adapters.errors import require_extra
from http_tool_adapters.response.result import HttpResult

if TYPE_CHECKING:
    from http_tool_adapters.adapters.langchain import StructuredTool
    from http_tool_adapters.adapters.llamaindex import FunctionTool

Arguments = Mapping[str, Any] | None
MAX_ERROR = 2000


class AgentTool(ABC):
    """Anything that an agent can be handed. For annotations, not for subclassing."""

    __slots__ = ()

    @property
    @abstractmethod
    def name(self) -> str: ...

    @property
    @abstractmethod
    def description(self) -> str: ...

    @property
    @abstractmethod
    def schema(self) -> dict[str, Any]:
        """The JSON Schema of the arguments."""

    @property
    @abstractmethod
    def safe(self) -> bool:
        """Whether every call of it changes nothing."""

    @property
    def tags(self) -> tuple[str, ...]:
        return ()

    @property
    def _is_portable(self) -> bool:
        """Whether `schema` is in the portable form."""
        return False

    @property
    def _max_arguments(self) -> int | None:
        """How many arguments a framework is given the schemas of, if not all."""
        return None

    @property
    def _max_error(self) -> int:
        """The most characters of an error that a model reads."""
        return MAX_ERROR

    @abstractmethod
    def _run(self, arguments: Arguments, context: Any) -> Flow[HttpResult]: ...

    def call(self, arguments: Arguments = None, context: Any = None) -> HttpResult:
        """Run the tool. A 404 or 500 is a result; failing to get one is an `HttpToolError`."""
        return drive(self._run(arguments, context))

    async def acall(self, arguments: Arguments = None, context: Any = None) -> HttpResult:
        """Like `call`, without blocking the event loop."""
        return await adrive(self._run(arguments, context))

    def to_langchain(self, context: Any = None, artifact: bool = True) -> "StructuredTool":
        """The tool for LangChain. `context` fills `${context:...}` references.

        With `artifact=False` a message's artifact has no body, so checkpoints stay small.
        """
        require_extra("langchain", "langchain_core")
        from http_tool_adapters.adapters.langchain import structured_tool

        return structured_tool(self, context, artifact)

    def to_llamaindex(self, context: Any = None) -> "FunctionTool":
        """The tool for LlamaIndex. `context` fills `${context:...}` references."""
        require_extra("llamaindex", "llama_index.core")
        from http_tool_adapters.adapters.llamaindex import HttpFunctionTool

        return HttpFunctionTool(self, context)

    def _repr_html_(self) -> str:
        from http_tool_adapters.notebook.tool_card import render_tool

        return render_tool(self)
