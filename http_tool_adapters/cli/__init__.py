"""The `http-tools` command. It uses only the package's public names, and its errors."""

from http_tool_adapters.cli.running import main

__all__ = ["main"]
