"""Three tools that stand for any number: find, describe, call."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from http_tool_adapters.agent.agent_tool import AgentTool
from http_tool_adapters.agent.catalogue import MATCHES, look_up
from http_tool_adapters.agent.local_tool import LocalTool, parameter
from http_tool_adapters.data.placeholders import Values
from http_tool_adapters.data.values import clip
from http_tool_adapters.definition.schema.signature import Signature
from http_tool_adapters.effects import Flow
from http_tool_adapters.response.result import HttpResult

_NAME = parameter("name", "string", "A name from find_operations.", required=True)
_QUERY = parameter("query", "string", "What to do, in a few words.", required=True)
_ARGUMENTS = parameter(
    "arguments", "object", "As describe_operation gave them.", additionalProperties=True
)


class Searchable(NamedTuple):
    """A toolkit's tools and its search, as `searchable()` offers them."""

    operations: Mapping[str, AgentTool]
    search: Callable[[str, int], Sequence[AgentTool]]

    def tools(self, strict: bool) -> list[AgentTool]:
        find = "Search the API for operations that do what you need. Start here."
        describe = "Get an operation's description and the JSON Schema of its arguments."
        call = "Call an operation, and get its HTTP status and body."
        safe = all(tool.safe for tool in self.operations.values())
        return [
            LocalTool("find_operations", find, Signature([_QUERY], strict), self._find),
            LocalTool("describe_operation", describe, Signature([_NAME], strict), self._describe),
            LocalTool(
                "call_operation",
                call,
                Signature([_NAME, _ARGUMENTS], strict),
                self._call,
                safe,
                is_write=self._is_write,
            ),
        ]

    def _find(self, given: Values, _: Any) -> HttpResult:
        matches = self.search(given["query"], MATCHES)
        found = [{"name": t.name, "description": clip(t.description, 200)} for t in matches]
        return HttpResult(200, found, note=None if found else "nothing matches; try other words")

    def _describe(self, given: Values, _: Any) -> HttpResult:
        tool = self._operation(given["name"])
        return HttpResult(
            200, {"name": tool.name, "description": tool.description, "parameters": tool.schema}
        )

    def _call(self, given: Values, context: Any) -> Flow[HttpResult]:
        return self._operation(given["name"])._run(given.get("arguments"), context)

    def _is_write(self, given: Values) -> bool:
        tool = self.operations.get(str(given.get("name")))
        return tool is None or not tool.safe

    def _operation(self, name: str) -> AgentTool:
        return look_up(name, self.operations, "use find_operations")
