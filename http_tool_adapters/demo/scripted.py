"""Scripted stand-ins for a model: they make the listed tool calls, then quote the last result.

Only the model is scripted. The agents, the tools and the HTTP calls around it are real.
"""

from collections.abc import Sequence
from typing import Any, Self

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from llama_index.core.base.llms.types import ChatMessage, ToolCallBlock
from llama_index.core.llms.mock import MockFunctionCallingLLM

# A tool's name and its arguments.
Script = Sequence[tuple[str, dict[str, Any]]]


class _ScriptedChatModel(BaseChatModel):
    script: Script

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def bind_tools(self, *_: Any, **__: Any) -> Self:
        return self

    def _generate(self, messages: list[BaseMessage], *_: Any, **__: Any) -> ChatResult:
        done = sum(message.type == "tool" for message in messages)
        if done < len(self.script):
            name, arguments = self.script[done]
            reply = AIMessage(
                "", tool_calls=[{"name": name, "args": arguments, "id": f"call_{done}"}]
            )
        else:
            reply = AIMessage(_closing(messages[-1].text))
        return ChatResult(generations=[ChatGeneration(message=reply)])


def scripted_langchain_model(script: Script) -> BaseChatModel:
    return _ScriptedChatModel(script=script)


def scripted_llamaindex_model(script: Script) -> MockFunctionCallingLLM:
    def respond(messages: Sequence[ChatMessage], **_: Any) -> ChatMessage:
        done = sum(message.role == "tool" for message in messages)
        if done >= len(script):
            return ChatMessage(role="assistant", content=_closing(messages[-1].content))
        name, arguments = script[done]
        call = ToolCallBlock(tool_call_id=f"call_{done}", tool_name=name, tool_kwargs=arguments)
        return ChatMessage(role="assistant", blocks=[call])

    return MockFunctionCallingLLM(response_generator=respond, is_chat_model=True)


def _closing(last_result: str | None) -> str:
    return f"(scripted) The last result was {last_result}"
