"""Turns a kept answer into the text that a model reads. Nothing here does I/O."""

from http_tool_adapters.agent.reading.arguments import Reading, check
from http_tool_adapters.agent.reading.bulk import main_list
from http_tool_adapters.agent.reading.reply import reply_text
from http_tool_adapters.agent.reading.selecting import selected

__all__ = ["Reading", "check", "main_list", "reply_text", "selected"]
