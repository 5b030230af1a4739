"""Our search, for LangChain's ToolSearchMiddleware."""

from collections.abc import Callable, Mapping, Sequence

from langchain.agents.middleware.tool_search import SearchHit
from langchain_core.tools import BaseTool


class LangChainRetriever:
    """Ranks the tools that the middleware offers, and gives no others."""

    def __init__(self, search: Callable[[str, Mapping[str, str]], list[str]]) -> None:
        self._search = search

    def retrieve(
        self, query: str, tools: Sequence[BaseTool], runtime: object = None
    ) -> list[SearchHit]:
        offered = {tool.name: tool for tool in tools}
        found = self._search(query, {tool.name: tool.description for tool in tools})
        return [SearchHit(offered[name]) for name in found]
