"""Strings that a sibling marks as base64."""

from typing import Any

from http_tool_adapters.data.conventions import is_identifier
from http_tool_adapters.response.encoded import MARKS, from_base64, is_marked

_CONTENT_NAMES = ("content", "contents", "data", "body", "payload", "value")


class Decoded(str):
    """Text that is shown in place of a base64 string: its content, or what kind of data it is."""

    source: str
    data: bytes
    binary: bool


def marked_key(holder: Any) -> str | None:
    """The one member that the mark is about. A name or a digest can be valid base64 too."""
    if not is_marked(holder):
        return None
    for name in _CONTENT_NAMES:
        if name in holder:
            return name if isinstance(holder[name], str) else None
    texts: list[str] = [
        key
        for key, value in holder.items()
        if isinstance(value, str) and key not in MARKS and not is_identifier(key)
    ]
    return max(texts, key=lambda key: len(holder[key]), default=None)


def decode(source: str) -> str:
    """A Decoded, or the string itself if it is not base64 after all."""
    if isinstance(source, Decoded) or (data := from_base64(source)) is None:
        return source
    text = _text(data)
    decoded = Decoded(f"<binary, {len(data)} bytes>" if text is None else text)
    decoded.source, decoded.data, decoded.binary = source, data, text is None
    return decoded


def _text(data: bytes) -> str | None:
    try:
        return None if b"\0" in data else data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return None


def with_decoded(holder: Any) -> Any:
    key = marked_key(holder)
    return holder if key is None else holder | {key: decode(holder[key])}
