"""Reads the arguments of a step from whatever came before it."""

import re
from collections.abc import Mapping
from typing import Any

from pydantic_core import from_json

from http_tool_adapters.definition.schema.signature import Signature
from http_tool_adapters.response.result import HttpResult

_STEP_OUTPUT = re.compile(r"HTTP \d{3}(?:\r?\n|$)")

Previous = Mapping[str, Any] | str | HttpResult | None


def step_arguments(signature: Signature, previous: Previous) -> dict[str, Any]:
    fields: Any = previous
    is_answer = False
    if isinstance(previous, HttpResult):
        fields, is_answer = previous.body, True
    elif isinstance(previous, str):
        status_line = _STEP_OUTPUT.match(previous)
        fields = _parse(previous[status_line.end() :] if status_line else previous)
        is_answer = bool(status_line)
    if not isinstance(fields, Mapping):
        return {}
    # A service's answer must not steer the next call by having a field named `url` or `select`.
    return {
        name: value
        for name, value in fields.items()
        if (parameter := signature.by_spelling.get(name))
        and not (is_answer and parameter.is_built_in)
    }


def _parse(text: str) -> Any:
    try:
        return from_json(text.removeprefix("\ufeff"))
    except (ValueError, TypeError):
        return None
