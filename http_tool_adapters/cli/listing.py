"""`list`: a table in a terminal, and lines of tab-separated fields in a pipe."""

import re
import sys
from argparse import Namespace

from http_tool_adapters import HttpTool, HttpToolkit
from http_tool_adapters.cli.messages import say
from http_tool_adapters.cli.terminal import (
    BOLD,
    DIM,
    is_terminal,
    one_line,
    shortened,
    styled,
    width,
)

_MATCHES = 10
_MIN_SUMMARY = 10


def list_tools(kit: HttpToolkit, options: Namespace) -> int:
    tools = kit.search(" ".join(options.query), _MATCHES) if options.query else list(kit)
    if not tools:
        say(f"no tool matches; try other words, or leave them out to list all {len(kit)}")
    elif is_terminal(sys.stdout):
        _print_table(tools)
    else:
        for tool in tools:
            print(tool.name, tool.method, one_line(tool.url), _summary(tool), sep="\t")
    return 0


def _print_table(tools: list[HttpTool]) -> None:
    """A name is never cut, since it is what one types next."""
    names = min(max(len(tool.name) for tool in tools), width() * 2 // 5)
    methods = max(len(tool.method) for tool in tools)
    for tool in tools:
        name, method = tool.name.ljust(names), tool.method.ljust(methods)
        room = max(width() - len(name) - len(method) - 4, _MIN_SUMMARY)
        print(styled(name, BOLD), styled(method, DIM), shortened(_summary(tool), room), sep="  ")


def _summary(tool: HttpTool) -> str:
    return one_line(re.split(r"\n|(?<=[a-z]{2}\.) (?=[A-Z])", tool.description.strip())[0])
