"""Lays the options of a file's defaults, of a tool and of the developer over one another."""

from collections.abc import Mapping
from typing import Any

_MERGED_BY_NAME = ("headers", "query", "parameters")


def merge_options(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Later layers win. Headers, query and parameters are merged name by name."""
    merged: dict[str, Any] = {}
    for layer in layers:
        for key, value in layer.items():
            earlier = merged.get(key)
            if (
                key in _MERGED_BY_NAME
                and isinstance(earlier, Mapping)
                and isinstance(value, Mapping)
            ):
                spelling = str.lower if key == "headers" else str
                replaced = {spelling(str(name)) for name in value}
                value = {
                    name: earlier[name] for name in earlier if spelling(str(name)) not in replaced
                } | dict(value)
            merged[key] = value
    return merged


def refining(inferred: Mapping[str, Any], given: Mapping[str, Any]) -> Mapping[str, Any]:
    """`given`, with each of its parameters added to the inferred one instead of replacing it."""
    known, own = inferred.get("parameters") or {}, given.get("parameters")
    if not isinstance(own, Mapping):
        return given
    refined = {
        key: known.get(key, {}) | schema if isinstance(schema, dict) else schema
        for key, schema in own.items()
    }
    return {**given, "parameters": refined}
