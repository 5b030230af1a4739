"""Beautiful Soup and markdownify, made to stop when they are told to."""

import re
from collections.abc import Callable
from typing import Any

from bs4 import BeautifulSoup
from markdownify import MarkdownConverter

# One inline image can be larger than the whole budget.
_INLINE_DATA = re.compile(r"(?<=\]\(data:)[^\s)]{80,}")
_COUNT = re.compile(r"[0-9]{1,9}")
_BLANK_START = re.compile(r"\A[ \n]*\n")


class _Soup(BeautifulSoup):
    """A page that calls `check` while it is parsed."""

    def __init__(self, html: str, check: Callable[[], object]) -> None:
        self._check = check
        # The wrapper keeps Beautiful Soup from warning about text that looks like a URL or XML.
        # lxml, because Python's own parser nests list items and cells that have no end tag.
        super().__init__(f"<html>{html}", "lxml")

    def endData(self, *args: Any, **kwargs: Any) -> None:  # noqa: N802
        self._check()  # this runs at every tag and comment
        super().endData(*args, **kwargs)

    def handle_data(self, data: str) -> None:
        self._check()
        super().handle_data(data)


class _Converter(MarkdownConverter):
    """A converter that calls `check` before and after each element."""

    def __init__(self, check: Callable[[], object]) -> None:
        super().__init__(heading_style="ATX", escape_underscores=False, strip_pre=None)
        self._check = check

    def process_tag(self, node: Any, parent_tags: Any = None) -> Any:
        self._check()
        for name in ("start", "colspan"):  # markdownify would hand "²" to int()
            if not _COUNT.fullmatch(node.get(name, "1")):
                del node[name]
        text = super().process_tag(node, parent_tags)  # type: ignore[misc]
        self._check()
        return text

    def convert_pre(self, el: Any, text: str, parent_tags: Any) -> Any:
        # The library's own stripping takes quadratic time, and cannot be interrupted.
        stripped = _BLANK_START.sub("", text).rstrip(" \n")
        return super().convert_pre(el, stripped, parent_tags)  # type: ignore[misc]


def convert(html: str, check: Callable[[], object]) -> str | None:
    """Gives the page as Markdown, or None if that fails or `check`, called often, raises."""
    try:
        markdown = _Converter(check).convert_soup(_Soup(html, check))
    except Exception:  # odd markup makes those libraries raise errors of every kind
        return None
    return _INLINE_DATA.sub("…", markdown).strip()
