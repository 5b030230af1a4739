"""`serve`: MCP on stdio."""

import asyncio
import signal
import sys
from argparse import Namespace
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from http_tool_adapters import HttpToolkit
from http_tool_adapters.cli.messages import say

if TYPE_CHECKING:
    from mcp.server import Server

_ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def serve_tools(kit: HttpToolkit, options: Namespace) -> int:
    server = kit.for_agent(code=options.code, media=True, safe_calls=True).to_mcp()
    if sys.stdin.isatty():
        say("waiting for an MCP client on stdin; put this command in the client's configuration")
    handlers = {number: signal.signal(number, _end_now) for number in _ENDING_SIGNALS}
    try:
        asyncio.run(_serve(server))
    except* BrokenPipeError:
        pass  # the client has gone
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
    return 0


def _end_now(number: int, _: object) -> None:
    """Ends scripts' workers, and then the process, by the signal itself.

    An ordinary exit would wait for a line: the SDK reads stdin in a thread that nothing cancels.
    """
    if scripts := sys.modules.get("http_tool_adapters.agent.scripts.workers"):
        with suppress(AttributeError):  # it is being imported
            scripts.workers.kill_all()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


async def _serve(server: "Server[Any]") -> None:
    from mcp.server.stdio import stdio_server  # an extra, which `to_mcp` has found

    async with stdio_server() as (read, write):
        await server.run(read, write, server.create_initialization_options())
