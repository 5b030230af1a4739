"""The kernel's half of a form. It holds no field's value: each request brings them all."""

import base64
import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple
from urllib.parse import quote_plus

import httpx

from http_tool_adapters.agent.agent_tool import AgentTool
from http_tool_adapters.definition.graphql.operation import SELECTION
from http_tool_adapters.definition.guide import Guide
from http_tool_adapters.definition.options import did_you_mean
from http_tool_adapters.errors import HttpToolError
from http_tool_adapters.notebook import markup
from http_tool_adapters.notebook.form_fields import Entry, describe_fields, read_entries
from http_tool_adapters.notebook.tool_card import (
    arguments_of,
    definition_of,
    render_heading,
    write_message,
)


class Form(NamedTuple):
    """A tool, and the context that it is called with."""

    tool: AgentTool
    context: Any

    def describe(self) -> dict[str, Any]:
        fields, guide = describe_fields(arguments_of(self.tool)), self._find_guide()
        for field in fields if guide else ():
            field["isCode"] = field["name"] == SELECTION
        return {
            "name": self.tool.name,
            "heading": markup.plain(render_heading(self.tool)),
            "safe": self.tool.safe,
            "fields": fields,
            "firstType": guide and _find_first_type(guide),
        }

    def describe_type(self, name: str) -> dict[str, str]:
        """Render a GraphQL type as SDL, with the other types in it as links."""
        guide = self._find_guide()
        known = set(guide.type_names() if guide else ())
        if not (text := guide and guide.describe_type(name)):
            return {"error": f"No type {name}{did_you_mean(name, sorted(known))}"}
        pieces = (
            markup.path(p) if p in known and p != name else p for p in re.split(r"(\w+)", text)
        )
        return {"html": markup.plain(markup.block(*pieces))}

    def preview(self, entries: Entry, files: Sequence[bytes]) -> dict[str, str]:
        """Write out the request or, where the tool is not an endpoint, the arguments."""
        try:
            arguments = self.read_arguments(entries, files)
            if preview := getattr(self.tool, "preview", None):
                return {"text": _write_request(preview(arguments), files)}
        except HttpToolError as error:
            return {"error": str(error)}
        text = json.dumps(arguments, indent=2, ensure_ascii=False)
        return {"text": write_message(self.tool.name, [], _hide_files(text.encode(), files))}

    def read_arguments(self, entries: Entry, files: Sequence[bytes]) -> dict[str, Any]:
        return read_entries(arguments_of(self.tool), entries, files)

    def _find_guide(self) -> Guide | None:
        """Return the guide to the schema, if the tool takes a GraphQL selection."""
        operation = (definition := definition_of(self.tool)) and definition.graphql
        return operation.guide if operation and operation.takes_selection else None


def _find_first_type(guide: Guide) -> str:
    known = set(guide.type_names())
    return next((word for word in re.findall(r"\w+", guide.result_type()) if word in known), "")


def _write_request(request: httpx.Request, files: Sequence[bytes]) -> str:
    headers = [f"{name.decode()}: {value.decode()}" for name, value in request.headers.raw]
    start = _hide_files(f"{request.method} {request.url}".encode(), files)
    return write_message(start, headers, _hide_files(request.content, files))


def _hide_files(body: bytes, files: Sequence[bytes]) -> str:
    """Put a placeholder for each file, be it the whole body, a part of it, or in Base64."""
    for file in sorted(filter(None, files), key=len, reverse=True):
        mark = f"(the file, {markup.byte_size(len(file))}%s)".encode()
        if body == file:
            return (mark % b"").decode()
        body = body.replace(b"\r\n\r\n%s\r\n--" % file, b"\r\n\r\n%s\r\n--" % (mark % b""))
        for encoded in (base64.b64encode(file), base64.urlsafe_b64encode(file)):
            spelled = encoded if encoded in body else quote_plus(encoded).encode()
            body = body.replace(spelled, mark % b", in Base64")
    return body.decode(errors="replace")
