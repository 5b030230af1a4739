"""Which calls of a toolkit LangChain's `HumanInTheLoopMiddleware` should put to a person."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from http_tool_adapters.agent.agent_tool import AgentTool
from http_tool_adapters.agent.local_tool import LocalTool


def interrupt_on(tools: Iterable[AgentTool]) -> dict[str, Any]:
    return {tool.name: _gate(tool) for tool in tools if not tool.safe}


def _gate(tool: AgentTool) -> dict[str, Any]:
    gate: dict[str, Any] = {"allowed_decisions": ["approve", "edit", "reject"]}
    if isinstance(tool, LocalTool) and tool.is_write:
        gate["when"] = partial(_is_write, tool.is_write)
    return gate


def _is_write(judge: Callable[[Any], bool], request: Any) -> bool:
    return judge(request.tool_call["args"])
