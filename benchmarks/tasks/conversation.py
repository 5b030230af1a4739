"""One task's calls, with a count of what the model reads."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from http_tool_adapters import HttpToolkit

Send = Callable[[str, dict[str, Any]], str]  # a tool's name and arguments, to the model's text


class CannotError(Exception):
    """The tools do not show what the task needs."""


@dataclass
class Conversation:
    """Passes calls on, and notes each tool's name with its reply."""

    send: Send
    replies: list[tuple[str, str]] = field(default_factory=list)

    def text(self, tool: str, arguments: dict[str, Any]) -> str:
        self.replies.append((tool, self.send(tool, arguments)))
        return self.replies[-1][1]

    def ask(self, tool: str, /, **arguments: Any) -> Any:
        return json.loads(self.text(tool, arguments))

    @property
    def calls(self) -> int:
        return len(self.replies)

    @property
    def characters(self) -> int:
        return sum(len(text) for _, text in self.replies)


Solution = Callable[[Conversation], object]  # gives the final answer


def through_langchain(kit: HttpToolkit) -> Send:
    tools = {tool.name: tool for tool in kit.to_langchain()}

    def send(name: str, arguments: dict[str, Any]) -> str:
        call = {"type": "tool_call", "id": "call", "name": name, "args": arguments}
        return tools[name].invoke(call).text

    return send
