"""Makes the tools of one toolkit from those of another: renamed, changed or chosen."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from http_tool_adapters.data.names import MAX_LENGTH, TOOL_NAME, UniqueNames, unique_name
from http_tool_adapters.data.placeholders import placeholders_in
from http_tool_adapters.definition.options import did_you_mean
from http_tool_adapters.definition.paging import share_paging
from http_tool_adapters.errors import DefinitionError, warn
from http_tool_adapters.sources.choice import Choice, labels_of
from http_tool_adapters.sources.merging import (
    AnyTool,
    check_fixed,
    fixed_names,
    merge_options,
    narrow_fixed,
    refine_parameters,
)

V = TypeVar("V")


def prefix_tools(
    prefix: str, tools: Sequence[AnyTool], skipped: Mapping[str, str]
) -> tuple[list[AnyTool], dict[str, str]]:
    """Gives the tools and `skipped` new names. Globs and search still find the old ones."""
    if not isinstance(prefix, str) or not TOOL_NAME.fullmatch(prefix):
        raise DefinitionError("prefix: must be a letter, then letters, digits, _ or -")
    start, unique = prefix if prefix.endswith(("_", "-")) else f"{prefix}_", UniqueNames()
    old_names = dict.fromkeys([*(tool.name for tool in tools), *skipped])
    names = {name: unique.take((start + name)[:MAX_LENGTH]) for name in old_names}
    renamed = [
        tool.replace(
            name=names[tool.name],
            operation_id=tool._definition.options.get("operation_id", tool.name),
            api=tool._definition.options.get("api", prefix.rstrip("_-")),
        )
        for tool in tools
    ]
    return renamed, {names[name]: reason for name, reason in skipped.items()}


def amend_tools(
    tools: Sequence[AnyTool], pattern: str | Sequence[str], options: Mapping[str, Any]
) -> list[AnyTool]:
    """Lays the options over the tools that the glob or globs match, and gives all tools."""
    choice, labels = Choice(pattern or [""]), {tool.name: labels_of(tool) for tool in tools}
    known = [label for own in labels.values() for label in own]
    if idle := choice.idle_globs(known):
        hint = did_you_mean(idle[0], known) or '; a glob is for a name, a tag or "METHOD /path"'
        raise DefinitionError(f"amend: no tool matches {idle[0]!r}{hint}")
    matched = {tool.name: tool for tool in tools if choice.takes(True, labels[tool.name])}
    changed = dict(zip(matched, change_tools(list(matched.values()), options), strict=True))
    return [changed.get(tool.name, tool) for tool in tools]


def keep_fixed(tools: Sequence[AnyTool], names: frozenset[str]) -> list[AnyTool]:
    """Keeps the tools that have all these fixed names, and no selection to reach past them."""
    if not names:
        raise DefinitionError("filter(fixed=True): nothing is fixed; pass fixed= to the loader")
    kept = [tool for tool in tools if names <= fixed_names(tool)]
    if tools and not kept:
        warn(f"no tool has every fixed name ({', '.join(sorted(names))}); filter each API alone")
    return [tool for tool in kept if not tool._definition.takes_selection]


def unite(first: Mapping[str, V], second: Mapping[str, V]) -> dict[str, V]:
    """Joins two mappings, with a number after a name that they use differently."""
    both = dict(first)
    for name, value in second.items():
        both[name if both.get(name) == value else unique_name(name, both)] = value
    return both


def change_tools(tools: Sequence[AnyTool], options: Mapping[str, Any]) -> list[AnyTool]:
    """Lays the options over each tool's own, as a loader lays them."""
    result = [change_tool(tool, options) for tool in tools]
    check_fixed(options.get("fixed"), result, {})
    declared = {key for tool in result for key in tool._definition.parameters}
    if unused := [key for key in options.get("parameters") or () if key not in declared]:
        warn(f"parameters: no tool has {', '.join(map(str, unused))}")
    return result


def change_tool(tool: AnyTool, options: Mapping[str, Any]) -> AnyTool:
    """Gives a copy of the tool with those of the options that apply to it."""
    own = tool._definition.options
    merged = merge_options(own, refine_parameters(own, options))
    changes = {key: merged.get(key) for key in options}
    # An argument is gone if its header or query field was replaced, and new if one brought it.
    before, after = _list_keys(own), _list_keys(merged)
    known = (tool._definition.parameters.keys() - before) | after
    for key in ("parameters", "required"):
        if isinstance(given := merged.get(key), Mapping):
            changes[key] = {name: given[name] for name in given if name in known}
        elif isinstance(given, list):
            changes[key] = [name for name in given if name in known]
    if isinstance(options.get("paginate"), Mapping):
        spellings = known | tool._definition.signature.by_spelling.keys()
        changes["paginate"] = share_paging(options["paginate"], spellings) or own.get("paginate")
    if "fixed" in options:
        part = narrow_fixed({**own, **changes}, options["fixed"])
        changes["fixed"] = None if options["fixed"] is None else part or {}
    return tool.replace(**changes)


def _list_keys(options: Mapping[str, Any]) -> set[str]:
    texts = [value for key, value in options.items() if key not in ("parameters", "description")]
    return {placeholder.key for placeholder in placeholders_in(texts)}
