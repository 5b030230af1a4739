"""How a toolkit and the results of a search look in a notebook."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from http_tool_adapters.agent.agent_tool import AgentTool
from http_tool_adapters.data.values import clip
from http_tool_adapters.notebook import markup
from http_tool_adapters.notebook.tool_card import method_of

T = TypeVar("T", bound=AgentTool)

_ROOM_FOR_TOOLS, _ROOM_FOR_SKIPPED = 245_000, 25_000
_ROWS_IN_VIEW = 12
# Above this many tools, descriptions are shorter, so that a thousand can be listed.
_MANY = 500


class Matches(list[T]):
    """A list of tools that a notebook shows as a table."""

    def _repr_html_(self) -> str:
        return toolkit_html(self, {})


def toolkit_html(
    tools: Sequence[AgentTool], skipped: Mapping[str, str], room: int = _ROOM_FOR_TOOLS
) -> str:
    width = 70 if len(tools) > _MANY else 120
    rows = list(markup.within((_row(tool, width) for tool in tools), room))
    hints = [f"the first {len(rows):,} are listed"] if len(tools) > len(rows) else []
    if len(tools) > _ROWS_IN_VIEW and not isinstance(tools, Matches):
        hints.append("find one with .search(query), or try them with .explore()")
    return markup.card(
        markup.heading(
            markup.title(markup.counted(len(tools), "tool")), markup.aside("; ".join(hints))
        ),
        markup.table(("Name", "Method", "Description"), rows) if rows else "",
        _skipped_fold(skipped) if skipped else "",
    )


def summary(tool: AgentTool, width: int) -> str:
    return clip(tool.description.partition("\n")[0], width)


def _row(tool: AgentTool, width: int) -> markup.Html:
    method = method_of(tool)
    mark = method if tool.safe else markup.strong(f"{method}\xa0write".lstrip())
    return markup.row((tool.name, mark, summary(tool, width)))


def _skipped_fold(skipped: Mapping[str, str]) -> markup.Html:
    pending = (markup.row((clip(name, 200), clip(why, 500))) for name, why in skipped.items())
    rows = list(markup.within(pending, _ROOM_FOR_SKIPPED))
    return markup.fold(
        f"{len(skipped):,} skipped",
        markup.table(("Name", "Reason"), rows),
        markup.aside("Cut here; .skipped has the rest.") if len(rows) < len(skipped) else "",
    )
