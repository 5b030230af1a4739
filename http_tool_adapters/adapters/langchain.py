"""A tool as a LangChain StructuredTool, and a step as a Runnable."""

import json
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from langchain_core.messages import BaseMessage, ToolMessage
from langchain_core.runnables import Runnable, RunnableLambda
from langchain_core.tools import StructuredTool
from pydantic import PrivateAttr

from http_tool_adapters.adapters.protocol import Binding, Outcome, Tool

__all__ = ["Runnable", "StructuredTool", "runnable", "structured_tool"]


class HttpStructuredTool(StructuredTool):
    _binding: Binding = PrivateAttr()

    def _to_args_and_kwargs(
        self, tool_input: Any, tool_call_id: str | None
    ) -> tuple[Any, dict[str, Any]]:
        # As keywords, arguments named config, run_manager or self would be lost or crash.
        return (self._parse_input(tool_input, tool_call_id), tool_call_id), {}

    # LangChain resolves these annotations anew on every call, so they are kept trivial.
    def _run(self, *call: Any) -> Any:  # type: ignore[override]
        arguments, tool_call_id = call
        return self._reply(self._binding.run(arguments), tool_call_id)

    async def _arun(self, *call: Any) -> Any:  # type: ignore[override]
        arguments, tool_call_id = call
        return self._reply(await self._binding.arun(arguments), tool_call_id)

    def _reply(self, outcome: Outcome, tool_call_id: str | None) -> Any:
        if tool_call_id is None:
            return json.loads(outcome.content)
        return ToolMessage(
            outcome.content,
            artifact=outcome.artifact(),
            tool_call_id=tool_call_id,
            name=self.name,
            status="error" if outcome.is_error else "success",
        )


def structured_tool(tool: Tool, context: Any) -> StructuredTool:
    binding = Binding(tool, context)
    structured = HttpStructuredTool(
        name=tool.name,
        description=tool.description,
        args_schema=tool.schema,
        func=binding.read,
        coroutine=binding.aread,
    )
    structured._binding = binding
    return structured


def runnable(
    name: str, step: Callable[[Any], str], astep: Callable[[Any], Awaitable[str]]
) -> Runnable[Any, str]:
    return RunnableLambda(partial(_step, step), partial(_astep, astep), name=name)


def _step(step: Callable[[Any], str], previous: Any) -> str:
    return step(_unwrapped(previous))


async def _astep(astep: Callable[[Any], Awaitable[str]], previous: Any) -> str:
    return await astep(_unwrapped(previous))


def _unwrapped(previous: Any) -> Any:
    """A chat model's message stands for its text."""
    return str(previous.text) if isinstance(previous, BaseMessage) else previous
