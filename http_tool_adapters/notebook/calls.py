"""Makes a form's call, and reads further pages of its answer with the agent's pager."""

from typing import Any, NamedTuple

from http_tool_adapters.agent.agent_tool import AgentTool
from http_tool_adapters.agent.pages import (
    MAX_PAGES,
    append_pages,
    can_read_on,
    describe_gaps,
    rows_path,
    with_pages,
)
from http_tool_adapters.definition.paging import AUTOMATIC, limit_pages
from http_tool_adapters.effects import drive
from http_tool_adapters.executor.endpoint import Endpoint
from http_tool_adapters.notebook import markup
from http_tool_adapters.notebook.content import Content, read_content
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.result import as_result

_REST = {"none": "", "some": "More pages exist."}


class Pages(NamedTuple):
    """The pages that a safe call has read so far, and all that is needed to go on."""

    endpoint: Endpoint
    arguments: dict[str, Any]
    context: Any
    answer: Answer

    def describe(self) -> dict[str, Any] | None:
        """Say how much was read, unless one page was the whole answer."""
        answer = self.answer
        if answer.pages == 1 and answer.extent.is_whole:
            return None
        rest = _REST.get(answer.extent.rest, "More pages may exist.")
        read = f"Read {markup.count(answer.pages, 'page')}{'' if rest else ', to the end'}."
        if rest and not can_read_on(answer) and answer.extent.next_argument:
            rest += f" To go on, send {answer.extent.next_argument}."
        gaps = (f"{gap[0].upper()}{gap[1:]}." for gap in describe_gaps(answer))
        return {"text": " ".join([read, rest, *gaps]), "canReadOn": can_read_on(answer)}

    def read_on(self, to_the_end: bool) -> tuple[Content, "Pages"]:
        answer, definition = self.answer, self.endpoint.definition
        wanted = MAX_PAGES if to_the_end else answer.pages + 1
        # A path applies to all pages together, and a tool's own paging may have cut its last page.
        if definition.paging or answer.picked_by or rows_path(answer) is None:
            _, answer = drive(with_pages(self.endpoint, wanted).run(self.arguments, self.context))
        else:
            further = with_pages(self.endpoint, wanted - answer.pages, answer.extent)
            _, more = drive(further.run(self.arguments, self.context))
            answer = append_pages(answer, more, further.definition.paging or AUTOMATIC)
        paginate = limit_pages(definition.options.get("paginate"), answer.pages)
        pages = self._replace(answer=answer)
        return pages.read_content()._replace(paginate=paginate), pages

    def read_content(self) -> Content:
        return read_content(as_result(self.answer, self.endpoint.definition.shaping, safe=True))


def call(tool: AgentTool, arguments: dict[str, Any], context: Any) -> tuple[Content, Pages | None]:
    """Send what `tool.call` would. For a safe endpoint, also learn whether more pages exist."""
    endpoint: Endpoint | None = getattr(tool, "_endpoint", None)
    if endpoint is None or not tool.safe:
        return read_content(tool.call(arguments, context)), None
    first = endpoint if endpoint.definition.paging else with_pages(endpoint, 1)
    pages = Pages(endpoint, arguments, context, drive(first.run(arguments, context))[1])
    return pages.read_content(), pages
