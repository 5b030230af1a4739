"""The `http-tools` command."""

from http_tool_adapters.cli.running import main

__all__ = ["main"]
