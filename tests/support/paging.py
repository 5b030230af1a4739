"""Reads pages as a model does, and gives the whole kept body beside the note."""

import json
from typing import Any, NamedTuple

from http_tool_adapters import HttpToolkit


class Reply(NamedTuple):
    body: Any
    note: str
    total: int | None
    handle: str


class Model:
    def __init__(self, *tools, **options):
        self.kit = HttpToolkit(tools).for_agent(searchable=True, **options)

    def call(self, arguments=None, name="t", **reading):
        return self._use("call_operation", name=name, arguments=arguments, **reading)

    def read_on(self, reply, pages, **reading):
        return self._use("read_answer", answer=reply.handle, pages=pages, **reading)

    def _use(self, tool, **arguments):
        shown = json.loads(self.kit[tool].call(arguments).for_model())
        body = self.kit.answer(shown["answer"]).body
        return Reply(body, shown.get("note", ""), shown.get("total"), shown["answer"])
