"""The `free` style: a path and a query that the caller writes, below an address that holds.

Servers and the proxies before them decode a path in many ways, some of them twice. So a path is
sent as it was written, and refused if any such reading of it has a segment that could go up.
"""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import quote, unquote, unquote_plus

from http_tool_adapters.data.placeholders import Placeholder, UnfitValueError
from http_tool_adapters.definition.wire_names import ReservedNames
from http_tool_adapters.request.styles import Field, percent_encode, split_fields, spread_members

_MAX_DECODINGS = 8
_ABSOLUTE = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*://")
_LONE_PERCENT = re.compile(r"%(?![0-9A-Fa-f]{2})")
_UTF16_ESCAPE = re.compile(r"%u([0-9a-f]{4})", re.I)  # which IIS decodes
_SEGMENT_END = re.compile(r"[/\\;?#]")
_ONLY_DOTS = re.compile(r"[\s+]*+\.[\s+.]*+")  # Windows drops spaces and dots at a name's end
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")


def split_free_path(placeholder: Placeholder, text: str, base: str) -> tuple[str, list[Field]]:
    """Gives the escaped path that follows `base`, and the fields of a query written in it."""
    path, _, query = text.strip().partition("?")
    if f"{path}/".startswith(base):  # a link from an answer
        path = path[len(base) :]
    elif _ABSOLUTE.match(path):
        raise UnfitValueError(placeholder, "must be a path below the API's address, such as /items")
    if not _stays_below(path):
        raise UnfitValueError(
            placeholder, "cannot have . or .. as a segment, or a control character, in any encoding"
        )
    fields = [(_escape(name), value and _escape(value)) for name, value in split_fields(query)]
    return _escape(path.lstrip("/"), "/=;&"), fields


def _escape(text: str, kept: str = "") -> str:
    """Escapes what cannot stand in a URL, and keeps the escapes that the text has."""
    return quote(_LONE_PERCENT.sub("%25", text), safe="%:@!$'()*+," + kept)


def _stays_below(path: str) -> bool:
    """Decodes the path until it stops changing, and checks its segments at each step."""
    for _ in range(_MAX_DECODINGS):
        if _CONTROL.search(path) or any(map(_ONLY_DOTS.fullmatch, _SEGMENT_END.split(path))):
            return False
        try:
            decoded = unquote(path, errors="strict")
        except UnicodeDecodeError:  # such as an overlong spelling of a dot
            return False
        decoded = _UTF16_ESCAPE.sub(lambda match: chr(int(match[1], 16)), decoded)
        if (decoded := unicodedata.normalize("NFKC", decoded)) == path:
            return True
        path = decoded
    return False


def merge_free_fields(
    placeholder: Placeholder, members: Mapping[str, Any], written: list[Field], taken: Iterable[str]
) -> list[Field]:
    """Joins the query fields `written` in the path with `members`, which win over them."""
    fields = [field for field in written if unquote_plus(field[0]) not in members]
    fields += spread_members(placeholder, dict(members), percent_encode)
    reserved = ReservedNames(taken)
    for name, _ in fields:
        if (clash := reserved.field(unquote_plus(name))) is not None:
            raise UnfitValueError(placeholder, f"cannot set {clash}; leave it out")
    return fields
