"""Our search, as the tool_retriever of a LlamaIndex agent."""

import asyncio
from collections.abc import Callable, Sequence
from typing import Any

from llama_index.core.objects import ObjectRetriever
from llama_index.core.schema import QueryType
from llama_index.core.tools import FunctionTool

from http_tool_adapters.agent.agent_tool import AgentTool


class LlamaIndexRetriever(ObjectRetriever[FunctionTool]):
    """Gives the tools that match a query, bound to one user's context."""

    # Agents insist on the base class, but it has no use here for its nodes.
    def __init__(self, search: Callable[[str], Sequence[AgentTool]], context: Any) -> None:
        self._search, self._context = search, context

    def retrieve(self, str_or_query_bundle: QueryType) -> list[FunctionTool]:
        found = self._search(str(str_or_query_bundle))
        return [tool.to_llamaindex(self._context) for tool in found]

    async def aretrieve(self, str_or_query_bundle: QueryType) -> list[FunctionTool]:
        # Building the index, and embedding, would hold up the event loop.
        return await asyncio.to_thread(self.retrieve, str_or_query_bundle)
