"""Turns a kept answer into the text that a model reads. Nothing here does I/O."""

from http_tool_adapters.reading.arguments import Reading, check
from http_tool_adapters.reading.query.selecting import selected
from http_tool_adapters.reading.reply import reply_text

__all__ = ["Reading", "check", "reply_text", "selected"]
