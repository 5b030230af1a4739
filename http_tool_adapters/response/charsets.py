"""Turns the bytes of an answer into text, as a browser would."""

from contextlib import suppress

from http_tool_adapters.data.media import charset_of, is_charset, is_json, is_page, media_type
from http_tool_adapters.data.values import mend_surrogates


def decode_text(content: bytes, content_type: str) -> tuple[str, tuple[str, ...]]:
    """Returns the text, and a note if some bytes stood for no character."""
    media, label = media_type(content_type), charset_of(content_type, default="").lower()
    may_declare_charset = not label and (is_page(media) or media.endswith("xml"))
    if label in ("", "utf-8") and not may_declare_charset:
        with suppress(UnicodeDecodeError):  # Nearly every answer is spared a slow import.
            return content.decode().removeprefix("\ufeff"), ()
    from w3lib.encoding import html_to_unicode, resolve_encoding

    if is_charset(label) and not resolve_encoding(label):
        # Browsers lack some charsets, such as UTF-32. UTF-7 can yield lone surrogates.
        charset, text = label, mend_surrogates(content.decode(label, "replace"))
    else:
        default = "; charset=utf-8" if is_json(media) else ""
        charset, text = html_to_unicode(content_type + default, content)
    sent = content.count("\ufffd".encode()) if charset == "utf-8" else 0
    is_damaged = text.count("\ufffd") > sent
    note = f"some bytes are not valid {charset}, and were replaced by \ufffd"
    return text.removeprefix("\ufeff"), (note,) if is_damaged else ()
