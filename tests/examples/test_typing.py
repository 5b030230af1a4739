"""Users' code type-checks, its mistakes do not, and help() lists the options."""

import pydoc
import re

from mypy import api

from http_tool_adapters import HttpTool, HttpToolOptions

SAMPLE = """
from pathlib import Path
from http_tool_adapters import AgentTool, Bearer, HttpTool, HttpToolkit, HttpToolOptions

options: HttpToolOptions = {"name": "a", "url": "u", "auth": Bearer("t"), "timeout": 1}
tool = HttpTool(**options).replace(paginate={"items": "data"}, tls={"certs": [Path("c")]})
HttpTool(name="a", url="u", auth={"type": "api_key", "name": "k", "value": "v", "in": "query"})
HttpTool.from_curl("curl u", retries=2)
tools: list[AgentTool] = [tool, *HttpToolkit([tool]).searchable()]
status: int = tools[0].call({"id": 1}).status
HttpTool(url="u")  # wrong
HttpTool(name="a", url="u", timeuot=1)  # wrong
HttpTool(name="a", url="u", paginate={"item": "data"})  # wrong
HttpTool(name="a", url="u", tls={"verify": False})  # wrong
HttpTool(name="a", url="u", auth={"type": "bearer", "tokn": "t"})  # wrong
tool.replace(paginate={"max_pages": "2"})  # wrong
"""


def test_mypy_rejects_exactly_the_wrong_lines(tmp_path):
    (tmp_path / "sample.py").write_text(SAMPLE)
    report, *_ = api.run([str(tmp_path / "sample.py")])
    rejected = {int(number) for number in re.findall(r"sample\.py:(\d+): error", report)}
    lines = enumerate(SAMPLE.split("\n"), 1)
    assert rejected == {number for number, line in lines if line.endswith("# wrong")}, report


def test_help_lists_every_option():
    text = pydoc.render_doc(HttpTool, renderer=pydoc.plaintext)
    assert [name for name in HttpToolOptions.__annotations__ if f"{name}:" not in text] == []
