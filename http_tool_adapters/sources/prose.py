"""The descriptions in a source, which are Markdown or HTML, as plain text."""

import html
import re
from functools import lru_cache
from operator import itemgetter
from typing import Any

_TAG = re.compile(r"</?(?:p|br|a|b|i|em|strong|code|ul|ol|li|span|div|pre|h\d)\b[^<>]*>")
_LINK = re.compile(r"\[([^\[\]]*)]\([^()\s]*\)")
_MAX_PROSE = 2000


def prose(text: Any) -> str:
    """A description without the markup that would only cost tokens."""
    if not isinstance(text, str):
        return ""
    return _plain_prose(text[:_MAX_PROSE])


@lru_cache(maxsize=1024)  # specs repeat themselves
def _plain_prose(text: str) -> str:
    text = _LINK.sub(itemgetter(1), _TAG.sub("", text.encode(errors="replace").decode()))
    return " ".join(html.unescape(text).split())
