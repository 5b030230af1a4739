"""Scripted stand-ins for a model: they make the listed tool calls, then quote the last result.

Only the model is scripted. The agents, the tools and the HTTP calls around it are real.
"""

from collections.abc import Callable, Sequence
from typing import Any, Self

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from llama_index.core.base.llms.types import ChatMessage, ToolCallBlock
from llama_index.core.llms.mock import MockFunctionCallingLLM

# A tool's name and its arguments.
Call = tuple[str, dict[str, Any]]
# A turn is one call, a list of calls made at once, or a function from the last result to a call.
Script = Sequence[Call | list[Call] | Callable[[str], Call]]


class _ScriptedChatModel(BaseChatModel):
    """Makes the script's calls through LangChain."""

    script: Script

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def bind_tools(self, *_: Any, **__: Any) -> Self:
        return self

    def _generate(self, messages: list[BaseMessage], *_: Any, **__: Any) -> ChatResult:
        calls = _next_calls(self.script, [m.text for m in messages if m.type == "tool"])
        reply = AIMessage(
            "" if calls else _write_closing(messages[-1].text),
            tool_calls=[{"id": key, "name": name, "args": args} for key, (name, args) in calls],
        )
        return ChatResult(generations=[ChatGeneration(message=reply)])


def scripted_langchain_model(script: Script) -> BaseChatModel:
    return _ScriptedChatModel(script=script)


def scripted_llamaindex_model(script: Script) -> MockFunctionCallingLLM:
    def respond(messages: Sequence[ChatMessage], **_: Any) -> ChatMessage:
        calls = _next_calls(script, [m.content or "" for m in messages if m.role == "tool"])
        if not calls:
            return ChatMessage(role="assistant", content=_write_closing(messages[-1].content))
        blocks = [
            ToolCallBlock(tool_call_id=key, tool_name=name, tool_kwargs=arguments)
            for key, (name, arguments) in calls
        ]
        return ChatMessage(role="assistant", blocks=blocks)

    return MockFunctionCallingLLM(response_generator=respond, is_chat_model=True)


def _next_calls(script: Script, results: list[str]) -> list[tuple[str, Call]]:
    """The turn that follows these results, with an ID for each call."""
    number = 0
    for turn in script:
        if number >= len(results):
            chosen = turn(results[-1]) if callable(turn) else turn
            calls = chosen if isinstance(chosen, list) else [chosen]
            return [(f"call_{n}", call) for n, call in enumerate(calls, number)]
        number += len(turn) if isinstance(turn, list) else 1
    return []


def _write_closing(last_result: str | None) -> str:
    return f"(scripted) The last result was {last_result}"
