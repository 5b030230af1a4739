"""A value that fits a JSON Schema, for building a request without a model."""

import math
from functools import cache
from typing import Any

from hypothesis import Phase, find, settings
from hypothesis import strategies as st


def example(schema: dict[str, Any], everything: bool) -> Any:
    """With `everything`, optional members are filled in too."""
    if "enum" in schema:
        return schema["enum"][0]
    if "anyOf" in schema:
        own = {key: value for key, value in schema.items() if key != "anyOf"}
        first = schema["anyOf"][0]
        both = {"properties": own.get("properties", {}) | first.get("properties", {})}
        return example(
            own | first | both | {"required": own.get("required", []) + first.get("required", [])},
            everything,
        )
    kind = schema.get("type", "string")
    kind = kind[0] if isinstance(kind, list) else kind
    if kind == "object":
        members = schema.get("properties", {})
        if "content_base64" in members:
            return {"filename": "a.txt", "content": "text"}
        wanted = members if everything else schema.get("required", ())
        return {name: example(members[name], everything) for name in wanted}
    if kind == "array":
        return [example(schema["items"], everything)] * min(
            schema.get("minItems") or 1, schema.get("maxItems", math.inf)
        )
    if kind in ("integer", "number"):
        return _number(schema)
    if kind == "string":
        return _text(
            schema.get("pattern"), schema.get("minLength", 0), schema.get("maxLength", math.inf)
        )
    return True if kind == "boolean" else None


def _number(schema: dict[str, Any]) -> float:
    low = schema.get("minimum", schema.get("exclusiveMinimum", -math.inf) + 1)
    return min(max(1, low), schema.get("maximum", schema.get("exclusiveMaximum", math.inf) - 0.5))


@cache
def _text(pattern: str | None, shortest: int, longest: float) -> str:
    if pattern is None:
        return "a" * int(min(shortest or 1, longest))

    def fits(text: str) -> bool:
        return (
            max(shortest, 1) <= len(text) <= longest
            and text.isprintable()
            and text.strip(" .") == text
        )

    texts = st.from_regex(pattern, fullmatch=True, alphabet=st.characters(codec="ascii"))
    quickly = settings(database=None, derandomize=True, phases=[Phase.generate], max_examples=5000)
    return find(texts, fits, settings=quickly)
