"""The descriptions in a source, which are Markdown or HTML, as plain text."""

import html
import re
from functools import lru_cache
from operator import itemgetter
from typing import Any

from http_tool_adapters.data.values import clip, mend_surrogates

_TAG = re.compile(r"</?(?:p|br|a|b|i|em|strong|code|ul|ol|li|span|div|pre|h\d)\b[^<>]*>")
_LINK = re.compile(r"\[([^\[\]]*)]\([^()\s]*\)")
_MAX_PROSE = 2000
_MAX_DESCRIPTION = 1024  # the most that some providers take


def prose(text: Any) -> str:
    """Gives a description without the markup that would only cost tokens."""
    if not isinstance(text, str):
        return ""
    return _strip_markup(text[:_MAX_PROSE])


@lru_cache(maxsize=1024)  # specs repeat themselves
def _strip_markup(text: str) -> str:
    text = _LINK.sub(itemgetter(1), _TAG.sub("", mend_surrogates(text)))
    return " ".join(html.unescape(text).split())


def describe_operation(text: str, address: str) -> str:
    """Writes a tool's description, with its method and path on the last line."""
    address = clip(address, _MAX_DESCRIPTION // 4)
    description = f"{clip(text, _MAX_DESCRIPTION - len(address) - 1)}\n{address}".lstrip()
    return mend_surrogates(description)
