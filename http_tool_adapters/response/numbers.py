"""Numbers that a float would change: the model reads their digits, the program gets floats."""

import json
import math
from typing import Any

from pydantic_core import to_json

from http_tool_adapters.data.rounding import may_round
from http_tool_adapters.data.values import ExactNumber, dump, same_number

_MAX_INSPECTED = 64


def read_exactly(text: str, parsed: Any) -> Any:
    """Gives a copy with ExactNumbers if parsing changed a number, and else `parsed` itself."""
    if not _may_hold_float(parsed) or not may_round(text):
        return parsed
    is_changed = False

    def read_number(digits: str) -> float:
        nonlocal is_changed
        if same_number(digits, to_json(number := float(digits)).decode()):
            return number
        is_changed = True
        return ExactNumber(digits)

    exact = json.loads(text, parse_float=read_number)
    return exact if is_changed else parsed


def _may_hold_float(value: Any) -> bool:
    """Checks quickly, which spares the search of an answer that is a few long strings."""
    values = [value]
    for value in values:
        if isinstance(value, float):
            return True
        if isinstance(value, dict | list):
            if len(values) + len(value) > _MAX_INSPECTED:
                return True
            values += value.values() if isinstance(value, dict) else value
    return False


def convert_exact_numbers(value: Any) -> tuple[Any, list[str]]:
    """Gives the value with floats for its ExactNumbers, and notes on its other numbers."""
    not_finite: set[str] = set()
    is_changed = False

    def copy(value: Any) -> Any:
        nonlocal is_changed
        if isinstance(value, dict):
            return {key: copy(member) for key, member in value.items()}
        if isinstance(value, list):
            return [copy(item) for item in value]
        if isinstance(value, ExactNumber):
            is_changed = True
            return float(value)
        if isinstance(value, float) and not math.isfinite(value):
            not_finite.add(json.dumps(value))
        return value

    copied = copy(value)
    note = f"the answer has {' and '.join(sorted(not_finite))}, shown as null"
    return (copied if is_changed else value), ([note] if not_finite else [])


def dump_exactly(value: Any) -> str:
    """Like `dump`, but slower, and with the digits of each ExactNumber inside."""
    if isinstance(value, dict):
        members = [f"{dump(key)}:{dump_exactly(member)}" for key, member in value.items()]
        return "{" + ",".join(members) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(dump_exactly, value)) + "]"
    return dump(value)
