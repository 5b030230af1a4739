"""What an adapter needs of a tool, and the outcome that both frameworks are given."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol

from http_tool_adapters.definition.values import dump
from http_tool_adapters.errors import RECOVERABLE
from http_tool_adapters.response.budget import fit_text
from http_tool_adapters.response.result import HttpResult
from http_tool_adapters.response.storage import artifact

_MAX_ERROR = 2000


class Tool(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def description(self) -> str: ...

    @property
    def schema(self) -> dict[str, Any]: ...

    def call(
        self, arguments: Mapping[str, Any] | None = None, context: Any = None
    ) -> HttpResult: ...

    async def acall(
        self, arguments: Mapping[str, Any] | None = None, context: Any = None
    ) -> HttpResult: ...


class Outcome(NamedTuple):
    content: str  # what the model reads
    result: HttpResult | None = None

    @property
    def is_error(self) -> bool:
        return self.result is None

    def artifact(self) -> dict[str, Any] | None:
        return artifact(self.result) if self.result else None


class Binding:
    """A tool and one user's context. Its repr is the default one, since traces record it."""

    def __init__(self, tool: Tool, context: Any) -> None:
        self.tool, self.context = tool, context

    def run(self, arguments: Mapping[str, Any]) -> Outcome:
        try:
            result = self.tool.call(arguments, self.context)
        except RECOVERABLE as error:
            return _failure(error)
        return Outcome(result.for_model(), result)

    async def arun(self, arguments: Mapping[str, Any]) -> Outcome:
        try:
            result = await self.tool.acall(arguments, self.context)
        except RECOVERABLE as error:
            return _failure(error)
        return Outcome(result.for_model(), result)

    def read(self, /, **arguments: Any) -> Any:
        """What the model would read, as a dict."""
        return json.loads(self.run(arguments).content)

    async def aread(self, /, **arguments: Any) -> Any:
        return json.loads((await self.arun(arguments)).content)


def _failure(error: Exception) -> Outcome:
    return Outcome(
        dump({"error": fit_text(str(error).encode(errors="replace").decode(), _MAX_ERROR)})
    )
