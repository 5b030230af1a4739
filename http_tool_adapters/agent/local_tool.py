"""A tool that is a function of ours, and which calls of a toolkit a person is asked about."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from http_tool_adapters.agent.agent_tool import MAX_ERROR, AgentTool, Arguments
from http_tool_adapters.data.placeholders import Values
from http_tool_adapters.definition.schema.parameters import Parameter
from http_tool_adapters.definition.schema.signature import Signature
from http_tool_adapters.effects import Flow
from http_tool_adapters.errors import ArgumentError
from http_tool_adapters.response.result import HttpResult


def parameter(name: str, kind: str, about: str, required: bool = False, **more: Any) -> Parameter:
    return Parameter(name, name, {"type": kind, "description": about, **more}, required)


@dataclass(frozen=True, eq=False, repr=False, slots=True)
class LocalTool(AgentTool):
    """Hands its arguments to a function, with the context."""

    name: str = field()  # a field, not the base class's property as a default
    description: str = field()
    signature: Signature = field()
    function: Callable[[Values, Any], HttpResult | Flow[HttpResult]] = field()
    safe: bool = True
    tags: tuple[str, ...] = ()
    max_chars: int = MAX_ERROR
    bind: Callable[[Signature, Values], Values] = Signature.bind
    is_write: Callable[[Values], bool] | None = None  # if that depends on the arguments

    @property
    def schema(self) -> dict[str, Any]:
        return self.signature.schema()

    @property
    def _is_portable(self) -> bool:
        return self.signature.portable

    @property
    def _max_error(self) -> int:
        return min(MAX_ERROR, self.max_chars - len('{"error":}'))

    def _run(self, arguments: Arguments, context: Any) -> Flow[HttpResult]:
        if not isinstance(arguments, Mapping | None):
            raise ArgumentError("the arguments must be an object of names and values")
        outcome = self.function(self.bind(self.signature, arguments or {}), context)
        return outcome if isinstance(outcome, HttpResult) else (yield from outcome)

    def __repr__(self) -> str:
        return f"<{self.name}>"


def interrupt_on(tools: Iterable[AgentTool]) -> dict[str, Any]:
    return {tool.name: _gate(tool) for tool in tools if not tool.safe}


def _gate(tool: AgentTool) -> dict[str, Any]:
    gate: dict[str, Any] = {"allowed_decisions": ["approve", "edit", "reject"]}
    if isinstance(tool, LocalTool) and tool.is_write:
        gate["when"] = partial(_is_write, tool.is_write)
    return gate


def _is_write(judge: Callable[[Any], bool], request: Any) -> bool:
    return judge(request.tool_call["args"])
