"""Checks on the values that cross between a script and the host.

A value that shares its parts is small in the sandbox and arrives as small, but writing it out
expands it. So nothing may print, copy or serialise a script's value before `check_size` has
passed it.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, NoReturn

from pydantic_core import to_json
from pydantic_monty import MontyClassProxy, MontyClassTypeProxy

from http_tool_adapters.data.rounding import is_rounded, rounding_error
from http_tool_adapters.data.values import MAX_DEPTH, ExactNumber

# About what the host needs, in bytes, for a value and for a list or object, besides their content.
_VALUE, _CONTAINER = 32, 96
_CHUNK = 2**20
_MAX_DIGITS = 4300  # Python's own limit, since converting more takes quadratic time
_TOO_MANY_DIGITS = 10**_MAX_DIGITS
_FLOAT_DIGITS = 15
_SMALL = frozenset({float, bool, type(None)})
_COLLECTION = (list, tuple, set, frozenset)
_JSON_START = re.compile(r"[\s\ufeff\xef\xbb\xbf\xfe\xff\0]*+[\[{]")  # after any byte order mark
_DECIMAL = re.compile(
    r"(?<![\w.])(?=\.?[0-9])[0-9]*+(?:\.[0-9]*+(?:[eE][-+]?[0-9]++)?|[eE][-+]?[0-9]++)"
)


class TooLargeError(ValueError):
    """A value cannot leave the sandbox."""


def check_size(value: Any, limit: int, subject: str) -> int:
    """About how many bytes the value takes once expanded. Each shared part is visited once."""
    return _Meter(limit, subject).measure(value, 0)[0]


class _Meter:
    """Gives a value's size and height, or raises as soon as either passes its limit."""

    def __init__(self, limit: int, subject: str) -> None:
        self._limit, self._subject = limit, subject
        self._known: dict[int, tuple[int, int, Any]] = {}  # holds each value, so its ID stays its

    def measure(self, value: Any, depth: int) -> tuple[int, int]:
        if type(value) is int:
            if abs(value) >= _TOO_MANY_DIGITS:
                self._refuse(f"has an integer of over {_MAX_DIGITS:,} digits")
            return _VALUE + value.bit_length() // 3, 0
        if depth <= MAX_DEPTH and id(value) not in self._known:
            self._known[id(value)] = *self._add_up(value, depth), value
        size, height, _ = self._known.get(id(value), (0, 0, None))
        if depth + height > MAX_DEPTH:
            self._refuse(f"is over {MAX_DEPTH} levels deep")
        return size, height

    def _add_up(self, value: Any, depth: int) -> tuple[int, int]:
        parts = _parts_of(value)
        size, height = _VALUE + _text_size(value) if parts is None else _CONTAINER, 0
        for part in parts or ():
            kind = type(part)
            if kind is str and len(part) < _VALUE:  # most values are small, and need no call
                size += _VALUE + len(part)
            elif kind in _SMALL or (kind is int and part.bit_length() < 64):
                size += _VALUE
            elif size <= self._limit:
                part_size, part_height = self.measure(part, depth + 1)
                size, height = size + part_size, max(height, part_height + 1)
        if size > self._limit:
            self._refuse(f"would take over {self._limit / 2**20:g} MiB when written out")
        return size, height

    def _refuse(self, fault: str) -> NoReturn:
        raise TooLargeError(f"{self._subject} {fault}")


def _parts_of(value: Any) -> Iterator[Any] | None:
    if isinstance(value, dict):
        return chain(value, value.values())
    if isinstance(value, (MontyClassProxy, MontyClassTypeProxy)):
        return chain([value.name], *value.attributes.items())
    # A named tuple is printed with its names.
    return chain(value, getattr(value, "_fields", ())) if isinstance(value, _COLLECTION) else None


def _text_size(value: Any) -> int:
    """With what it takes to read it: by its lines, or as the JSON that it may hold."""
    is_bytes = isinstance(value, bytes)
    text = value.decode("latin-1") if is_bytes else str(value)
    chunks = (text[at : at + _CHUNK] for at in range(0, len(text), _CHUNK))
    # JSON takes six bytes for a control character.
    size = len(text) if is_bytes else sum(len(to_json(chunk)) for chunk in chunks)
    if not _JSON_START.match(text):
        return size + _VALUE * text.count("\n")
    values = text.count(",") + text.count("\n")
    return size + _VALUE * values + (_CONTAINER - _VALUE) * (text.count("[") + text.count("{"))


class RoundedNumbers:
    """The numbers that a script holds as floats, though they were written with more digits.

    The sandbox has no float that keeps its digits, so they are known again by their value.
    """

    def __init__(self, code: str) -> None:
        literals = filter(is_rounded, _DECIMAL.findall(code.replace("_", "")))
        self._digits = {float(digits): digits for digits in literals}

    def add(self, body: Any) -> str | None:
        """Remembers those in an answer's body, and gives one of them."""
        exact = [number for number in _find_leaves(body) if isinstance(number, ExactNumber)]
        found = {abs(number): number.text for number in exact if is_rounded(number.text)}
        self._digits |= found
        return next(iter(found.values()), None)

    def refuse(self, arguments: Any) -> None:
        """Raises if one is among the arguments, as a number or as `str` would write it."""
        for value in _find_leaves(arguments) if self._digits else ():
            for number in _list_floats(value):
                if number in self._digits:
                    raise rounding_error(self._digits[number])


def _list_floats(value: Any) -> Iterable[float]:
    if isinstance(value, str):
        # Not "0.1" or "1.0", which a text may hold for any reason.
        texts = (match[0] for match in _DECIMAL.finditer(value) if len(match[0]) > _FLOAT_DIGITS)
        return (float(text) for text in texts if repr(float(text)) == text)
    return [abs(value)] if isinstance(value, float) else []


def _find_leaves(value: Any) -> Iterator[Any]:
    pending = [value]
    while pending:
        value = pending.pop()
        if isinstance(value, dict):
            pending += value.values()
        elif isinstance(value, _COLLECTION):
            pending += value
        else:
            yield value
