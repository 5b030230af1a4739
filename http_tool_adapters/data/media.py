"""Reading a Content-Type."""

import codecs
import re
from functools import lru_cache

JSON = "application/json"
FORM = "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data"
BINARY = "application/octet-stream"
_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.I)
_JSON = re.compile(r"[/+-]json(-[\d.]+)?$")
_TEXT = re.compile(r"^text/|json|[/+-](xml|yaml|javascript|graphql|sql|urlencoded)$")
_FORMAT = re.compile(
    r"(?!image/|application/xhtml).*[/+-](?:(?P<xml>xml)|(?P<csv>csv|comma-separated-values)"
    r"|(?P<tsv>tsv|tab-separated-values)|(?P<jsonl>ndjson|jsonl|json-?lines|stream\+json))"
)
# Python lists these among its text codecs, but they are no charsets, and some take quadratic time.
_NOT_CHARSETS = ("punycode", "idna", "unicode-escape", "raw-unicode-escape", "undefined")
# Every call asks these, and a service has few types.
_remembered = lru_cache(64)


@_remembered
def media_type(content_type: str) -> str:
    return content_type.partition(";")[0].strip().lower()


@_remembered
def charset_of(content_type: str, default: str = "utf-8") -> str:
    declared = _CHARSET.search(content_type)
    return declared[1] if declared else default


def is_charset(name: str) -> bool:
    try:
        "".encode(name)  # which refuses codecs such as hex and zlib
        return codecs.lookup(name).name not in _NOT_CHARSETS
    except (LookupError, ValueError):
        return False


def is_page(media: str) -> bool:
    return media in ("text/html", "application/xhtml+xml")


@_remembered
def is_json(media: str) -> bool:
    return _JSON.search(media) is not None


@_remembered
def is_text(media: str) -> bool:
    return _TEXT.search(media) is not None


def format_of(media: str) -> str:
    """Returns "xml", "csv", "tsv" or "jsonl" for a type of these, and otherwise nothing."""
    match = _FORMAT.fullmatch(media)
    return (match and match.lastgroup) or ""
