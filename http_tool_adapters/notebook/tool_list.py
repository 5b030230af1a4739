"""Lists tools: as a card, and for the widget that searches and filters them."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from http_tool_adapters.agent.agent_tool import AgentTool
from http_tool_adapters.data.names import words
from http_tool_adapters.data.values import clip
from http_tool_adapters.notebook import markup
from http_tool_adapters.notebook.tool_card import method_of
from http_tool_adapters.search.entry import PLACEHOLDER, split_path

T = TypeVar("T", bound=AgentTool)
Search = Callable[[str, int], Sequence[AgentTool]]

_ROOM_FOR_TOOLS, _ROOM_FOR_SKIPPED = 245_000, 25_000
_ROWS_IN_VIEW = 12
# Above this many tools, descriptions are shorter, so that a thousand can be listed.
_MANY = 500
_PAGE = 50
_MAX_TAGS = 500


class Matches(list[T]):
    """A list of tools that a notebook shows as a table."""

    def _repr_html_(self) -> str:
        return render_toolkit(self, {})


def render_toolkit(
    tools: Sequence[AgentTool], skipped: Mapping[str, str], room: int = _ROOM_FOR_TOOLS
) -> str:
    width = 70 if len(tools) > _MANY else 120
    rows = list(markup.take_within((_row(tool, width) for tool in tools), room))
    hints = [f"the first {len(rows):,} are listed"] if len(tools) > len(rows) else []
    if len(tools) > _ROWS_IN_VIEW and not isinstance(tools, Matches):
        hints.append("find one with .search(query), or try them with .explore()")
    return markup.card(
        markup.heading(
            markup.title(markup.count(len(tools), "tool")), markup.aside("; ".join(hints))
        ),
        markup.table(("Name", "Method", "Description"), rows, ("31%", "8.6em")) if rows else "",
        _render_skipped(skipped) if skipped else "",
    )


def _summarize(tool: AgentTool, width: int) -> str:
    return clip(tool.description.partition("\n")[0], width)


def _row(tool: AgentTool, width: int) -> markup.Html:
    method = method_of(tool)
    mark = method if tool.safe else markup.strong(f"{method}\xa0write".lstrip())
    return markup.row((tool.name, mark, _summarize(tool, width)))


def _render_skipped(skipped: Mapping[str, str]) -> markup.Html:
    pending = (markup.row((clip(name, 200), clip(why, 500))) for name, why in skipped.items())
    rows = list(markup.take_within(pending, _ROOM_FOR_SKIPPED))
    return markup.fold(
        f"{len(skipped):,} skipped",
        markup.table(("Name", "Reason"), rows, ("36%",)),
        markup.aside("Cut here; .skipped has the rest.") if len(rows) < len(skipped) else "",
    )


class ToolList(NamedTuple):
    """Tools, and their toolkit's search."""

    tools: Sequence[AgentTool]
    search: Search

    def describe(self) -> dict[str, Any]:
        tags = Counter(tag for tool in self.tools for tag in tool.tags)
        return {
            "size": len(self.tools),
            "tags": sorted((tag for tag, _ in tags.most_common(_MAX_TAGS)), key=str.casefold),
            "methods": sorted(set(map(method_of, self.tools)) - {""}),
            "example": " ".join(words(self.tools[0].name)[:4]) if self.tools else "",
            "first": self.find("", "", "", 0),
        }

    def find(self, query: str, tag: str, method: str, start: int) -> dict[str, Any]:
        found = [
            tool
            for tool in self._match(query.strip())
            if (not tag or tag in tool.tags) and method in ("", method_of(tool))
        ]
        rows = list(map(_describe_row, found[start : start + _PAGE]))
        return {"total": len(found), "start": start, "rows": rows}

    def _match(self, query: str) -> Sequence[AgentTool]:
        """Return the ranked matches, then the tools whose name or path holds every word."""
        if not query:
            return self.tools
        parts = query.casefold().split()
        texts = ((tool, f"{tool.name} {_path_of(tool)}".casefold()) for tool in self.tools)
        named = [tool for tool, text in texts if all(part in text for part in parts)]
        ranked = self.search(query, len(self.tools))
        return list({tool.name: tool for tool in [*ranked, *named]}.values())


def _describe_row(tool: AgentTool) -> dict[str, Any]:
    method, path, about = method_of(tool), _path_of(tool), _summarize(tool, 120)
    if about in (f"{method} {path}", f"{method} {getattr(tool, 'url', '')}"):
        about = ""  # a default description, which would only repeat the row
    return {"name": tool.name, "method": method, "path": path, "safe": tool.safe, "about": about}


def _path_of(tool: AgentTool) -> str:
    """Return an endpoint's path as API docs write it, such as `/books/{id}`."""
    url = getattr(tool, "url", "")
    return url and clip(PLACEHOLDER.sub(r"{\1}", "/" + "/".join(split_path(url))), 200)
