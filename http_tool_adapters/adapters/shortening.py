"""Shortens the schema that a framework gets of a tool with `max_arguments`.

The first ones keep their schemas. The rest are listed by name under one argument, which is JSON
text, since a provider may send nothing that is not declared.
"""

from collections.abc import Mapping
from typing import Any

from http_tool_adapters.agent.agent_tool import AgentTool
from http_tool_adapters.data.schema.coercion import coerce
from http_tool_adapters.data.schema.json_schema import Schema, allows_null
from http_tool_adapters.data.values import listing
from http_tool_adapters.errors import ArgumentError

_MORE = "more_arguments"
_ABOUT = 'A JSON object of any further arguments, or "{}": '
_ROOM_FOR_NAMES = 14_000


def offer_schema(tool: AgentTool) -> Schema:
    schema, limit = tool.schema, tool._max_arguments
    known = schema["properties"]
    if limit is None or _MORE in known:
        return schema
    # The strict form calls every argument required, and lets the optional ones be null.
    needed = {name for name in schema["required"] if not allows_null(known[name])}
    kept = {n: known[n] for index, n in enumerate(known) if index < limit or n in needed}
    if not (rest := [name for name in known if name not in kept]):
        return schema
    required = [name for name in schema["required"] if name in kept]
    if len(schema["required"]) == len(known):
        required.append(_MORE)
    kept[_MORE] = {"type": "string", "description": _ABOUT + listing(rest, _ROOM_FOR_NAMES)}
    return schema | {"properties": kept, "required": required}


def spread_arguments(tool: AgentTool, arguments: Mapping[str, Any]) -> Mapping[str, Any]:
    """Gives the arguments as the tool takes them, from those of its shortened schema."""
    if tool._max_arguments is None or _MORE not in arguments or _MORE in tool.schema["properties"]:
        return arguments
    more = coerce(arguments[_MORE] or {}, {"type": "object"}, False)
    if not isinstance(more, dict):
        raise ArgumentError(f"{_MORE}: must be a JSON object of names and values")
    return more | {name: value for name, value in arguments.items() if name != _MORE}
