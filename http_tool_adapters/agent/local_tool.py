"""A tool that is a function of ours, not an endpoint."""

from collections.abc import Callable, Sequence
from typing import Any

from http_tool_adapters.adapters.agent_tool import AgentTool, Arguments
from http_tool_adapters.definition.schema.parameters import Parameter
from http_tool_adapters.definition.schema.signature import Signature
from http_tool_adapters.definition.templates.text import Values
from http_tool_adapters.effects import Flow
from http_tool_adapters.response.result import HttpResult


def parameter(name: str, kind: str, about: str, required: bool = False, **more: Any) -> Parameter:
    return Parameter(name, name, {"type": kind, "description": about, **more}, required)


class LocalTool(AgentTool):
    """Checks its arguments like any tool, and hands them to a function, with the context."""

    name, description, safe = "", "", True

    def __init__(
        self,
        name: str,
        description: str,
        parameters: Sequence[Parameter],
        function: Callable[[Values, Any], HttpResult | Flow[HttpResult]],
        safe: bool = True,
        strict: bool = False,
    ) -> None:
        self.name, self.description, self.safe = name, description, safe
        self._function, self._signature = function, Signature(parameters, strict)

    @property
    def schema(self) -> dict[str, Any]:
        return self._signature.schema()

    def _run(self, arguments: Arguments, context: Any) -> Flow[HttpResult]:
        outcome = self._function(self._signature.bind(arguments), context)
        return outcome if isinstance(outcome, HttpResult) else (yield from outcome)

    def __repr__(self) -> str:
        return f"<{self.name}>"
