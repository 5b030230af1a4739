"""Makes the tools of one toolkit from those of another: renamed, changed or chosen."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from http_tool_adapters.data.names import (
    MAX_LENGTH,
    TOOL_NAME,
    UniqueNames,
    unique_name,
)
from http_tool_adapters.data.placeholders import all_text, placeholders_in
from http_tool_adapters.definition.schema.parameters import paging_arguments
from http_tool_adapters.errors import DefinitionError, warn
from http_tool_adapters.sources.merging import (
    AnyTool,
    Tool,
    applicable_fixed,
    check_fixed,
    fixed_names,
    merge_options,
    refining,
)

V = TypeVar("V")


def prefix_names(prefix: str, names: Sequence[str]) -> dict[str, str]:
    if not isinstance(prefix, str) or not TOOL_NAME.fullmatch(prefix):
        raise DefinitionError("prefix: must be a letter, then letters, digits, _ or -")
    start = prefix if prefix.endswith(("_", "-")) else f"{prefix}_"
    unique = UniqueNames()
    return {name: unique.take((start + name)[:MAX_LENGTH]) for name in dict.fromkeys(names)}


def rename_tool(tool: AnyTool, name: str) -> AnyTool:
    """A copy under a new name, which globs and search still find by the old one."""
    known_as = tool._definition.options.get("operation_id", tool.name)
    return tool.replace(name=name, operation_id=known_as)


def keep_fixed(tools: Sequence[AnyTool], names: frozenset[str]) -> list[AnyTool]:
    """The tools that have every one of these fixed names."""
    if not names:
        raise DefinitionError("filter(fixed=True): nothing is fixed; pass fixed= to the loader")
    kept = [tool for tool in tools if names <= fixed_names(tool)]
    if tools and not kept:
        warn(f"no tool has every fixed name ({', '.join(sorted(names))}); filter each API alone")
    return kept


def unite(first: Mapping[str, V], second: Mapping[str, V]) -> dict[str, V]:
    """The entries of both mappings, with a number after a name that the two use differently."""
    both = dict(first)
    for name, value in second.items():
        both[name if both.get(name) == value else unique_name(name, both)] = value
    return both


def change_tools(tools: Sequence[AnyTool], options: Mapping[str, Any]) -> list[AnyTool]:
    """Each tool with the options laid over its own, as a loader lays them."""
    result = [tool.replace(**_changes(tool, options)) for tool in tools]
    check_fixed(options.get("fixed"), result, {})
    declared = {key for tool in result for key in tool._definition.parameters}
    if unused := [key for key in options.get("parameters") or () if key not in declared]:
        warn(f"parameters: no tool has {', '.join(map(str, unused))}")
    return result


def _changes(tool: Tool, options: Mapping[str, Any]) -> dict[str, Any]:
    own = tool._definition.options
    merged = merge_options(own, refining(own, options))
    changes = {key: merged.get(key) for key in options}
    # An argument is gone if its header or query field was replaced, and new if one brought it.
    before, after = _placeholders(own), _placeholders(merged)
    known = (tool._definition.parameters.keys() - before) | after
    for key in ("parameters", "required"):
        if isinstance(given := merged.get(key), Mapping):
            changes[key] = {name: given[name] for name in given if name in known}
        elif isinstance(given, list):
            changes[key] = [name for name in given if name in known]
    if isinstance(options.get("paginate"), Mapping):
        spellings = known | tool._definition.signature.by_spelling.keys()
        if not spellings.issuperset(paging_arguments(options)):
            del changes["paginate"]
    if "fixed" in options:
        part = applicable_fixed({**own, **changes}, options["fixed"])
        changes["fixed"] = None if options["fixed"] is None else part or {}
    return changes


def _placeholders(options: Mapping[str, Any]) -> set[str]:
    texts = [value for key, value in options.items() if key not in ("parameters", "description")]
    return {placeholder.key for placeholder in placeholders_in(all_text(texts))}
