"""An MCP client, as a function that a scripted solution can call."""

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from benchmarks.tasks.conversation import Send
from benchmarks.tasks.gitea import Gitea


@contextmanager
def through_mcp(unopened: Any) -> Iterator[Send]:
    """Takes the SDK's client, or FastMCP's."""
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(unopened) as client,
    ):

        def send(name: str, arguments: dict[str, Any]) -> str:
            result = portal.call(client.call_tool, name, arguments)
            return "".join(block.text for block in result.content if block.type == "text")

        yield send


def through_serve(gitea: Gitea) -> AbstractContextManager[Send]:
    """`http-tools serve`, over stdio."""
    arguments = ["-m", "http_tool_adapters", "serve", gitea.spec_url, "--code", "write"]
    arguments += ["--base-url", gitea.api_url, "--bearer", "${env:GITEA_TOKEN}"]
    env = os.environ | {"GITEA_TOKEN": gitea.token}
    return through_mcp(
        Client(StdioServerParameters(command=sys.executable, args=arguments, env=env))
    )
