"""Three tools that stand for any number: find, describe, call."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

from http_tool_adapters.definition.options import did_you_mean
from http_tool_adapters.definition.parameters import Parameter
from http_tool_adapters.definition.signature import Signature
from http_tool_adapters.definition.values import clip
from http_tool_adapters.errors import ArgumentError
from http_tool_adapters.response.result import HttpResult
from http_tool_adapters.tool import AgentTool, Arguments

_MATCHES = 8
_NAME = Parameter(
    "name", "name", {"type": "string", "description": "A name from find_operations."}, True
)
_QUERY = Parameter(
    "query", "query", {"type": "string", "description": "What to do, in a few words."}, True
)
_ARGUMENTS = Parameter(
    "arguments",
    "arguments",
    {
        "type": "object",
        "description": "As describe_operation gave them.",
        "additionalProperties": True,
    },
)


class _CatalogueTool(AgentTool):
    _name: ClassVar[str]
    _description: ClassVar[str]
    _parameters: ClassVar[list[Parameter]]

    def __init__(
        self,
        tools: Mapping[str, AgentTool],
        search: Callable[[str, int], Sequence[AgentTool]],
        strict: bool,
    ) -> None:
        self._tools, self._search, self._strict = tools, search, strict
        self._signature = Signature(self._parameters, strict)

    @property
    def name(self) -> str:
        return self._name

    @property
    def description(self) -> str:
        return self._description

    @property
    def schema(self) -> dict[str, Any]:
        return self._signature.schema()

    async def acall(self, arguments: Arguments = None, context: Any = None) -> HttpResult:
        return self.call(arguments, context)

    def _tool(self, name: str) -> AgentTool:
        if name not in self._tools:
            hint = did_you_mean(name, self._tools) or "; use find_operations"
            raise ArgumentError(f"name: there is no operation {clip(name, 80)!r}{hint}")
        return self._tools[name]

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._tools, self._search, self._strict)

    def __repr__(self) -> str:
        return f"<{self.name} over {len(self._tools)} tools>"


class _Find(_CatalogueTool):
    _name = "find_operations"
    _description = "Search the API for operations that do what you need. Start here."
    _parameters: ClassVar = [_QUERY]

    def call(self, arguments: Arguments = None, context: Any = None) -> HttpResult:
        matches = self._search(self._signature.bind(arguments)["query"], _MATCHES)
        found = [
            {"name": tool.name, "description": clip(tool.description, 200)} for tool in matches
        ]
        return HttpResult(200, found, note=None if found else "nothing matches; try other words")


class _Describe(_CatalogueTool):
    _name = "describe_operation"
    _description = "Get an operation's description and the JSON Schema of its arguments."
    _parameters: ClassVar = [_NAME]

    def call(self, arguments: Arguments = None, context: Any = None) -> HttpResult:
        tool = self._tool(self._signature.bind(arguments)["name"])
        return HttpResult(
            200, {"name": tool.name, "description": tool.description, "parameters": tool.schema}
        )


class _Call(_CatalogueTool):
    _name = "call_operation"
    _description = "Call an operation, and get its HTTP status and body."
    _parameters: ClassVar = [_NAME, _ARGUMENTS]

    def call(self, arguments: Arguments = None, context: Any = None) -> HttpResult:
        given = self._signature.bind(arguments)
        return self._tool(given["name"]).call(given.get("arguments"), context)

    async def acall(self, arguments: Arguments = None, context: Any = None) -> HttpResult:
        given = self._signature.bind(arguments)
        return await self._tool(given["name"]).acall(given.get("arguments"), context)


def catalogue_tools(
    tools: Mapping[str, AgentTool], search: Callable[[str, int], Sequence[AgentTool]], strict: bool
) -> list[AgentTool]:
    return [
        _Find(tools, search, strict),
        _Describe(tools, search, strict),
        _Call(tools, search, strict),
    ]
