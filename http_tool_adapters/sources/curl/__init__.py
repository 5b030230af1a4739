"""A curl command as tool options. Nothing is executed, and no flag is dropped in silence."""

from http_tool_adapters.sources.curl.command import from_curl

__all__ = ["from_curl"]
