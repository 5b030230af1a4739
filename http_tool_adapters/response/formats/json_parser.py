"""Parses JSON and JSON Lines."""

import json
import re
from typing import Any

from pydantic_core import from_json

from http_tool_adapters.data.values import MAX_DEPTH
from http_tool_adapters.response.numbers import read_exactly

_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_ESCAPE = re.compile(r"\\(?:ud[89ab]..\\ud[c-f]..|(ud[89a-f]..)|.)", re.I)


def parse_json(text: str, is_plain: bool = False) -> tuple[Any, bool]:
    """Returns the value, and whether it may hold an ExactNumber, NaN or Infinity."""
    try:
        parsed = from_json(text, allow_inf_nan=False)
    except ValueError:
        # Half an emoji, as left by a service that cuts text, is JSON but not Unicode.
        if _SURROGATE.search(text):
            text = _ESCAPE.sub(lambda match: "\ufffd" if match[1] else match[0], text)
        return read_exactly(text, from_json(text)), True
    exact = parsed if is_plain else read_exactly(text, parsed)
    return exact, exact is not parsed


def is_too_deep(refused: str) -> bool:
    """Whether `parse_json` refused a text for its depth, of which Python's parser allows more."""
    try:
        json.loads(refused)
    except (RecursionError, ValueError) as error:
        return isinstance(error, RecursionError)
    return refused.count("[") + refused.count("{") > MAX_DEPTH


def parse_json_lines(text: str) -> tuple[list[Any], bool]:
    """As `parse_json`, for one value on each line that is not blank."""
    values, has_odd_numbers = [], False
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                value, is_odd = parse_json(line)
            except ValueError:
                raise ValueError(f"line {number} is cut or is not JSON") from None
            values.append(value)
            has_odd_numbers |= is_odd
    return values, has_odd_numbers
