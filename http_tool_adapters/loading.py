"""Makes the tools of a tool file or an OpenAPI description."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from http_tool_adapters.data.names import UniqueNames
from http_tool_adapters.definition.options import AuthOption, did_you_mean
from http_tool_adapters.errors import DefinitionError, located
from http_tool_adapters.executor.fetch import download
from http_tool_adapters.executor.http_executor import engine_of
from http_tool_adapters.sources.documents import MAX_BYTES, parse_document, read_bytes, source_label
from http_tool_adapters.sources.entries import entries_of
from http_tool_adapters.tool import HttpTool, Options, SharedOptions

REPEATED = "name: another tool has the same one"


class Loaded(NamedTuple):
    """The tools of one source, and why others were left out."""

    tools: Sequence[HttpTool]
    skipped: dict[str, str]
    security: Mapping[str, Any] = {}


def load_file(path: Path, skip_invalid: bool, options: Options) -> Loaded:
    try:
        entries = entries_of(parse_document(read_bytes(path), path.suffix, unique_keys=True))
    except DefinitionError as error:
        raise DefinitionError(*located(source_label(path), error)) from None
    tools: dict[str, HttpTool] = {}
    faults: dict[str, list[str]] = {}
    names, labels = UniqueNames(), UniqueNames()
    for number, entry in enumerate(entries, 1):
        label = entry.name or f"tool {number}"
        try:
            tool = entry.build(HttpTool, options, is_alone=False)
            if entry.name and tool.name in tools:
                raise DefinitionError(REPEATED)
            name = names.take(tool.name)
            tools[name] = tool if name == tool.name else tool.replace(name=name)
        except DefinitionError as error:
            faults[labels.take(label)] = [fault.removeprefix(f"{label}: ") for fault in error.args]
    if faults and not skip_invalid:
        raise DefinitionError(
            *(f"{path}: {label}: {fault}" for label in faults for fault in faults[label])
        )
    skipped = {label: "; ".join(reasons) for label, reasons in faults.items()}
    try:
        for shared in (options, entries[0].defaults if entries else None):
            check_fixed(shared and shared.get("fixed"), list(tools.values()), skipped)
    except DefinitionError as error:
        raise DefinitionError(*located(source_label(path), error)) from None
    return Loaded(list(tools.values()), skipped)


def load_openapi(
    source: str | os.PathLike[str] | Mapping[str, Any],
    base_url: str | None,
    auth: AuthOption,
    headers: Mapping[str, Any] | None,
    include: Sequence[str] | None,
    exclude: Sequence[str] | None,
    read_only: bool,
    credentials: Mapping[str, Any] | None,
    options: SharedOptions,
) -> Loaded:
    # Imported late: most programs never need it.
    from http_tool_adapters.sources.openapi.choice import Choice
    from http_tool_adapters.sources.openapi.importer import import_operations
    from http_tool_adapters.sources.openapi.shared import Shared
    from http_tool_adapters.sources.openapi.spec import read_spec

    executor = options.pop("executor", None)
    shared = {"auth": auth, "headers": headers, **options}
    given: dict[str, Any] = {key: value for key, value in shared.items() if value is not None}
    settings: dict[str, Any] = {
        key: given[key] for key in ("tls", "timeout", "retries") if key in given
    }
    sign_in = {key: given[key] for key in ("auth", "headers", "query") if key in given}
    anonymous, signed_in = (
        partial(download, engine_of(executor), used, MAX_BYTES)
        for used in (settings, settings | sign_in)
    )
    try:
        spec = read_spec(source, base_url, anonymous, signed_in if sign_in else None)
        tools, skipped, security = import_operations(
            spec,
            Choice(include, exclude, read_only),
            Shared(base_url, shared),
            credentials,
            partial(HttpTool, executor=executor),
        )
        check_fixed(options.get("fixed"), tools, skipped)
    except DefinitionError as error:
        raise type(error)(*located(source_label(source), error)) from None
    return Loaded(tools, skipped, security)


def fixed_names(tool: HttpTool) -> set[str]:
    return {name.lower() for name in tool._definition.options.get("fixed", ())}


def check_fixed(fixed: Any, tools: Sequence[HttpTool], skipped: Mapping[str, str]) -> None:
    """A name that no tool has is a slip, which would leave the model free to choose."""
    if not fixed:
        return
    used = set().union(*map(fixed_names, tools))
    arguments = {key for tool in tools for key in tool._definition.parameters}
    faults = [
        next(
            (f"{label}: {why}" for label, why in skipped.items() if f"fixed.{name}:" in why),
            f"fixed.{name}: no tool has this argument{did_you_mean(name, arguments)}",
        )
        for name in map(str, fixed)
        if name.lower() not in used
    ]
    if faults:
        raise DefinitionError(*faults)
