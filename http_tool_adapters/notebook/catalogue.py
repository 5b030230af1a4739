"""The kernel's half of a toolkit's list: search, filters and pages."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from http_tool_adapters.agent.agent_tool import AgentTool
from http_tool_adapters.notebook.tool_card import method_of
from http_tool_adapters.notebook.toolkit_card import summary

Search = Callable[[str, int], Sequence[AgentTool]]

_PAGE = 50
_MAX_TAGS = 500


class Catalogue(NamedTuple):
    """Tools, and their toolkit's search."""

    tools: Sequence[AgentTool]
    search: Search

    def describe(self) -> dict[str, Any]:
        tags = Counter(tag for tool in self.tools for tag in tool.tags)
        return {
            "size": len(self.tools),
            "tags": sorted((tag for tag, _ in tags.most_common(_MAX_TAGS)), key=str.casefold),
            "methods": sorted(set(map(method_of, self.tools)) - {""}),
            "first": self.find("", "", "", 0),
        }

    def find(self, query: str, tag: str, method: str, start: int) -> dict[str, Any]:
        found = [
            tool
            for tool in self._matching(query.strip())
            if (not tag or tag in tool.tags) and method in ("", method_of(tool))
        ]
        rows = [
            {"name": t.name, "method": method_of(t), "safe": t.safe, "about": summary(t, 120)}
            for t in found[start : start + _PAGE]
        ]
        return {"total": len(found), "rows": rows}

    def _matching(self, query: str) -> Sequence[AgentTool]:
        """The ranked matches, then names that hold the text, which may be half a word."""
        if not query:
            return self.tools
        named = [tool for tool in self.tools if query.casefold() in tool.name.casefold()]
        ranked = self.search(query, len(self.tools))
        return list({tool.name: tool for tool in [*ranked, *named]}.values())
