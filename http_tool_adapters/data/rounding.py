"""Finds numbers that a float would round, so that none is sent with other digits."""

import json
from typing import Any

from pydantic_core import SchemaValidator, core_schema, from_json

from http_tool_adapters.data.values import clip, same_number
from http_tool_adapters.errors import ArgumentError

TOO_MANY_DIGITS = "has more digits than can be sent; a number keeps about 15"
_END = r"([,\]} \t\r\n]|$)"
# A float keeps 15 digits, and 16 put at least 8 on one side of the point or need an exponent.
# Apart, each pattern has a sign that pydantic's engine skips to, many times as fast as `re`.
_SUSPECTS = [
    SchemaValidator(core_schema.str_schema(pattern=number + _END))
    for number in (r"\.[0-9]{8,}", r"[0-9]{8}\.[0-9]+", r"[0-9][eE][-+]?[0-9]+")
]


def may_round(json_text: str) -> bool:
    return any(suspect.isinstance_python(json_text) for suspect in _SUSPECTS)


def is_rounded(digits: str) -> bool:
    """Whether a float loses digits. 0.10000000000000001 is just another way to write 0.1."""
    number = float(digits)
    return not same_number(digits, repr(number)) and not same_number(digits, f"{number:.17g}")


def rounding_error(digits: str) -> ArgumentError:
    return ArgumentError(
        f"the number {clip(digits, 60)} {TOO_MANY_DIGITS}. "
        "Round it, or give it in quotes where text is taken"
    )


def parse_argument(text: str) -> Any:
    """Parses JSON text that is to be sent.

    Raises ValueError if it is not JSON, and ArgumentError if a number in it would be rounded.
    """
    value = from_json(text.encode(errors="surrogatepass"))
    return json.loads(text, parse_float=parse_exact_float) if may_round(text) else value


def parse_exact_float(digits: str) -> float:
    """Parses a number for `json.loads(parse_float=)`, and refuses one that would be rounded."""
    if is_rounded(digits):
        raise rounding_error(digits)
    return float(digits)
