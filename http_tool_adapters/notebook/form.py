"""The kernel's half of a form. It holds no field's value: each request brings them all."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

import httpx

from http_tool_adapters.agent.agent_tool import AgentTool
from http_tool_adapters.errors import HttpToolError
from http_tool_adapters.notebook import markup
from http_tool_adapters.notebook.form_fields import Entry, describe_fields, read_entries
from http_tool_adapters.notebook.tool_card import arguments_of, render_heading, write_message
from http_tool_adapters.response.result import HttpResult

_FILE_STAND_IN = b"(the file's content)"


class Form(NamedTuple):
    """A tool, and the context that it is called with."""

    tool: AgentTool
    context: Any

    def describe(self) -> dict[str, Any]:
        return {
            "name": self.tool.name,
            "heading": markup.plain(render_heading(self.tool)),
            "safe": self.tool.safe,
            "fields": describe_fields(arguments_of(self.tool)),
        }

    def preview(self, entries: Entry, files: int) -> dict[str, str]:
        """The request or, where the tool is not an endpoint, the arguments."""
        try:
            arguments = self._arguments(entries, [_FILE_STAND_IN] * files)
            if preview := getattr(self.tool, "preview", None):
                return {"text": _write_request(preview(arguments))}
        except HttpToolError as error:
            return {"error": str(error)}
        text = json.dumps(arguments, indent=2, ensure_ascii=False)
        return {"text": write_message(self.tool.name, [], text)}

    def send(self, entries: Entry, contents: Sequence[bytes]) -> HttpResult:
        return self.tool.call(self._arguments(entries, contents), self.context)

    def stopped_html(self) -> str:
        advice = "The write may have arrived; check before you send it again."
        return render_failure(
            "Stopped", f"The kernel was interrupted. {'' if self.tool.safe else advice}".strip()
        )

    def _arguments(self, entries: Entry, contents: Sequence[bytes]) -> dict[str, Any]:
        return read_entries(arguments_of(self.tool), entries, contents)


def render_failure(label: str, message: str) -> str:
    return markup.plain(markup.badge(label, good=False), markup.paragraph(message))


def _write_request(request: httpx.Request) -> str:
    headers = [f"{name.decode()}: {value.decode()}" for name, value in request.headers.raw]
    body = request.content.decode(errors="replace")
    return write_message(f"{request.method} {request.url}", headers, body)
