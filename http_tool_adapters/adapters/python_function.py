"""A tool as a Python function with a real signature, for agents that write code."""

import keyword
import operator
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from inspect import Parameter, Signature
from typing import Any

from http_tool_adapters.adapters.binding import Binding
from http_tool_adapters.adapters.shortening import offer_schema
from http_tool_adapters.agent.agent_tool import AgentTool
from http_tool_adapters.data.names import unique_name
from http_tool_adapters.data.schema.json_schema import Schema, allowed_types
from http_tool_adapters.data.schema.outline import annotate
from http_tool_adapters.data.values import JSON_TYPES

_CLASSES = {name: kind for kind, name in JSON_TYPES.items()}
_RETURNS = 'Returns {"status": ..., "body": ...}, or {"error": ...}.'


def python_functions(binding: Binding) -> tuple[Callable[..., Any], Callable[..., Any]]:
    """Gives the tool as a sync function and as an async one."""
    tool, schema = binding.tool, offer_schema(binding.tool)
    names = _choose_python_names(list(schema["properties"]))

    def function(*args: Any, **kwargs: Any) -> Any:
        return binding.read(**_name_arguments(tool, names, args, kwargs))

    async def coroutine(*args: Any, **kwargs: Any) -> Any:
        return await binding.aread(**_name_arguments(tool, names, args, kwargs))

    lines = [f"{name}: {annotate(schema['properties'][names[name]])}" for name in names]
    described = {
        "__name__": _make_identifier(tool.name),
        "__doc__": "\n".join([tool.description, *lines, _RETURNS]),
        "__signature__": _build_signature(schema, names),
    }
    for attribute, value in described.items():
        setattr(function, attribute, value)
        setattr(coroutine, attribute, value)
    return function, coroutine


def _name_arguments(
    tool: AgentTool, names: Mapping[str, str], args: Sequence[Any], kwargs: Mapping[str, Any]
) -> dict[str, Any]:
    if len(args) > len(names):
        raise TypeError(f"{tool.name} takes at most {len(names)} arguments")
    arguments = dict(zip(names.values(), args, strict=False))
    for spelling, value in kwargs.items():
        if (name := names.get(spelling, spelling)) in arguments:
            raise TypeError(f"{tool.name} got two values for {spelling}")
        arguments[name] = value
    return arguments


def _choose_python_names(arguments: Sequence[str]) -> dict[str, str]:
    """Maps a spelling that Python allows to each argument's name."""
    names: dict[str, str] = {}
    for name in arguments:
        spelling = _make_identifier(name)
        names[name if spelling == name else unique_name(spelling, {*arguments, *names})] = name
    return names


def _make_identifier(name: str) -> str:
    spelling = name.replace("-", "_")
    return f"{spelling}_" if keyword.iskeyword(spelling) else spelling


def _build_signature(schema: Schema, names: Mapping[str, str]) -> Signature:
    parameters = []
    after_optional = by_keyword = False
    for spelling, name in names.items():
        is_required = name in schema["required"]
        # Sorting the required ones first would differ from the order in which the tool takes them.
        by_keyword |= is_required and after_optional
        after_optional |= not is_required
        classes = [_CLASSES[kind] for kind in allowed_types(schema["properties"][name])]
        parameters.append(
            Parameter(
                spelling,
                Parameter.KEYWORD_ONLY if by_keyword else Parameter.POSITIONAL_OR_KEYWORD,
                default=Parameter.empty if is_required else None,
                annotation=reduce(operator.or_, classes) if classes else Any,
            )
        )
    return Signature(parameters, return_annotation=dict)
