"""Reading a Content-Type."""

import re

JSON = "application/json"
FORM = "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data"
BINARY = "application/octet-stream"
_CHARSET = re.compile(r"""charset\s*=\s*["']?([\w.:-]+)""", re.I)
_JSON = re.compile(r"[/+-]json(-[\d.]+)?$")
_TEXT = re.compile(r"^text/|json|[/+-](xml|yaml|javascript|graphql|sql|urlencoded)$")


def media_type(content_type: str) -> str:
    return content_type.partition(";")[0].strip().lower()


def charset_of(content_type: str) -> str:
    declared = _CHARSET.search(content_type)
    return declared[1] if declared else "utf-8"


def is_json(media: str) -> bool:
    return _JSON.search(media) is not None


def is_text(media: str) -> bool:
    return _TEXT.search(media) is not None
