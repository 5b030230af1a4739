"""Reads a text with its JSON, URL, XML and CSV escapes undone, and tells where a find stood in it.

A text has a bounded number of readings, and each takes one pass, so the time is linear.
"""

import html
import json
import operator
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple
from urllib.parse import unquote

from pydantic_core import SchemaValidator, core_schema

Span = tuple[int, int]

_LAYERS = 3  # such as a URL inside a URL inside JSON
_BYTE = "%[89ab][0-9a-f]"
_HEX_LETTER = "(3[0-9]|[46][1-9a-fA-F]|[57][0-9aA])"
_DECIMAL_LETTER = "(4[89]|5[0-7]|6[5-9]|[78][0-9]|9[07-9]|1[01][0-9]|12[0-2])"
_NUMBERED_LETTER = rf"(0*{_DECIMAL_LETTER}|[xX]0*{_HEX_LETTER})[;%\\]"
_CODED_LETTER = f"(25){{0,2}}((5[cC]u00)?{_HEX_LETTER}|(23|26#){_NUMBERED_LETTER})"
# An ASCII letter or digit, escaped once or twice, by the sign that it needs. Every answer is
# searched for one, and pydantic's engine skips to a fixed start many times as fast as `re`.
_ESCAPED_LETTERS = {
    "\\": SchemaValidator(core_schema.str_schema(pattern=rf"\\u00{_CODED_LETTER}")),
    "%": SchemaValidator(core_schema.str_schema(pattern=f"%{_CODED_LETTER}")),
    "#": SchemaValidator(core_schema.str_schema(pattern=f"[&;]#{_NUMBERED_LETTER}")),
}


class _Escaping(NamedTuple):
    """One way to escape characters."""

    sign: str
    escape: re.Pattern[str]
    read: Callable[[str], str]  # gives one character, unless it is no escape after all


def _read_backslash(escape: str) -> str:
    if escape[1] == "x":  # as Python's repr writes bytes
        return chr(int(escape[2:], 16))
    return str(json.loads(f'"{escape}"')) if escape[1].isalpha() else escape[1]


_ESCAPINGS = (
    _Escaping(
        "\\",
        re.compile(
            r"(\\(?:u(?i:d[89ab][0-9a-f]{2})\\u(?i:d[c-f][0-9a-f]{2})"
            r"|u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|[bfnrt -/:-@\[-`{-~]))"
        ),
        _read_backslash,
    ),
    _Escaping(
        "%",
        re.compile(
            rf"(%(?ai:[0-7][0-9a-f]|[cd][0-9a-f]{_BYTE}|e[0-9a-f]{_BYTE * 2}|f[0-4]{_BYTE * 3}))"
        ),
        unquote,
    ),
    _Escaping(
        "&",
        re.compile(r"(&(?:#[0-9]{1,12}|#[xX][0-9a-fA-F]{1,12}|[A-Za-z][A-Za-z0-9]{1,31});)"),
        html.unescape,
    ),
    _Escaping('""', re.compile('("")'), operator.itemgetter(-1)),
    _Escaping("]]><![CDATA[", re.compile(r"(]]><!\[CDATA\[.)"), operator.itemgetter(-1)),
)


def has_escaped_letter(text: str) -> bool:
    """Whether an ASCII letter or digit may be escaped in the text, which encoders seldom do."""
    searches = [search for sign, search in _ESCAPED_LETTERS.items() if sign in text]
    if not searches:
        return False
    # The engine refuses lone surrogates, which stand for the bytes of a binary answer.
    searched = text if text.isascii() else text.encode("ascii", "replace")
    return any(search.isinstance_python(searched) for search in searches)


def find_in_readings(text: str, find: Callable[[str], Iterable[Span]]) -> list[Span]:
    """Gives the places in the text of whatever `find` finds, in it or in a reading of it."""
    layers_left: dict[str, int] = {}  # by reading, since several orders lead to the same one

    def search(reading: str, layers: int) -> list[Span]:
        if layers_left.get(reading, -1) >= layers:
            return []
        layers_left[reading] = layers
        spans = list(find(reading))
        for escaping in _ESCAPINGS:
            if layers and escaping.sign in reading:
                written = escaping.escape.split(reading)
                read = _unescape(written, escaping)
                if found := search("".join(read), layers - 1):
                    spans += _trace_back(found, read, written)
        return spans

    return search(text, _LAYERS)


def _unescape(pieces: list[str], escaping: _Escaping) -> list[str]:
    """Reads the escapes, which are every second piece."""
    characters = {escape: escaping.read(escape) for escape in set(pieces[1::2])}
    read = pieces.copy()
    read[1::2] = [characters[e] if len(characters[e]) == 1 else e for e in pieces[1::2]]
    return read


def _trace_back(spans: list[Span], read: list[str], written: list[str]) -> Iterator[Span]:
    read_starts = list(accumulate(map(len, read), initial=0))
    written_starts = list(accumulate(map(len, written), initial=0))

    def place(position: int) -> int:
        piece = bisect_right(read_starts, position) - 1
        return written_starts[piece] + position - read_starts[piece]

    return ((place(start), place(end)) for start, end in spans)
