"""Checks the options of `for_agent`, and chooses its tools."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from http_tool_adapters.agent.agent_tool import AgentTool
from http_tool_adapters.agent.answers import SeededHandles
from http_tool_adapters.agent.scripts.limits import parse_limits
from http_tool_adapters.agent.service import Service
from http_tool_adapters.agent.store import ByteStore
from http_tool_adapters.agent.tools import listed_tools, reading_tools, search_tools, type_tools
from http_tool_adapters.agent.users import Users
from http_tool_adapters.data.values import dump
from http_tool_adapters.definition.compiler import compile_definition
from http_tool_adapters.errors import DefinitionError, require_extra
from http_tool_adapters.executor.endpoint import Endpoint
from http_tool_adapters.search.finder import Finder

_MAX_LISTED_TOOLS = 20
_MAX_LISTED_SIZE = 16_000
_MIN_CHARS = 200


def assemble(
    endpoints: Mapping[str, Endpoint],
    finder: Finder,
    *,
    code: str | None,
    code_limits: Any,
    max_chars: int,
    media: bool,
    safe_calls: bool,
    searchable: bool | None,
    seed: int | str | None,
    store: ByteStore | None,
    user: str | None,
) -> tuple[Service, list[AgentTool]]:
    checks = {
        'code: must be "read", "write" or None': code in ("read", "write", None),
        "code_limits: needs code=": code_limits is None or code is not None,
        f"max_chars: must be an integer of at least {_MIN_CHARS}": (
            type(max_chars) is int and max_chars >= _MIN_CHARS
        ),
        "media: must be True or False": isinstance(media, bool),
        "safe_calls: must be True or False": isinstance(safe_calls, bool),
        "seed: must be an integer or text": seed is None or type(seed) in (int, str),
        "seed: cannot go with store=, where runs would replace each other's answers": (
            seed is None or store is None
        ),
        "searchable: must be True, False or None": isinstance(searchable, bool | None),
        "store: must have mget and mset, over bytes": isinstance(store, ByteStore | None),
    }
    if faults := [fault for fault, holds in checks.items() if not holds]:
        raise DefinitionError(*faults)
    limits = parse_limits({} if code_limits is None else code_limits)
    if code:
        require_extra("code", "pydantic_monty")
    users = Users(list(endpoints.values()), user)
    seeded = None if seed is None else SeededHandles(seed)
    service = Service(endpoints, finder, users, store, max_chars, media, code, limits, seeded)
    if searchable is False or (searchable is None and len(endpoints) <= _MAX_LISTED_TOOLS):
        listing = replace(service, endpoints={k: _make_portable(v) for k, v in endpoints.items()})
        tools, own = listed_tools(listing), type_tools(listing) + reading_tools(listing)
        clashes = [tool.name for tool in own if tool.name in endpoints]
        if searchable is False and clashes:
            raise DefinitionError(
                f"{clashes[0]}: for_agent has a tool of that name; use prefixed()"
            )
        if searchable is False or (_size(tools) <= _MAX_LISTED_SIZE and not clashes):
            return listing, tools + own
    return service, search_tools(service, safe_calls) + reading_tools(service)


def _make_portable(endpoint: Endpoint) -> Endpoint:
    options = {**endpoint.definition.options, "portable": True}
    return endpoint._replace(definition=compile_definition(options))


def _size(tools: Sequence[AgentTool]) -> int:
    return sum(len(tool.name + tool.description + dump(tool.schema)) for tool in tools)
