"""Turns a kept answer into the text that a model reads. Nothing here does I/O.

`query/` picks rows, `render/` fits them to a budget, and `reader.py` chooses among the views.
"""

from http_tool_adapters.reading.arguments import Reading, check_reading
from http_tool_adapters.reading.query.select import select_file
from http_tool_adapters.reading.reply import reply_text

__all__ = ["Reading", "check_reading", "reply_text", "select_file"]
