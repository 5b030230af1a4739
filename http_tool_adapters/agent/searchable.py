"""Three tools that stand for any number: find, describe, call."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from http_tool_adapters.agent.agent_tool import AgentTool
from http_tool_adapters.agent.catalogue import (
    MAX_REPLY,
    join_queries,
    list_groups,
    look_up,
    say_no_match,
    search_each,
)
from http_tool_adapters.agent.describing import describe_type
from http_tool_adapters.agent.local_tool import LocalTool, parameter
from http_tool_adapters.data.placeholders import Values
from http_tool_adapters.data.values import clip
from http_tool_adapters.definition.schema.signature import Signature
from http_tool_adapters.effects import Flow, compute
from http_tool_adapters.response.result import HttpResult
from http_tool_adapters.search.finder import Finder, Match

_NAME = parameter("name", "string", "A name from find_operations.", required=True)
_QUERY = parameter(
    "query", "string", "An action in a few words, or several with commas.", required=True
)
_ARGUMENTS = parameter(
    "arguments", "object", "As describe_operation gave them.", additionalProperties=True
)


class Searchable(NamedTuple):
    """A toolkit's tools and its search, as `searchable()` offers them."""

    operations: Mapping[str, AgentTool]
    finder: Finder

    def tools(self, strict: bool) -> list[AgentTool]:
        find = "Search the API for operations that do what you need. Start here."
        describe = "Get an operation's description and the JSON Schema of its arguments."
        call = "Call an operation, and get its HTTP status and body."
        safe = all(tool.safe for tool in self.operations.values())
        return [
            LocalTool(
                "find_operations", find, Signature([_QUERY], strict), self._find, bind=_bind_query
            ),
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

    def _find(self, given: Values, _: Any) -> Flow[HttpResult]:
        return compute(lambda: self._list_matches(given["query"]), is_long=True)

    def _list_matches(self, query: str) -> HttpResult:
        if not query.strip():
            return list_groups(self.finder.entries, MAX_REPLY)
        found, notes = search_each(self.finder, query)
        rows = [_summarise(each.match) for each in found if each.match]
        misses = [say_no_match(each.query) for each in found if not each.match]
        return HttpResult(200, rows, note=". ".join([*misses, *notes]) or None)

    def _describe(self, given: Values, _: Any) -> HttpResult:
        name = given["name"]
        if name not in self.operations:
            return HttpResult(200, describe_type(name, self.finder))
        tool = self.operations[name]
        return HttpResult(
            200, {"name": tool.name, "description": tool.description, "parameters": tool.schema}
        )

    def _call(self, given: Values, context: Any) -> Flow[HttpResult]:
        tool = look_up(given["name"], self.operations, "use find_operations")
        return tool._run(given.get("arguments"), context)

    def _is_write(self, given: Values) -> bool:
        tool = self.operations.get(str(given.get("name")))
        return tool is None or not tool.safe


def _bind_query(signature: Signature, given: Values) -> Values:
    return signature.bind(join_queries(given))


def _summarise(match: Match) -> dict[str, Any]:
    entry = match.entry
    more = {"required": entry.schema.get("required"), "usage": match.usage}
    row = {"name": entry.name, "description": clip(entry.description, 200)}
    return row | {key: value for key, value in more.items() if value}
