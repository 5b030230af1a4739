"""Makes the tools of one toolkit from those of another: chosen, renamed or changed."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from http_tool_adapters.data.names import (
    MAX_LENGTH,
    TOOL_NAME,
    UniqueNames,
    unique_name,
    valid_name,
)
from http_tool_adapters.data.placeholders import Template, all_text, placeholders_in
from http_tool_adapters.definition.schema.parameters import paging_arguments
from http_tool_adapters.errors import DefinitionError, warn
from http_tool_adapters.loading import check_fixed, fixed_names
from http_tool_adapters.sources.merging import applicable_fixed, merge_options, refining
from http_tool_adapters.sources.openapi.choice import Choice
from http_tool_adapters.tool import HttpTool

Globs = Sequence[str] | None
V = TypeVar("V")

_VARIABLE = re.compile(r"\$?\{[^{}]*\}")


def prefixed_names(prefix: str, names: Sequence[str]) -> dict[str, str]:
    if not isinstance(prefix, str) or not TOOL_NAME.fullmatch(prefix):
        raise DefinitionError("prefix: must be a letter, then letters, digits, _ or -")
    start = prefix if prefix.endswith(("_", "-")) else f"{prefix}_"
    unique = UniqueNames()
    return {name: unique.take((start + name)[:MAX_LENGTH]) for name in dict.fromkeys(names)}


def renamed(tool: HttpTool, name: str) -> HttpTool:
    """Globs and search still know it by the name that it had."""
    known_as = tool._definition.options.get("operation_id", tool.name)
    return tool.replace(name=name, operation_id=known_as)


def chosen(tools: Sequence[HttpTool], include: Globs, exclude: Globs) -> list[HttpTool]:
    if include is None and not exclude:
        return list(tools)
    labels = [_labels(tool) for tool in tools]
    choice = Choice(include, exclude, False)
    if idle := choice.idle_globs([label for own in labels for label in own]):
        warn(f'no tool matches {idle}; a glob is for a name, an ID, a tag or "METHOD /path"')
    return [tool for tool, own in zip(tools, labels, strict=True) if choice.takes("", own)]


def confined(tools: Sequence[HttpTool], names: frozenset[str]) -> list[HttpTool]:
    """Those that have every one of these fixed names."""
    if not names:
        raise DefinitionError("filter(fixed=True): nothing is fixed; pass fixed= to the loader")
    kept = [tool for tool in tools if names <= fixed_names(tool)]
    if tools and not kept:
        warn(f"no tool has every fixed name ({', '.join(sorted(names))}); filter each API alone")
    return kept


def united(first: Mapping[str, V], second: Mapping[str, V]) -> dict[str, V]:
    """Both, with a number after a name that the two use for different things."""
    both = dict(first)
    for name, value in second.items():
        both[name if both.get(name) == value else unique_name(name, both)] = value
    return both


def _labels(tool: HttpTool) -> list[str]:
    labels = [tool.name, _address(tool), *tool.tags]
    if operation_id := tool._definition.options.get("operation_id"):
        # The second is the name that the tool had before any prefix.
        labels += [operation_id, valid_name(operation_id, TOOL_NAME, "op")]
    return labels


def _address(tool: HttpTool) -> str:
    """`GET /path`, as the spec wrote it if the description still ends with that."""
    path = _path_text(tool._definition.url.path)
    last_line = str(tool._definition.options.get("description", "")).rpartition("\n")[2]
    method, _, written = last_line.partition(" ")
    is_own = _VARIABLE.sub("", path).endswith(_VARIABLE.sub("", re.split("[?#]", written)[0]))
    if method == tool.method and written.startswith("/") and is_own:
        return last_line
    return f"{tool.method} {path or '/'}"


def _path_text(path: Template) -> str:
    return "".join(part if isinstance(part, str) else f"{{{part.key}}}" for part in path.parts)


def changed(tools: Sequence[HttpTool], options: Mapping[str, Any]) -> list[HttpTool]:
    """Each tool with the options laid over its own, as a loader lays them."""
    result = [tool.replace(**_changes(tool, options)) for tool in tools]
    check_fixed(options.get("fixed"), result, {})
    declared = {key for tool in result for key in tool._definition.parameters}
    if unused := [key for key in options.get("parameters") or () if key not in declared]:
        warn(f"parameters: no tool has {', '.join(map(str, unused))}")
    return result


def _changes(tool: HttpTool, options: Mapping[str, Any]) -> dict[str, Any]:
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
