"""Lays the options of a file's defaults, of a tool and of the developer over one another."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol, Self, TypeVar

from http_tool_adapters.definition.argument_places import Places
from http_tool_adapters.definition.fixed_names import find_targets
from http_tool_adapters.definition.model import Definition
from http_tool_adapters.definition.options import check_options, did_you_mean
from http_tool_adapters.definition.schema.parameters import FREE
from http_tool_adapters.errors import DefinitionError, Fault, is_at

MERGED_BY_NAME = ("headers", "query", "parameters", "fixed")


class Tool(Protocol):
    """What this layer uses of `HttpTool`, which lies above it."""

    _definition: Definition

    @property
    def name(self) -> str: ...

    @property
    def safe(self) -> bool: ...

    @property
    def replace(self) -> Callable[..., Self]: ...


AnyTool = TypeVar("AnyTool", bound=Tool)


def merge_options(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Merges options, later layers winning. Those in `MERGED_BY_NAME` are merged name by name."""
    merged: dict[str, Any] = {}
    for layer in layers:
        for key, value in layer.items():
            earlier = merged.get(key) if key in MERGED_BY_NAME else None
            if key == "fixed" and value is None:
                continue  # a loader that is given none must not undo a file's
            if isinstance(earlier, Mapping) and isinstance(value, Mapping):
                spelling = str.lower if key in ("headers", "fixed") else str
                replaced = {spelling(str(name)) for name in value}
                kept = {k: v for k, v in earlier.items() if spelling(str(k)) not in replaced}
                value = kept | dict(value)
            merged[key] = value
    return merged


def refine_parameters(inferred: Mapping[str, Any], given: Mapping[str, Any]) -> Mapping[str, Any]:
    """Makes each parameter of `given` add to the inferred one instead of replacing it."""
    known, own = inferred.get("parameters") or {}, given.get("parameters")
    if not isinstance(own, Mapping):
        return given
    refined = {
        key: known.get(key, {}) | schema if isinstance(schema, dict) else schema
        for key, schema in own.items()
    }
    return {**given, "parameters": refined}


def refine_argument(definition: Definition, name: str, schema: Mapping[str, Any]) -> dict[str, Any]:
    """Gives the options that amend one argument's schema, and leave the others as they are."""
    spellings, options = definition.signature.by_spelling, definition.options
    parameter = spellings.get(name)
    if parameter is None and name.lower() in map(str.lower, options.get("fixed", ())):
        raise DefinitionError(f"{definition.name}: {name}: is fixed; refine it before fixing it")
    declared = options.get("parameters", {})
    if parameter is None or (parameter.is_built_in and parameter.key not in declared):
        known = [spelling for spelling in spellings if not spellings[spelling].is_built_in]
        why = "is not an argument that can be refined" + did_you_mean(name, known)
        raise DefinitionError(f"{definition.name}: {name}: {why}")
    amended = {**(declared.get(parameter.key) or {}), **schema}
    kept = {word: value for word, value in amended.items() if schema.get(word, True) is not None}
    changes: dict[str, Any] = {"parameters": {**declared, parameter.key: kept}}
    if schema.get("default") is not None and "required" in options:
        changes["required"] = [key for key in options["required"] if key != parameter.key]
    return changes


def narrow_fixed(options: Mapping[str, Any], fixed: Any) -> Any:
    """Keeps the names that this tool has, of a `fixed` that is meant for many tools."""
    if not fixed or not isinstance(fixed, Mapping):
        return fixed
    checked, _ = check_options({**options, "fixed": None})
    try:
        places = Places.of(checked)
    except DefinitionError:
        return fixed  # building the tool will say what is wrong with it
    if any(parameter.style == FREE for parameter in places.parameters.values()):
        return fixed  # a free path could set any of the names, so the tool will refuse them
    names = {target.name for target in find_targets(places, map(str, fixed))}
    return {name: value for name, value in fixed.items() if str(name) in names} or None


def fixed_names(tool: Tool) -> set[str]:
    return {name.lower() for name in tool._definition.options.get("fixed", ())}


def check_fixed(fixed: Any, tools: Sequence[Tool], faults: Mapping[str, list[str]]) -> None:
    """Refuses a fixed name that no tool has: the slip would leave the model free to choose."""
    if not fixed:
        return
    used = set().union(*map(fixed_names, tools))
    arguments = {key for tool in tools for key in tool._definition.parameters}

    def explain(name: str) -> list[Fault]:
        for label, own in faults.items():
            if any(is_at(f"fixed.{name}", fault) for fault in own):
                return [Fault(label, fault) for fault in own]
        return [Fault(f"fixed.{name}", f"no tool has this argument{did_you_mean(name, arguments)}")]

    if unused := [name for name in map(str, fixed) if name.lower() not in used]:
        raise DefinitionError(*dict.fromkeys(f for name in unused for f in explain(name)))
