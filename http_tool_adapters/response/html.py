"""HTML answers as Markdown."""

import re

from http_tool_adapters.definition.media import media_type
from http_tool_adapters.response.answer import Answer

# One inline image can be larger than the whole budget.
_INLINE_DATA = re.compile(r"(?<=\]\(data:)[^\s)]{80,}")


def is_html(answer: Answer) -> bool:
    media = media_type(answer.headers.get("content-type", ""))
    return not answer.is_json and media in ("text/html", "application/xhtml+xml")


def to_markdown(html: str) -> str | None:
    """None if the page cannot be converted."""
    from bs4 import ParserRejectedMarkup
    from markdownify import markdownify

    try:
        # The wrapper keeps Beautiful Soup from warning about text that looks like a URL or XML.
        # lxml, because Python's own parser nests list items and cells that have no end tag.
        markdown = markdownify(
            f"<html>{html}", bs4_options="lxml", heading_style="ATX", escape_underscores=False
        )
    except (RecursionError, ParserRejectedMarkup):
        return None
    return _INLINE_DATA.sub("…", markdown).strip()
