"""Runs a tool for one user, and gives what every framework is handed."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from http_tool_adapters.adapters.shortening import spread_arguments
from http_tool_adapters.agent.agent_tool import AgentTool
from http_tool_adapters.agent.shown_result import Media, ShownResult
from http_tool_adapters.data.values import dump, mend_surrogates
from http_tool_adapters.effects import Flow, adrive, drive
from http_tool_adapters.errors import RECOVERABLE
from http_tool_adapters.response.artifact import artifact, head_of
from http_tool_adapters.response.budget import fit_text
from http_tool_adapters.response.result import HttpResult


class Message(NamedTuple):
    """What the model reads, and the result unless there was an error."""

    content: str
    result: HttpResult | None = None

    @property
    def is_error(self) -> bool:
        return self.result is None

    @property
    def media(self) -> Media | None:
        return self.result.media if isinstance(self.result, ShownResult) else None

    def artifact(self) -> dict[str, Any] | None:
        if isinstance(self.result, ShownResult):
            return head_of(self.result) | {"answer": self.result.handle}
        return artifact(self.result) if self.result else None


class Binding:
    """A tool and one user's context. Its repr is the default one, since traces record it."""

    def __init__(self, tool: AgentTool, context: Any) -> None:
        self.tool, self.context = tool, context

    def run(self, arguments: Mapping[str, Any]) -> Flow[Message]:
        try:
            result = yield from self.tool._run(spread_arguments(self.tool, arguments), self.context)
        except RECOVERABLE as error:
            text = fit_text(mend_surrogates(str(error)), self.tool._max_error)
            return Message(dump({"error": text}))
        return Message(result.for_model(), result)

    def read(self, /, **arguments: Any) -> Any:
        """Runs the tool, and gives what the model would read as a dict."""
        return json.loads(drive(self.run(arguments)).content)

    async def aread(self, /, **arguments: Any) -> Any:
        return json.loads((await adrive(self.run(arguments))).content)
