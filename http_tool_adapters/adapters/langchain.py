"""A tool as a LangChain StructuredTool, and a step as a Runnable."""

import base64
import inspect
import json
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from langchain_core.messages import BaseMessage, ToolMessage
from langchain_core.runnables import Runnable, RunnableLambda
from langchain_core.tools import StructuredTool
from pydantic import PrivateAttr

from http_tool_adapters.adapters.binding import Binding, Message
from http_tool_adapters.adapters.shortening import offer_schema
from http_tool_adapters.agent.agent_tool import AgentTool
from http_tool_adapters.effects import adrive, drive
from http_tool_adapters.errors import DefinitionError

__all__ = ["Runnable", "StructuredTool", "runnable", "structured_tool"]


def _prepare_signature(function: Any) -> Any:
    function.__annotations__ = {}
    function.__signature__ = inspect.signature(function)
    return function


class HttpStructuredTool(StructuredTool):
    """A StructuredTool that hands its arguments on as one dict."""

    _settings: tuple[Binding, bool] = PrivateAttr()  # one, as pydantic is slow to look each up

    def _to_args_and_kwargs(
        self, tool_input: Any, tool_call_id: str | None
    ) -> tuple[Any, dict[str, Any]]:
        # As keywords, arguments named config, run_manager or self would be lost or crash.
        if isinstance(tool_input, str):
            raise ValueError(f"{self.name} takes a dict of arguments, not a string")
        return (self.name, *self._settings, tool_input, tool_call_id), {}

    # LangChain inspects these on every call, which is quick only for a ready, plain signature.
    @staticmethod
    @_prepare_signature
    def _run(*call: Any, **_: Any) -> Any:
        name, binding, keeps_body, arguments, call_id = _check_call(call)
        return _build_output(drive(binding.run(arguments)), name, call_id, keeps_body)

    @staticmethod
    @_prepare_signature
    async def _arun(*call: Any, **_: Any) -> Any:
        name, binding, keeps_body, arguments, call_id = _check_call(call)
        return _build_output(await adrive(binding.run(arguments)), name, call_id, keeps_body)


def _build_output(message: Message, name: str, call_id: str | None, keeps_body: bool) -> Any:
    if call_id is None:
        return json.loads(message.content)
    artifact = message.artifact()
    if artifact and not keeps_body:
        artifact = {key: value for key, value in artifact.items() if key != "body"}
    return ToolMessage(
        _build_content(message),
        artifact=artifact,
        tool_call_id=call_id,
        name=name,
        status="error" if message.is_error else "success",
    )


def _check_call(call: tuple[Any, ...]) -> tuple[Any, ...]:
    if len(call) != 5:
        raise DefinitionError(
            "this version of langchain-core has no _to_args_and_kwargs, so arguments could be "
            "lost; upgrade http-tool-adapters, or install an earlier version of it"
        )
    return call


def _build_content(message: Message) -> Any:
    if message.media is None:
        return message.content
    media_type, data = message.media
    block = {"type": "image", "base64": base64.b64encode(data).decode(), "mime_type": media_type}
    if not media_type.startswith("image/"):
        block |= {"type": "file", "filename": "answer.pdf"}  # OpenAI wants a name for a file
    return [{"type": "text", "text": message.content}, block]


def structured_tool(tool: AgentTool, context: Any, keeps_body: bool) -> StructuredTool:
    binding = Binding(tool, context)
    structured = HttpStructuredTool(
        name=tool.name,
        description=tool.description,
        args_schema=offer_schema(tool),
        func=binding.read,
        coroutine=binding.aread,
        metadata={"safe": tool.safe, "tags": list(tool.tags)},
        tags=list(tool.tags),
    )
    structured._settings = binding, keeps_body
    return structured


def runnable(
    name: str, step: Callable[[Any], str], astep: Callable[[Any], Awaitable[str]]
) -> Runnable[Any, str]:
    return RunnableLambda(partial(_step, step), partial(_astep, astep), name=name)


def _step(step: Callable[[Any], str], previous: Any) -> str:
    return step(_unwrap_message(previous))


async def _astep(astep: Callable[[Any], Awaitable[str]], previous: Any) -> str:
    return await astep(_unwrap_message(previous))


def _unwrap_message(previous: Any) -> Any:
    """Gives the text of a chat model's message, and any other value as it is."""
    return str(previous.text) if isinstance(previous, BaseMessage) else previous
