"""`serve`: MCP on stdio."""

import asyncio
import signal
import sys
from argparse import Namespace
from typing import TYPE_CHECKING, Any

from http_tool_adapters import HttpToolkit
from http_tool_adapters.cli.messages import say

if TYPE_CHECKING:
    from mcp.server import Server


def serve_tools(kit: HttpToolkit, options: Namespace) -> int:
    server = kit.for_agent(code=options.code, media=True, safe_calls=True).to_mcp()
    if sys.stdin.isatty():
        say("waiting for an MCP client on stdin; put this command in the client's configuration")
    # The SDK reads stdin in a thread that cannot be cancelled, so Ctrl-C would wait for a line.
    handler = signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        asyncio.run(_serve(server))
    except* BrokenPipeError:
        pass  # the client has gone
    finally:
        signal.signal(signal.SIGINT, handler)
    return 0


async def _serve(server: "Server[Any]") -> None:
    from mcp.server.stdio import stdio_server  # an extra, which `to_mcp` has found

    async with stdio_server() as (read, write):
        await server.run(read, write, server.create_initialization_options())
