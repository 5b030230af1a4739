"""Coerces the harmless mistakes of models. What cannot be coerced is left for the validator."""

from contextlib import suppress
from decimal import Decimal
from typing import Any

from pydantic_core import from_json

from http_tool_adapters.data.rounding import is_rounded, parse_argument
from http_tool_adapters.data.schema.json_schema import (
    Schema,
    allowed_types,
    allows_null,
    branches_of,
)
from http_tool_adapters.data.values import dump, json_type, plain, same_number


def coerce(value: Any, schema: Any, strict: bool) -> Any:
    if not isinstance(schema, dict):
        return value
    value = _retype(value, schema, strict)
    fitting = [branch for branch in branches_of(schema) if _takes(allowed_types(branch), value)]
    if fitting and isinstance(value, dict | list):
        value = coerce(value, max(fitting, key=lambda branch: _score_branch(value, branch)), strict)
    if isinstance(value, list):
        return [coerce(item, schema.get("items"), strict) for item in value]
    if isinstance(value, dict):
        return _coerce_members(value, schema, strict)
    return value


def _coerce_members(value: dict[str, Any], schema: Schema, strict: bool) -> dict[str, Any]:
    known, required = schema.get("properties", {}), schema.get("required", ())

    def means_left_out(name: str) -> bool:
        return name in known and name not in required and (strict or not allows_null(known[name]))

    return {
        name: coerce(member, known.get(name, schema.get("additionalProperties")), strict)
        for name, member in value.items()
        if member is not None or not means_left_out(name)
    }


def _retype(value: Any, schema: Schema, strict: bool) -> Any:
    types = allowed_types(schema)
    wants_integer = "integer" in types and "number" not in types
    if wants_integer and isinstance(value, float) and value.is_integer():
        return _parse_integer(dump(value), value)
    # The strict form asks for a value of any type as JSON text.
    if _takes(types, value) and (types or not strict):
        return value
    if isinstance(value, str):
        with suppress(ValueError):
            text = value.lower() if value.lower() in ("true", "false") else value
            parsed = plain(from_json(text))  # which refuses NaN, and 1e400 as infinite
            if parsed is not None and _takes(types, parsed):
                if isinstance(parsed, float) and (wants_integer or is_rounded(text)):
                    return _parse_integer(text, value)
                if isinstance(parsed, dict | list):
                    parsed = parse_argument(text)
                return _retype(parsed, schema, strict=False)
    elif isinstance(value, int | float) and "string" in types:
        return dump(value)
    return value


def _parse_integer(text: str, otherwise: Any) -> Any:
    """Reads an integer exactly. By way of a float, 1e23 would end in 1611392."""
    if float(text) == 0:  # Decimal cannot hold every exponent
        return 0 if same_number(text, "0") else otherwise
    number = Decimal(text)
    return int(number) if number == int(number) else otherwise


def _takes(types: list[str], value: Any) -> bool:
    own = json_type(value)
    is_whole = own == "integer" or (own == "number" and value.is_integer())
    return not types or own in types or (is_whole and ("number" in types or "integer" in types))


def _score_branch(value: Any, branch: Any) -> int:
    """Counts the members that match a branch. A wrong discriminator rules it out."""
    if not isinstance(value, dict) or not isinstance(branch, dict):
        return 0
    score = 0
    for name, member in branch.get("properties", {}).items():
        if name in value and isinstance(member, dict):
            choices = [member["const"]] if "const" in member else member.get("enum")
            score += 1 if not choices or value[name] in (*choices, None) else -len(value)
    return score
